package cloudinit

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// WriteFile writes an item of cloud-init's write_files, or of the lists modelled on it. It returns the text that is written.
func WriteFile(m *frontend.Machine, file *yaml.Node) source.Text {
	install, c := file.Get("path").String(), decoded(m, file)
	c.report(m, install)
	if uri := file.Get("source", "uri"); uri.String() != "" {
		// The content is what the file gets only if the address does not answer.
		readUnused(m, func(apart *frontend.Machine) { apart.Add(install, c.orHole()) })
		c = unknownContent(uri.Span())
	} else if file.Get("content") == nil && (file.Open || file.Get("contentFrom") != nil || !file.Is(yaml.Map)) {
		c = unknownContent(file.Span())
	}
	put(m, install, c, isTrue(file.Get("append")))
	return c.orHole()
}

// put writes a file anew, or appends to it.
func put(m *frontend.Machine, install string, c content, appends bool) {
	switch {
	case !appends:
		m.Write(install, c.orHole(), "")
	case c.unknown:
		m.Apply(step.Append(source.Plain(install), step.OtherLines(c.Span())), "")
	default:
		m.Apply(step.Append(source.Plain(install), m.Placeholders.Restore(c.Text)), "")
	}
}

// isTrue reads a switch as cloud-init does, which takes some strings too.
func isTrue(value *yaml.Node) bool {
	return slices.Contains([]string{"true", "1", "on", "yes"}, strings.ToLower(strings.TrimSpace(value.String())))
}

// decoded returns the content of an item.
func decoded(m *frontend.Machine, file *yaml.Node) content {
	c, encoding := contentOf(m.Reader, file.Get("content")), file.Get("encoding")
	if c.Len() == 0 {
		return c
	}
	switch name := strings.ToLower(strings.TrimSpace(encoding.String())); {
	case name == "b64", name == "base64", isTrue(file.Get("isBase64")):
		return c.fromBase64(m.Reader)
	case name == "gz", name == "gzip":
		return c.fromGzip(m.Reader)
	case name == "gz+b64", name == "gz+base64", name == "gzip+b64", name == "gzip+base64":
		return c.fromBase64(m.Reader).fromGzip(m.Reader)
	}
	meant, isEncoded := guessDecoded(m.Reader, c)
	install := file.Get("path").String()
	switch {
	case !isEncoded:
		return c
	case !encoding.Text().Known() || encoding == nil && file.Open:
		return meant
	case !m.Mentions(install) && !m.Mentions(meant.String()):
	case encoding.String() != "":
		ignored(m, "unknown-encoding", encoding.Span(), install, encoding.String())
	case m.Mentions(install) && signs.IsNamedAsConfiguration(m.File(install).Place):
		ignored(m, "no-encoding", c.Span(), install, "")
	default:
		// A command may decode it later.
		return c
	}
	readUnused(m, func(apart *frontend.Machine) { apart.Add(install, meant.Text) })
	return unknownContent(c.Span())
}

// guessDecoded decodes content that states no encoding, and reports whether it evidently is a text in base64 or gzip.
func guessDecoded(r *frontend.Reader, c content) (content, bool) {
	written := c.String()
	if len(written) >= shortestEncoded && encoded.IsBase64(r.Placeholders.Restore(c.Text).String()) {
		c = c.fromBase64(r)
	}
	if encoded.IsGzip(c.String()) && !c.unknown {
		if start, _ := encoded.Gunzip(c.Text, peekSize); !strings.Contains(start.String(), "\x00") {
			c = c.fromGzip(r)
		}
	}
	return c, !c.unknown && c.String() != written && utf8.ValidString(c.String())
}

// readUnused reads what never reaches the machine, apart from what does.
func readUnused(m *frontend.Machine, read func(apart *frontend.Machine)) {
	m.Under(model.Unused, func() {
		apart := m.NewMachine(m.Outer)
		read(apart)
		m.Found = apart.Finish() || m.Found
	})
}

// ignored remarks on something that cloud-init does not take as it is meant. The rule ignored-user-data has the words.
func ignored(m *frontend.Machine, cause string, at source.Span, name, value string) {
	if m.Caveat < model.Templated {
		m.Remark(model.Remark{Kind: "ignoredUserData", Cause: cause, Span: at, Name: name, Value: value}, "only its user data is in view")
	}
}

// installOf returns the clean path of an item.
func installOf(file *yaml.Node) string { return path.Clean(file.Get("path").String()) }
