package systemd

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

// MaxExpansion is how many bytes a unit's variables may expand to in all.
const MaxExpansion = source.MaxFileSize

// commandLine is a command with its variables expanded.
type commandLine struct {
	words []source.Text
	// varies says that it mentions a variable.
	varies bool
	// undefined is the first variable whose value is not known.
	undefined string
	// joined maps each word that came from a whole ${NAME}, which systemd does not split, to that reference.
	joined map[string]systemd.Reference
}

func (s *starter) expand(c systemd.Command) *commandLine {
	line := &commandLine{words: []source.Text{s.program(c.Program)}, joined: map[string]systemd.Reference{}}
	for _, word := range c.Args {
		if c.Verbatim || !strings.Contains(word.String(), "$") {
			line.words = append(line.words, word)
			continue
		}
		line.varies = true
		if !strings.ContainsAny(word.String(), " \t") {
			word = s.unescaped(word)
		}
		line.words = append(line.words, systemd.Expand(word, func(r systemd.Reference) source.Text {
			value := s.value(r, line)
			if r.Braced && r.Len() == word.Len() {
				line.joined[value.String()] = r
			}
			return value
		})...)
	}
	return line
}

// program fills in placeholders. systemd itself expands nothing in a program's path.
func (s *starter) program(word source.Text) source.Text {
	for _, r := range systemd.References(s.env.withHoles(word)) {
		s.remarks.add(refusedUnits, "variable", r.Name, r.Text)
	}
	return holesFor(word, func(string) bool { return true })
}

// unescaped rewrites a word that is not an inline script. In such a word, $${NAME} is a template's way to write
// ${NAME}, and the $DIR of $DIR/file is a placeholder.
func (s *starter) unescaped(word source.Text) source.Text {
	if parts := word.Split("$$"); len(parts) > 1 {
		var b source.Builder
		at := 0
		for i, part := range parts {
			b.Write(word.Slice(at-min(i, 1), at+part.Len()))
			at += part.Len() + len("$$")
		}
		word = b.Text()
	}
	for at, r := range systemd.References(word) {
		if at == 0 && !r.Braced && r.Len() < word.Len() {
			return s.env.withHoles(word)
		}
	}
	return word
}

func (s *starter) value(r systemd.Reference, line *commandLine) source.Text {
	value, defined := s.env.values[r.Name]
	if s.expanded += value.Len(); s.expanded > MaxExpansion {
		if defined = false; len(s.Broken) == 0 {
			s.Broken = append(s.Broken, &source.Error{Span: r.Span(), Message: fmt.Sprintf("variables expand to more than %d bytes", MaxExpansion), Limit: true})
		}
	}
	switch {
	case (defined || s.env.unset[r.Name]) && value.Len() == 0:
		return source.Mapped("", r.Span())
	case defined:
		return value
	case !r.Braced && strings.HasPrefix(r.Name, "("):
		s.remarks.add(misreadWords, "command", "", r.Text)
	case !r.Braced && strings.ContainsAny(r.Name, "/:,=."):
		s.remarks.add(misreadWords, "variable", "", r.Text)
	case !r.Braced && s.environmentIsComplete():
		return source.Text{}
	}
	if line.undefined == "" {
		line.undefined = r.Name
	}
	return source.Hole(r.Name, r.Span())
}

// environmentIsComplete reports whether a variable that no file sets can be taken as empty. It can if the unit is
// installed and names its environment files, and the tree has all that are not optional.
func (s *starter) environmentIsComplete() bool {
	return s.installed() && !s.uncertainDropIns && !s.env.open && len(s.service.EnvironmentFiles) > 0 &&
		!slices.ContainsFunc(s.env.absent, func(f systemd.EnvironmentFile) bool { return !f.Optional })
}

// setExtent records how much of a component's command line the tree shows.
func (s *starter) setExtent(l *model.Launch, line *commandLine) {
	varies := line.varies || l.Component == catalog.Etcd
	switch {
	case s.mask != nil:
		l.Extent, l.Why = model.Part, "its unit is masked"
	case s.dormant:
		l.Extent, l.Why = model.Part, "systemd does not read this file"
	case varies && len(s.env.absent) > 0 && !s.environmentIsComplete():
		l.Extent, l.Why = model.Part, source.Display(s.env.absent[0].Path.String())+" is not in the tree"
	case line.undefined != "":
		l.Extent, l.Why = model.Part, "no file in the tree sets "+source.Display(line.undefined)
	case s.service.Open || varies && s.env.open:
		l.Extent, l.Why = model.Part, "part of its unit or environment is not known"
	case s.uncertainDropIns:
		l.Extent, l.Why = model.Likely, "a drop-in beside its unit may change it"
	case s.base == nil && (l.From.Install == "" || l.Component == catalog.Etcd):
		l.Extent, l.Why = model.Likely, "the tree has only a drop-in of its unit"
	case len(s.remarks) > 0 && slices.ContainsFunc(s.remarks, func(r model.Remark) bool { return r.Kind == refusedUnits }):
		l.Extent, l.Why = model.Likely, "systemd refuses its unit"
	}
	if slices.ContainsFunc(s.env.absent, func(f systemd.EnvironmentFile) bool { return path.Base(f.Path.String()) == kubeadmFlagsFile }) {
		l.Unseen = []string{
			"cgroup-driver", "container-runtime", "container-runtime-endpoint", "hostname-override",
			"network-plugin", "pod-infra-container-image", "register-with-taints", "resolv-conf",
		}
	}
}

// kubeadmFlagsFile is written by kubeadm when the node joins.
const kubeadmFlagsFile = "kubeadm-flags.env"
