package ansible

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// perform emits the files that a task writes.
func (p *project) perform(r *eval.Run, t *task, seen *progress) {
	e := &execution{host: p.newHost(t.file.owner), task: t, writes: true}
	e.seen = seen
	r.Read(t.file.path)
	e.run(r, func(s *eval.Scope, key string) {
		// Variables may refer to the item, so each item gets them afresh.
		w := writer{e.forItem(s), t, fmt.Sprintf("%s:%d%s", t.file.path, t.span.Start, key)}
		w.write(r)
	})
	seen.ruledOut[t] = seen.ruledOut[t] || e.ruledOut
}

// forItem returns a host that also sees the loop variables in a scope.
func (e *execution) forItem(s *eval.Scope) *host {
	h := e.newHost(e.role)
	h.locals, h.seen = e.locals, e.seen
	for ; s != e.scope; s = s.Parent {
		for _, entry := range s.Variables(source.Span{}).Map.Entries() {
			if _, shadowed := h.scope.Own(entry.Key.String()); !shadowed {
				h.scope.Set(entry.Key.String(), entry.Value)
			}
		}
	}
	return h
}

// writer is one turn of a task that writes a file.
type writer struct {
	*host
	task *task
	id   string
}

func (w writer) arg(r *eval.Run, name string) eval.Value {
	return w.value(r, w.scope, w.task.args.Get(name))
}

func (w writer) output(dest, src string) template.Output {
	if strings.HasSuffix(dest, "/") {
		dest += path.Base(src)
	}
	output := template.Output{ID: w.id, Template: w.task.file.path, Name: path.Base(dest)}
	if source.HasHole(output.Name) && src != "" {
		output.Name = jinja.InstalledName(src)
	}
	if strings.HasPrefix(dest, "/") || source.StartsWithHole(dest) {
		output.Machine, output.Install = "ansible:"+w.dir, path.Clean(dest)
	}
	return output
}

func (w writer) write(r *eval.Run) {
	switch args := w.task.args; {
	case w.task.module == "template":
		w.writeTemplate(r)
	case runsCommand(w.task.module):
		w.writeScript(r)
	case w.task.module != "copy":
		// Only some lines of the file are known, so they are checked as a fragment.
		text := r.Concat(w.arg(r, "line").Text, w.arg(r, "block").Text, source.Plain("\n"))
		if args.Get("state").String() != "absent" && args.Get("backrefs") == nil && strings.HasPrefix(text.String(), "KUBELET_") {
			r.Emit(template.Output{ID: w.id, Template: w.task.file.path, Name: "kubelet", Text: text})
		}
	case args.Get("content") != nil:
		output := w.output(w.arg(r, "dest").String(), "")
		content := w.arg(r, "content")
		if output.Text = r.Format(content); content.Kind == eval.Map || content.Kind == eval.List {
			output.Text = r.Dump(content, eval.Style{})
		}
		r.Emit(output)
	default:
		found, ok := w.locate(w.arg(r, "src").String(), w.task.file.path, "files")
		if !ok || !w.configures(found) {
			return
		}
		file, fault := template.Read(w.tree, found)
		if fault != nil {
			r.Skip(*fault)
			return
		}
		output := w.output(w.arg(r, "dest").String(), found)
		output.Template, output.Text = found, file.Text()
		r.Emit(output)
	}
}

func (w writer) writeTemplate(r *eval.Run) {
	src, dest := w.arg(r, "src"), w.arg(r, "dest").String()
	if src.Pinned() {
		// The version picks among the task's templates.
		w.seen.ruledOut[w.task] = true
	}
	name := strings.TrimSpace(src.String())
	for _, folder := range []string{"role_path", "playbook_dir"} {
		name = strings.TrimPrefix(name, source.Hole(folder, source.Span{}).String()+"/")
	}
	if found, ok := w.locate(name, w.task.file.path, "templates"); ok {
		if w.configures(found) || w.namesComponent(w.task) || w.tree.Signs().NamesComponent(dest) {
			w.install(r, found, w.output(dest, found))
		}
		return
	}
	// If part of the name is unknown, each template that fits is a candidate.
	parts := source.Literals(path.Base(name))
	if len(parts) != 2 {
		return
	}
	hole := strings.TrimSuffix(strings.TrimPrefix(path.Base(name), parts[0]), parts[1])
	for _, f := range w.templates {
		if base := path.Base(f.path); f.owner == w.role && source.CouldEqual(path.Base(name), base) && !w.namedElsewhere(f) {
			output := w.output(strings.ReplaceAll(dest, hole, base[len(parts[0]):len(base)-len(parts[1])]), f.path)
			output.ID += base
			r.Supposing(model.Atom{Subject: "the task", Relation: "installs", Object: base}, func() { w.install(r, f.path, output) })
		}
	}
}

// namedElsewhere reports whether a more specific task accounts for a template.
func (w writer) namedElsewhere(f file) bool {
	return slices.ContainsFunc(w.writers, func(t *task) bool {
		return t != w.task && t.couldUse(f) && !strings.HasPrefix(t.args.Get("src").String(), "{{")
	})
}

// install emits a template with the task's settings for Jinja.
func (w writer) install(r *eval.Run, name string, output template.Output) {
	var delimiters jinja.Delimiters
	for _, entry := range w.task.args.Members() {
		if setting := entry.Key.String(); strings.HasSuffix(setting, "_string") {
			// A delimiter such as "{{" is no template.
			delimiters.Set(setting, entry.Value.String())
		}
	}
	on := func(setting string, fallback bool) bool {
		if w.task.args.Get(setting) == nil {
			return fallback
		}
		return jinja.Filter(r, "bool", w.arg(r, setting), w.task.span).True()
	}
	library := w.libraryFor(dialect{trim: on("trim_blocks", true), strip: on("lstrip_blocks", false), delimiters: delimiters})
	w.render(r, library.File(r, name), name, output)
}

// render emits a template as an output, unless it is nil.
func (h *host) render(r *eval.Run, t *jinja.Template, name string, output template.Output) {
	if t != nil {
		output.Template, output.Text = name, t.Render(r, h.scope)
		r.Emit(output)
	}
	for _, read := range r.Reads() {
		h.seen.rendered[read] = true
	}
}
