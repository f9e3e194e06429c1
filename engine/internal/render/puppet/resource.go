package puppet

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

const unitFolder = "/etc/systemd/system"

// resources declares resources of one type, or classes.
type resources struct {
	kind     string
	defaults []attribute
	bodies   []resourceBody
	// overrides says that the resources are declared elsewhere, and only changed here.
	overrides bool
}

type resourceBody struct {
	title      eval.Node
	attributes []attribute
	at         source.Span
}

// mayWrite reports whether some resource is given the content of a file.
func (n *resources) mayWrite() bool {
	installs := n.kind == "file" || n.kind == "file_line" || n.kind == "concat::fragment" || strings.HasPrefix(n.kind, "systemd::")
	gives := func(a attribute) bool {
		return a.name.String() == "content" || installs && slices.Contains([]string{"source", "line", "match", "service_entry", "*"}, a.name.String())
	}
	return slices.ContainsFunc(n.defaults, gives) || slices.ContainsFunc(n.bodies, func(b resourceBody) bool { return slices.ContainsFunc(b.attributes, gives) })
}

func (n *resources) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	i := instanceOf(s)
	if n.kind == "class" || i.writes && (n.mayWrite() || i.getsContent(n.kind) || i.module.own(defineKind, n.kind) != nil) {
		for _, body := range n.bodies {
			r.Spend(len(n.defaults))
			attributes := slices.Concat(body.attributes, n.defaults, i.typeDefaults[n.kind])
			i.declare(r, n.kind, r.Eval(body.title, s), &arguments{attributes, s, body.at, n.overrides})
		}
	}
	return eval.Value{}
}

func (i *instance) declare(r *eval.Run, kind string, titles eval.Value, args *arguments) {
	list := eval.NewList([]eval.Value{titles}, args.at)
	if titles.Kind == eval.List {
		list = ruby.Call{Run: r, At: args.at}.On(titles, "flatten")
	}
	for _, title := range list.Items() {
		switch d := i.module.own(defineKind, kind); {
		case kind == "class":
			i.declared[canonical(title.String())] = args
		case !i.writes:
		case d != nil:
			i.unlessOverridden(r, kind, title, args, func() {
				defer r.Enter(args.at)()
				inner := i.newInstance(d)
				inner.writes, inner.title, inner.arguments, i.used.defines[d] = true, &title, args, true
				inner.runBody(r)
			})
		default:
			i.unlessOverridden(r, kind, title, args, func() { resource{i, args, kind, r.Format(title)}.apply(r) })
		}
	}
}

// resource is one resource of a type that the module does not define.
type resource struct {
	*instance
	args  *arguments
	kind  string
	title source.Text
}

func (res resource) apply(r *eval.Run) {
	at := res.args.at
	wanted := eval.NewBool(true, at)
	if ensure := res.args.get(r, "ensure"); ensure.Kind == eval.String && res.kind != "file_line" {
		wanted = r.Not(r.Equal(ensure, eval.Plain("absent"), at), at)
	}
	r.Branch(eval.Fork{At: at, Then: at, Likely: true}, wanted, func(holds bool) {
		if holds {
			res.write(r)
		}
	})
}

func (res resource) write(r *eval.Run) {
	id := fmt.Sprintf("%s:%d:%s", res.path(), res.args.at.Start, res.title)
	if res.kind == "file_line" {
		res.editLine(r, id)
		return
	}
	text, ok := res.content(r)
	switch {
	case !ok:
	case res.kind == "concat::fragment":
		res.fragments = append(res.fragments, fragment{res.args.text(r, "target", ""), res.args.text(r, "order", "10"), res.title.String(), text})
	default:
		res.emit(r, id, res.destination(r), text)
	}
}

// editLine emits the step of a file_line, which does what Ansible's lineinfile does.
func (res resource) editLine(r *eval.Run, id string) {
	given := map[string]source.Text{}
	var texts []source.Text
	for _, names := range [][2]string{{"path", "path"}, {"line", "line"}, {"match", "regexp"}, {"after", "insertafter"}, {"ensure", "state"}} {
		if v := res.args.get(r, names[0]); v.Kind != eval.Null {
			given[names[1]] = r.Format(v)
			texts = append(texts, given[names[1]], source.Plain("\n"))
		}
	}
	if given["state"].String() == "absent" && !res.args.get(r, "match_for_absence").True() {
		delete(given, "regexp")
	}
	edit, ok := step.FromModule("lineinfile", func(name string) (source.Text, bool) { text, found := given[name]; return text, found }, res.args.at)
	if !ok {
		return
	}
	// With these, what it does depends on what the file holds.
	for _, name := range []string{"replace", "append_on_no_match"} {
		v := res.args.get(r, name)
		edit.Conditional = edit.Conditional || v.Kind != eval.Null && !v.True()
	}
	edit.Conditional = edit.Conditional || res.args.get(r, "multiple").True() && given["state"].String() != "absent"
	name := edit.Path.String()
	r.Emit(template.Output{
		ID: id, Template: res.path(), Name: path.Base(name), Machine: "puppet:" + res.module.dir, Install: path.Clean(name),
		Text: r.Concat(texts...), Steps: []step.Step{edit}, OnlySteps: true, Turn: fleet.Edited,
	})
}

// emit hands over a file. Its destination is a path, or only a name.
func (i *instance) emit(r *eval.Run, id, destination string, text source.Text) {
	output := template.Output{ID: id, Template: i.path(), Name: path.Base(destination), Text: text}
	if at := text.Span(); !at.IsZero() && !strings.HasSuffix(at.File.Path, ".pp") {
		output.Template = at.File.Path
	}
	if source.HasHole(output.Name) && isTemplate(output.Template) {
		output.Name = ruby.InstalledName(output.Template)
	}
	if strings.HasPrefix(destination, "/") || source.StartsWithHole(destination) && strings.Contains(destination, "/") {
		output.Machine, output.Install = "puppet:"+i.module.dir, path.Clean(destination)
		output.Turn = fleet.Written
	}
	r.Emit(output)
}

// destination returns where a resource puts its content, by the conventions of the common systemd modules.
func (res resource) destination(r *eval.Run) string {
	title := res.title.String()
	unit := func(name string) string {
		if path.Ext(name) == "" {
			return name + ".service"
		}
		return name
	}
	switch res.kind {
	case "file":
		return res.args.text(r, "path", res.args.text(r, "name", title))
	case "systemd::unit_file", "systemd::manage_unit":
		return path.Join(res.args.text(r, "path", unitFolder), res.args.text(r, "name", title))
	case "systemd::dropin_file", "systemd::manage_dropin":
		return path.Join(res.args.text(r, "path", unitFolder), res.args.text(r, "unit", "")+".d", res.args.text(r, "filename", title))
	case "systemd::override":
		return path.Join(unitFolder, unit(res.args.text(r, "unit", ""))+".d", title+".conf")
	case "systemd::service", "systemd::unit":
		if res.args.get(r, "override").True() {
			return path.Join(unitFolder, unit(title)+".d", "puppet-override.conf")
		}
		return path.Join("/lib/systemd/system", unit(title))
	}
	return path.Base(title)
}

func (res resource) content(r *eval.Run) (source.Text, bool) {
	switch content := res.args.get(r, "content"); content.Kind {
	case eval.Map:
		return r.Dump(res.object(r, ruby.Settled(r, content)), eval.Style{Block: true}), true
	case eval.String, eval.Unknown:
		return content.Text, true
	}
	if entries := res.args.get(r, "service_entry"); entries.Kind == eval.Map {
		return serviceSection(r, entries), true
	}
	urls := res.args.get(r, "source")
	for _, url := range ruby.AsList(urls).Items() {
		if name, ours := strings.CutPrefix(url.String(), "puppet:///modules/"); ours {
			if text, ok := res.static(r, res.module.locate("files", name)); ok {
				return text, true
			}
		}
	}
	return source.Hole("source", source.Span{}), urls.Kind != eval.Null
}

// object completes the content of a resource such as kubectl_apply, which gives the rest as attributes.
func (res resource) object(r *eval.Run, content eval.Value) eval.Value {
	object, metadata := eval.NewMap(res.args.at), eval.NewMap(res.args.at)
	for _, names := range [][2]string{{"api_version", "apiVersion"}, {"kind", "kind"}} {
		if v := res.args.get(r, names[0]); v.Kind != eval.Null {
			object.Map.Set(eval.Plain(names[1]), v)
		}
	}
	if len(object.Map.Entries()) > 0 {
		metadata.Map.Set(eval.Plain("name"), eval.Plain(res.args.text(r, "resource_name", res.title.String())))
		object.Map.Set(eval.Plain("metadata"), metadata)
	}
	return r.Merge(object, content, true)
}

func serviceSection(r *eval.Run, entries eval.Value) source.Text {
	lines := []eval.Value{eval.NewString(source.Mapped("[Service]", entries.Span()))}
	for _, entry := range r.Entries(entries, entries.Span()) {
		values := []eval.Value{entry.Value}
		if entry.Value.Kind == eval.List || entry.Value.Kind == eval.Null {
			values = entry.Value.Items()
		}
		for _, v := range values {
			lines = append(lines, eval.NewString(r.Join([]eval.Value{entry.Key, v}, source.Plain("="))))
		}
	}
	return r.Join(append(lines, eval.Plain("")), source.Plain("\n"))
}

// fragment is a part of a file that the concat module puts together.
type fragment struct {
	target, order, title string
	text                 source.Text
}

// writeFragments joins the job's fragments. Other classes may add theirs, so each file ends with a hole.
func (i *instance) writeFragments(r *eval.Run) {
	slices.SortStableFunc(i.fragments, func(a, b fragment) int {
		return cmp.Or(strings.Compare(a.target, b.target), strings.Compare(a.order, b.order), strings.Compare(a.title, b.title))
	})
	var texts []source.Text
	for n, f := range i.fragments {
		if texts = append(texts, f.text); n+1 == len(i.fragments) || i.fragments[n+1].target != f.target {
			text := r.Concat(append(texts, source.Plain("\n"), source.Hole("fragments", source.Span{}), source.Plain("\n"))...)
			i.emit(r, i.name+":"+f.target, f.target, text)
			texts = nil
		}
	}
}

// writeLostFlags checks flags whose template is not in the tree, for the component that the class is named after.
func (i *instance) writeLostFlags(r *eval.Run) {
	component, _ := naming.Guess(strings.Split(i.name[strings.LastIndex(i.name, ":")+1:], "_")...)
	if !i.lost || component == "" {
		return
	}
	for n, flags := range i.formatted {
		text := r.Join(flags.Items(), source.Plain("\n"))
		r.Emit(template.Output{ID: fmt.Sprint(i.name, ":", n), Template: i.path(), Name: template.ExtraFlags, Component: component, Text: text})
	}
}
