package settings

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/glob"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules"
)

// Mask hides the secrets in a message that may quote the file of a span.
type Mask func(message string, at source.Span) string

// Parse reads a settings file. An error is the first mistake, with its position.
func Parse(file *source.File, mask Mask) (*Settings, error) {
	documents, err := parseYAML(file, mask)
	switch {
	case err != nil:
		return nil, err
	case len(documents) > 1:
		return nil, ErrorAt(documents[1].Span(), "the settings must be one YAML document")
	case len(documents) == 0:
		return &Settings{}, nil
	}
	var p parser
	s := p.settings(documents[0])
	return s, p.err
}

func parseYAML(file *source.File, mask Mask) ([]*yaml.Node, error) {
	documents, broken := yaml.Parse(file.Text())
	if broken != nil {
		at := broken.Span.Or(source.Span{File: file})
		return nil, ErrorAt(at, "cannot be read as YAML: "+mask(broken.Message, at))
	}
	return documents, nil
}

// parser goes on after a mistake, and remembers the first.
type parser struct{ err error }

// keys says how to read each key of a map.
type keys map[string]func(*yaml.Node)

func (p *parser) fail(span source.Span, message string) {
	if p.err == nil {
		p.err = ErrorAt(span, message)
	}
}

func (p *parser) settings(node *yaml.Node) *Settings {
	s := &Settings{}
	var top scope
	var overrides []scope
	known := p.scopeKeys(&top)
	maps.Copy(known, keys{
		"exclude":   func(n *yaml.Node) { s.Exclude, _ = p.globs(n) },
		"policies":  func(n *yaml.Node) { s.Policies = each(p, n, p.localPath) },
		"varFiles":  func(n *yaml.Node) { s.VarFiles = each(p, n, p.localPath) },
		"vars":      func(n *yaml.Node) { s.Vars = p.vars(n) },
		"overrides": func(n *yaml.Node) { overrides = each(p, n, p.override) },
		"hints":     func(n *yaml.Node) { s.hints = each(p, n, p.hint) },
	})
	p.object(node, known)
	s.scopes = append([]scope{top}, overrides...)
	return s
}

func (p *parser) scopeKeys(s *scope) keys {
	return keys{
		"kubeVersion": func(n *yaml.Node) { s.version = p.version(n) },
		"profiles":    func(n *yaml.Node) { s.profiles = each(p, n, p.scalar) },
		"rules": func(n *yaml.Node) {
			for _, entry := range p.entries(n) {
				s.rules = append(s.rules, p.rule(entry))
			}
		},
	}
}

func (p *parser) override(node *yaml.Node) scope {
	var s scope
	known := p.scopeKeys(&s)
	known["paths"] = func(n *yaml.Node) { _, s.paths = p.globs(n) }
	if p.object(node, known); len(s.paths) == 0 {
		p.fail(node.Span(), "an override needs paths")
	}
	return s
}

func (p *parser) hint(node *yaml.Node) hint {
	var h hint
	p.object(node, keys{
		"paths":       func(n *yaml.Node) { _, h.paths = p.globs(n) },
		"component":   func(n *yaml.Node) { h.component = p.component(n) },
		"installPath": func(n *yaml.Node) { h.install = p.installPath(n) },
		"machine":     func(n *yaml.Node) { h.machine = p.localPath(n).String() },
	})
	if len(h.paths) == 0 || h.component == "" && h.install == "" {
		p.fail(node.Span(), "a hint needs paths, and a component or an installPath")
	} else if h.machine != "" && h.install == "" {
		p.fail(node.Span(), "a hint with a machine needs an installPath")
	}
	return h
}

func (p *parser) rule(entry yaml.Entry) ruleSetting {
	setting := ruleSetting{id: entry.Key}
	word := p.scalar(entry.Value).String()
	if entry.Value.Is(yaml.Bool) {
		word = map[string]string{"true": "on", "false": "off"}[entry.Value.String()]
	}
	setting.off = word == "off"
	if setting.level, _ = rules.ParseLevel(word); setting.level == 0 && word != "on" && word != "off" {
		p.fail(entry.Value.Span().Or(entry.Key.Span()), unknown("level", word, []string{"off", "on", "note", "warning", "error"}))
	}
	return setting
}

func (p *parser) version(node *yaml.Node) catalog.Range {
	version, err := catalog.ParseRange(p.scalar(node).String())
	if err != nil {
		p.fail(node.Span(), err.Error())
	}
	return version
}

func (p *parser) component(node *yaml.Node) catalog.Component {
	name := p.scalar(node).String()
	var known []string
	for _, c := range catalog.WithRole(catalog.NodeDaemon, catalog.ControlPlaneDaemon) {
		known = append(known, string(c))
	}
	if !slices.Contains(known, name) {
		p.fail(node.Span(), unknown("component", name, known))
	}
	return catalog.Component(name)
}

// installPath keeps a final slash, which stands for a folder.
func (p *parser) installPath(node *yaml.Node) string {
	folder, name := path.Split(p.scalar(node).String())
	if !path.IsAbs(folder) {
		p.fail(node.Span(), "an installPath must start with /")
	}
	return strings.TrimSuffix(path.Clean(folder), "/") + "/" + name
}

func (p *parser) localPath(node *yaml.Node) source.Text {
	name := path.Clean(p.scalar(node).String())
	if !filepath.IsLocal(name) {
		p.fail(node.Span(), fmt.Sprintf("%q must be a relative path that stays in the root", name))
	}
	return source.Mapped(name, node.Span())
}

func (p *parser) globs(node *yaml.Node) (patterns []string, set glob.Set) {
	for _, text := range each(p, node, p.scalar) {
		pattern, err := glob.Compile(text.String())
		if err != nil {
			p.fail(text.Span(), err.Error())
		}
		patterns, set = append(patterns, text.String()), append(set, pattern)
	}
	return patterns, set
}

// vars blanks what comes before the map and drops what follows, which leaves a
// vars file in which every value has its true line and column.
func (p *parser) vars(node *yaml.Node) *source.File {
	span := node.Span()
	if len(p.entries(node)) == 0 || span.IsZero() {
		return nil
	}
	line, before := span.File.Position(span.Start)
	content := strings.Repeat("\n", line-1) + strings.Repeat(" ", len(before)) + span.String() + "\n"
	return source.NewFile(span.File.Path, []byte(content))
}

func (p *parser) object(node *yaml.Node, known keys) {
	for _, entry := range p.entries(node) {
		read, ok := known[entry.Key.String()]
		if !ok {
			p.fail(entry.Key.Span(), unknown("key", entry.Key.String(), slices.Sorted(maps.Keys(known))))
		} else if !entry.Value.Is(yaml.Null) {
			read(entry.Value)
		}
	}
}

func (p *parser) entries(node *yaml.Node) []yaml.Entry {
	if !node.Is(yaml.Map) && !node.Is(yaml.Null) {
		p.fail(node.Span(), "expected a map of keys to values")
	}
	for _, entry := range node.Members() {
		if len(entry.Shadowed) > 0 {
			p.fail(entry.Key.Span(), fmt.Sprintf("%q is given twice", entry.Key))
		}
	}
	return node.Members()
}

func each[T any](p *parser, node *yaml.Node, read func(*yaml.Node) T) []T {
	if !node.Is(yaml.List) {
		p.fail(node.Span(), "expected a list, such as [a, b]")
	}
	var values []T
	for _, item := range node.Elements() {
		values = append(values, read(item))
	}
	return values
}

// scalar gives a value as it is spelt, so that 1.30 is not 1.3.
func (p *parser) scalar(node *yaml.Node) source.Text {
	switch node.Kind {
	case yaml.String:
		return node.Value
	case yaml.Map, yaml.List, yaml.Null:
		p.fail(node.Span(), "expected a single value")
	}
	return node.Raw
}

// CheckVars reports a file of variables that is not a YAML map. Templates would
// go on without its values, and the user would not know.
func CheckVars(file *source.File, mask Mask) error {
	documents, err := parseYAML(file, mask)
	if len(documents) > 0 && !documents[0].Is(yaml.Map) && !documents[0].Is(yaml.Null) {
		return ErrorAt(documents[0].Span(), "expected a map of variables to values")
	}
	return err
}
