package cloudinit

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// The types of part, as cloudinit/handlers/__init__.py has them.
const (
	cloudConfig = "text/cloud-config"
	archive     = "text/cloud-config-archive"
	jsonPatch   = "text/cloud-config-jsonp"
	boothook    = "text/cloud-boothook"
	shellScript = "text/x-shellscript"
	jinja       = "text/jinja2"
	partHandler = "text/part-handler"
	include     = "text/x-include-url"
)

// typeOf returns the type that the first line of a part gives it, or "".
func typeOf(content string) string {
	content = strings.TrimSpace(content)
	content = strings.ToLower(content[:min(len(content), peekSize)])
	for _, sign := range [...]struct{ start, mediaType string }{
		{"#cloud-config-archive", archive}, {"#cloud-config-jsonp", jsonPatch}, {"#cloud-config", cloudConfig}, {"#cloud-boothook", boothook},
		{"#!", shellScript}, {"## template: jinja", jinja}, {"#part-handler", partHandler}, {"#include", include},
	} {
		if strings.HasPrefix(content, sign.start) {
			return sign.mediaType
		}
	}
	return ""
}

func withoutJinjaHeader(text source.Text) source.Text {
	if typeOf(text.String()) != jinja {
		return text
	}
	_, rest, _ := text.From(strings.IndexByte(text.String(), '#')).Cut("\n")
	return rest
}

// encodedStarts are how gzip, #cloud-config, #cloud-boothook, #!/, ## template, two MIME headers and {"ignition" begin in base64.
var encodedStarts = []string{"H4sI", "I2Nsb3VkLWNvbmZp", "I2Nsb3VkLWJvb3Ro", "IyEvYmlu", "IyEvdXNy", "IyMgdGVtcGxh", "Q29udGVudC1UeXBl", "TUlNRS1WZXJz", "eyJpZ25pdGlv"}

// peekSize is how many bytes show what a text is, and packedPeekSize how many of gzip in base64 surely give them.
const (
	peekSize       = 256
	packedPeekSize = 16 * peekSize
)

// IsEncoded reports whether a text is user data in base64, gzip or both.
func IsEncoded(content string) bool {
	start := source.Plain(content[:min(len(content), packedPeekSize)])
	if slices.ContainsFunc(encodedStarts, func(sign string) bool { return strings.HasPrefix(start.TrimSpace().String(), sign) }) && encoded.IsBase64(content) {
		start, _ = encoded.Base64(start)
	} else if !encoded.IsGzip(content) {
		return false
	}
	if encoded.IsGzip(start.String()) {
		start, _ = encoded.Gunzip(start, peekSize)
	}
	return IsUserData(start.String())
}

// IsUserData reports whether a text starts as a script or another form of user data does.
func IsUserData(content string) bool {
	mediaType := typeOf(content)
	return mediaType != "" && mediaType != include || IsMultipart(content) || strings.HasPrefix(content, `{"ignition"`)
}

// isWrapped reports whether a text is user data that is neither a plain document nor a plain script.
func isWrapped(content string) bool {
	switch typeOf(content) {
	case archive, boothook:
		return true
	case jinja:
		return typeOf(withoutJinjaHeader(source.Plain(content)).String()) != cloudConfig
	}
	return IsMultipart(content) || IsEncoded(content)
}

// userData gathers the parts of a machine's user data.
type userData struct {
	boot
	// parts counts them, as cloud-init does to name those that have no name.
	parts int
	// unsure says that a template decides which parts there are.
	unsure bool
	// handlers says that a part is a program which takes further types.
	handlers bool
}

// readUserData reads user data that is wrapped.
func readUserData(r *frontend.Reader, file *model.File) bool {
	file.Format = model.Other
	u := userData{boot: boot{Machine: r.NewMachine(file), certain: true}}
	u.unwrap(file.Text)
	u.run()
	return u.Finish()
}

func (u *userData) unwrap(text source.Text) {
	c := content{Text: text}
	if IsEncoded(c.String()) {
		if !encoded.IsGzip(c.String()) {
			c = content{Text: text.TrimSpace()}.fromBase64(u.Reader)
		}
		if encoded.IsGzip(c.String()) {
			c = c.fromGzip(u.Reader)
		}
		c.report(u.Machine, "the user data")
	}
	if boundary := BoundaryOf(c.String()); boundary != "" {
		statements, _ := placeholder.ControlFlow(new(placeholder.Replacer).Replace(c.Text, placeholder.Data))
		u.unsure = statements > 0
		u.addAll(c.Text, boundary)
	} else if !c.unknown {
		u.add(Part{Body: c.Text})
	}
}

func (u *userData) addAll(text source.Text, boundary string) {
	parts, _ := Parts(source.Concat(source.Plain("\n"), text), boundary)
	for _, part := range parts {
		if inner := parameter(part.headers["content-type"].String(), "boundary"); inner != "" {
			u.Deeper(part.Body.Span(), func() { u.addAll(part.Body, inner) })
		} else {
			u.add(part)
		}
	}
}

// typed unpacks a part, and returns the type that cloud-init takes it for.
func (u *userData) typed(part Part) (mediaType string, body source.Text) {
	mediaType, body = strings.ToLower(part.Type.String()), part.Body
	if strings.HasPrefix(mediaType, "application/") && (strings.Contains(mediaType, "zip") || strings.Contains(mediaType, "compress")) {
		mediaType, body = "", content{Text: body}.fromGzip(u.Reader).orHole()
		// cloud-init makes a new part of it, without these.
		delete(part.headers, "merge-type")
		delete(part.headers, "x-merge-type")
	}
	switch {
	case mediaType == "", mediaType == "text/plain", mediaType == "text/x-not-multipart", mediaType == shellScript:
		mediaType = cmp.Or(typeOf(body.String()), mediaType)
	case !new(placeholder.Replacer).Replace(part.Type, placeholder.Data).Known():
		mediaType = typeOf(body.String())
	}
	if mediaType == jinja {
		body = withoutJinjaHeader(body)
		mediaType = typeOf(body.String())
	}
	return mediaType, body
}

func (u *userData) add(part Part) {
	mediaType, body := u.typed(part)
	if mediaType == archive {
		u.Deeper(body.Span(), func() { u.addArchive(body) })
		return
	}
	u.parts++
	name := cmp.Or(parameter(part.headers["content-disposition"].String(), "filename"), fmt.Sprintf("part-%03d", u.parts))
	switch at, runs := stageOf(mediaType); {
	case mediaType == cloudConfig:
		u.merge(body, cmp.Or(part.headers["merge-type"].String(), part.headers["x-merge-type"].String()))
	case mediaType == jsonPatch:
		u.patch(body)
	case mediaType == partHandler:
		u.handlers = true
	case at == asHook && runs:
		if typeOf(body.String()) == boothook {
			_, body, _ = body.TrimSpace().Cut("\n")
		}
		fallthrough
	case runs && typeOf(body.String()) == shellScript:
		u.scripts = append(u.scripts, userScript{stage: at, name: path.Base(name), text: body})
	case part.Type.Len() > 0 && !runs && !u.handlers && slices.Contains([]string{cloudConfig, shellScript}, typeOf(body.String())) && u.Mentions(body.String()):
		ignored(u.Machine, "unknown-type", part.Type.Span(), typeOf(body.String()), part.Type.String())
		readUnused(u.Machine, func(apart *frontend.Machine) { apart.Add("", body) })
	default:
		u.Add("", body)
	}
}

// stageOf returns when the parts of a type are run, if they are.
func stageOf(mediaType string) (at stage, runs bool) {
	at, runs = map[string]stage{
		boothook: asHook, shellScript + "-per-once": perOnce, shellScript + "-per-boot": perBoot, shellScript + "-per-instance": perInstance, shellScript: asUser,
	}[mediaType]
	return at, runs
}

// addArchive adds the parts that a list holds. One without a type or a first line that gives one is cloud-config.
func (u *userData) addArchive(text source.Text) {
	for _, item := range parseConfig(u.Machine, text).Elements() {
		body := u.Placeholders.Restore(contentOf(u.Reader, cmp.Or(item.Get("content"), item)).orHole())
		part := Part{Type: item.Get("type").Text(), Body: body, headers: map[string]source.Text{}}
		for _, entry := range item.Members() {
			part.headers[strings.ToLower(entry.Key.String())] = entry.Value.Text()
		}
		part.headers["content-disposition"] = source.Plain("filename=" + item.Get("filename").String())
		if part.Type.Len() == 0 {
			part.Type = source.Plain(cmp.Or(typeOf(body.String()), cloudConfig))
		}
		u.add(part)
	}
}

// parseConfig parses a document that is to be taken apart. If it is broken, or a template shapes it, it is left to the
// reader, which reports that if it is about a component, and the result is nil.
func parseConfig(m *frontend.Machine, written source.Text) *yaml.Node {
	file := m.File("")
	file.Format, file.Text = model.Documents, m.Placeholders.Restore(written)
	if !m.Spend(frontend.Embedded, file.Text.Len(), file.Text.Span()) {
		return nil
	}
	m.MakeHoles(file)
	statements, _ := placeholder.ControlFlow(file.Text)
	documents, err := yaml.Parse(file.Text)
	if err == nil && len(documents) == 1 && statements == frontend.StatementsInStrings(documents[0]) {
		return documents[0]
	}
	if typeOf(written.String()) == archive {
		// The reader would hand it back for what it is.
		_, written, _ = written.TrimSpace().Cut("\n")
	}
	m.Add("", written)
	return nil
}
