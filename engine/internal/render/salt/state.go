package salt

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// renderAlone emits a template that no state names.
func (m *minion) renderAlone(r *eval.Run) {
	if t := m.library.Lone(r, m.path); t != nil {
		r.Emit(template.Output{ID: m.path, Template: m.path, Name: jinja.InstalledName(m.path), Text: t.Render(r, m.scope)})
	}
}

// apply emits the files and documents of a state file.
func (m *minion) apply(r *eval.Run) {
	rendered, ok := m.render(r, m.path)
	if !ok {
		return
	}
	text := rendered.text
	if strings.Contains("\n"+text.String(), "\napiVersion:") {
		// A custom renderer turns Kubernetes objects into states.
		r.Emit(template.Output{ID: m.path, Template: m.path, Name: path.Base(m.path) + ".yaml", Text: text})
		return
	}
	document := m.document(r, m.path, rendered)
	for _, declaration := range document.Members() {
		for _, function := range declaration.Value.Members() {
			m.newState(declaration.Key, function).apply(r)
		}
	}
}

// state is one function of a state declaration, such as file.managed.
type state struct {
	*minion
	id, function string
	args         map[string]*yaml.Node
	written      *yaml.Node
}

func (m *minion) newState(id source.Text, function yaml.Entry) state {
	s := state{minion: m, function: function.Key.String(), written: function.Value}
	s.id = fmt.Sprintf("%s:%s:%s", m.path, id, s.function)
	s.args = map[string]*yaml.Node{"name": {Kind: yaml.String, Value: id}}
	for _, arg := range function.Value.Elements() {
		if arg.Kind == yaml.String {
			s.function += "." + arg.String()
		}
		for _, entry := range arg.Members() {
			s.args[entry.Key.String()] = entry.Value
		}
	}
	return s
}

func (s state) apply(r *eval.Run) {
	name := s.args["name"].String()
	output := template.Output{ID: s.id, Template: s.path, Name: path.Base(name)}
	if strings.HasPrefix(name, "/") || source.StartsWithHole(name) {
		output.Machine, output.Install = "salt:"+s.dir, path.Clean(name)
		output.Turn = fleet.Written
	}
	if edit := editors[s.function]; edit != nil {
		output.Steps, output.OnlySteps, output.Text, output.Turn = edit(s, r), true, r.Dump(r.FromYAML(s.written, nil), eval.Style{}), fleet.Edited
		r.Emit(output)
		return
	}
	whole := s.function == "file.managed" || s.function == "file.serialize"
	switch contents := s.args["contents"]; {
	case s.function == "file.serialize" && s.args["dataset"] != nil && s.args["merge_if_exists"] == nil:
		output.Text = r.Dump(r.FromYAML(s.args["dataset"], nil), eval.Style{Block: true})
	case whole && contents.Is(yaml.List):
		output.Text = r.Concat(r.Join(r.FromYAML(contents, nil).Items(), source.Plain("\n")), source.Plain("\n"))
	case whole && contents != nil:
		output.Text = contents.Text()
	case whole && s.args["contents_pillar"].Is(yaml.String):
		key := s.args["contents_pillar"]
		output.Text = r.Format(jinja.Traverse(r, s.pillar(r), eval.NewString(key.Value), r.Opaque("contents_pillar", key.Span()), key.Span()))
	case (whole || !strings.HasPrefix(s.function, "file.")) && s.fromSource(r, output):
		return
	default:
		s.embedded(r, s.written, s.id)
		return
	}
	r.Emit(output)
}

// fromSource emits the file that the state copies or renders, and reports whether it is in the tree.
func (s state) fromSource(r *eval.Run, output template.Output) bool {
	for _, url := range append(slices.Clone(s.args["source"].Elements()), s.args["source"]) {
		name, ours := strings.CutPrefix(url.String(), "salt://")
		found, ok := s.locate(name, s.path)
		if !ok {
			found, ok = s.onlyMatch(name)
		}
		if !ours || !ok {
			continue
		}
		if output.Template = found; slices.Contains(s.sources, found) || s.tree.Signs().NamesComponent(cmp.Or(output.Install, output.Name)) {
			s.install(r, output)
		}
		return true
	}
	return false
}

// onlyMatch finds the one template that a name with holes can stand for.
func (s state) onlyMatch(name string) (string, bool) {
	matches := slices.DeleteFunc(slices.Clone(s.templates), func(t string) bool { return !source.CouldEqual(path.Join(s.dir, name), t) })
	if len(matches) != 1 {
		return "", false
	}
	return matches[0], true
}

func (s state) install(r *eval.Run, output template.Output) {
	// A module of the tree's own that takes a context renders with it.
	if s.args["template"].String() != "jinja" && (s.args["template"] != nil || s.function == "file.managed" || s.args["context"] == nil) {
		r.Read(output.Template)
		switch file, fault := template.Read(s.tree, output.Template); {
		case fault != nil:
			r.Skip(*fault)
		case s.args["template"] != nil:
			r.Skip(source.Error{Span: file.Line(1), Message: "it is a template for " + s.args["template"].String() + ", which is not evaluated", Unevaluated: true})
		default:
			output.Text = file.Text()
			r.Emit(output)
		}
		return
	}
	renderer := s.newMinion(output.Template, s.view)
	renderer.loaded = s.loaded
	context := r.Merge(r.FromYAML(s.args["defaults"], nil), r.FromYAML(s.args["context"], nil), false)
	scope := renderer.scope.Child()
	for _, entry := range context.Map.Entries() {
		scope.Set(entry.Key.String(), entry.Value)
	}
	if context.Open() {
		scope.Resolve = func(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
			v, _ := renderer.resolve(r, name, at)
			return jinja.Needed(r, v), true
		}
	}
	if t := s.library.File(r, output.Template); t != nil {
		output.Text = t.Render(r, scope)
		r.Emit(output)
	}
}

// embedded emits the Kubernetes documents and the command lists among a state's arguments.
func (s state) embedded(r *eval.Run, node *yaml.Node, id string) {
	defer r.Enter(source.Span{})()
	output := template.Output{ID: id, Template: s.path, Name: path.Base(s.path) + ".yaml"}
	if node.Get("apiVersion") != nil && node.Get("kind") != nil {
		output.Text = r.Dump(r.FromYAML(node, nil), eval.Style{Block: true})
		r.Emit(output)
		return
	}
	if items := node.Elements(); len(items) > 1 && strings.HasPrefix(items[1].String(), "-") {
		if component := naming.Program(items[0].String()); component != "" {
			output.Name, output.Component = template.ExtraFlags, component
			output.Text = r.Join(r.FromYAML(node, nil).Items()[1:], source.Plain("\n"))
			r.Emit(output)
			return
		}
	}
	for i, item := range node.Elements() {
		s.embedded(r, item, fmt.Sprintf("%s[%d]", id, i))
	}
	for _, entry := range node.Members() {
		s.embedded(r, entry.Value, id+"."+entry.Key.String())
	}
}
