package ansible

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// writer is one turn of a task that writes or edits a file.
type writer struct {
	*view
	id   string
	when template.Turn
}

// writer returns the view as that of a task which writes. unsure says that the task may be skipped.
func (v *view) writer(unsure bool) writer {
	c := v.call
	w := writer{view: v, id: fmt.Sprintf("%s:%d#%d", c.file.path, c.span.Start, c.order)}
	if v.turn != nil {
		w.id += v.turn.key
	}
	w.when = template.Turn{Run: c.play.book.path, Order: c.order, Epoch: c.epoch, Unsure: unsure}
	if v.member == nil {
		// The stand-in's plays may be for different hosts, so none replaces the files of another.
		w.when.Epoch += slices.Index(c.play.book.plays, c.play)
	}
	return w
}

func (w writer) output(dest, src string) template.Output {
	if strings.HasSuffix(dest, "/") {
		dest += path.Base(src)
	}
	output := template.Output{ID: w.id, Template: w.call.file.path, Name: path.Base(dest), Turn: w.when}
	if source.HasHole(output.Name) && src != "" {
		output.Name = jinja.InstalledName(src)
	}
	if strings.HasPrefix(dest, "/") || source.StartsWithHole(dest) {
		output.Machine, output.Install = w.machine(), path.Clean(dest)
	}
	return output
}

func (p *project) machine() string { return "ansible:" + p.dir }

func (w writer) write(r *eval.Run) {
	switch args := w.call.args; {
	case w.call.module == "template":
		w.writeTemplate(r)
	case runsCommand(w.call.module):
		w.writeScript(r)
	case w.call.module == documentModule:
		w.writeDocuments(r)
	case w.call.module != "copy":
		w.edit(r)
	case args.Get("content") != nil:
		output := w.output(w.arg(r, "dest").String(), "")
		content := w.arg(r, "content")
		if output.Text = r.Format(content); content.Kind == eval.Map || content.Kind == eval.List {
			output.Text = r.Dump(content, eval.Style{})
		}
		r.Emit(output)
	default:
		found, ok := w.search().find(w.arg(r, "src").String(), "files")
		if !ok || !w.configures(found) && !w.tree.Signs().IsCode(found) {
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

// writeDocuments emits the arguments of a module that kubevet does not know, and each of them that is the text of an object.
func (w writer) writeDocuments(r *eval.Run) {
	emit := func(name string, text source.Text) {
		r.Emit(template.Output{ID: w.id + name, Template: w.call.file.path, Name: name + ".yaml", Text: text})
	}
	others := eval.NewMap(w.call.span)
	for _, entry := range w.value(r, w.call.args).Map.Entries() {
		if entry.Value.Kind == eval.String && strings.Contains(entry.Value.String(), "apiVersion") {
			emit(entry.Key.String(), entry.Value.Text)
		} else {
			others.Map.Set(entry.Key, entry.Value)
		}
	}
	emit("arguments", r.Dump(others, eval.Style{Block: true}))
}

// edit emits the step of a module such as lineinfile.
func (w writer) edit(r *eval.Run) {
	var given []source.Text
	s, ok := step.FromModule(w.call.module, func(name string) (source.Text, bool) {
		if w.call.args.Get(name) == nil {
			return source.Text{}, false
		}
		value := w.arg(r, name)
		if value.Kind == eval.Null || value.String() == holeOf("omit") {
			return source.Text{}, false
		}
		given = append(given, r.Format(value), source.Plain("\n"))
		return given[len(given)-2], true
	}, w.call.span)
	if ok {
		output := w.output(s.Path.String(), "")
		output.Steps, output.OnlySteps, output.Text = []step.Step{s}, true, r.Concat(given...)
		r.Emit(output)
	}
}

func (w writer) writeTemplate(r *eval.Run) {
	src, dest := w.arg(r, "src"), w.arg(r, "dest").String()
	if src.Pinned() {
		// The version picks among the task's templates.
		w.progress.ruledOut.add(w.call.task)
	}
	name := strings.TrimSpace(src.String())
	if found, ok := w.search().find(name, "templates"); ok {
		if w.configures(found) || w.namesComponent(w.call.args.Get("dest").String()) || w.namesComponent(dest) {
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
		if base := path.Base(f.path); f.owner == w.call.file.owner && source.CouldEqual(path.Base(name), base) && !w.namedElsewhere(f) {
			output := w.output(strings.ReplaceAll(dest, hole, base[len(parts[0]):len(base)-len(parts[1])]), f.path)
			output.ID += base
			r.Supposing(model.Atom{Subject: "the task", Relation: "installs", Object: base}, func() { w.install(r, f.path, output) })
		}
	}
}

// namedElsewhere reports whether a more specific task accounts for a template.
func (w writer) namedElsewhere(f file) bool {
	return slices.ContainsFunc(w.writers, func(t *task) bool {
		return t != w.call.task && t.couldUse(f) && !strings.HasPrefix(t.args.Get("src").String(), "{{")
	})
}

// install emits a template with the task's settings for Jinja.
func (w writer) install(r *eval.Run, name string, output template.Output) {
	var delimiters jinja.Delimiters
	for _, entry := range w.call.args.Members() {
		if setting := entry.Key.String(); strings.HasSuffix(setting, "_string") {
			// A delimiter such as "{{" is no template.
			delimiters.Set(setting, entry.Value.String())
		}
	}
	on := func(setting string, fallback bool) bool {
		if w.call.args.Get(setting) == nil {
			return fallback
		}
		return jinja.Filter(r, "bool", w.arg(r, setting), w.call.span).True()
	}
	library := w.libraryFor(dialect{trim: on("trim_blocks", true), strip: on("lstrip_blocks", false), delimiters: delimiters})
	w.render(r, library.File(r, name), name, output)
}

// render emits a template as an output, unless it is nil.
func (v *view) render(r *eval.Run, t *jinja.Template, name string, output template.Output) {
	if t != nil {
		output.Template, output.Text = name, t.Render(r, v.scope)
		r.Emit(output)
	}
	for _, read := range r.Reads() {
		v.progress.rendered.add(read)
	}
}
