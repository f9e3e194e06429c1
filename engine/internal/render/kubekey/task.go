package kubekey

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/gotemplate"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// task is one that renders a template.
type task struct {
	// folder holds its role's templates.
	folder    string
	src, dest source.Text
	// when has its conditions, and those of the blocks around it.
	when []source.Text
}

func tasksIn(list *yaml.Node, folder string, outer []source.Text) (tasks []task) {
	for _, item := range list.Elements() {
		when := slices.Clip(outer)
		for _, condition := range append(slices.Clip(item.Get("when").Elements()), item.Get("when")) {
			if condition.Is(yaml.String) {
				when = append(when, condition.Value)
			}
		}
		if src := item.Get("template", "src"); src != nil {
			tasks = append(tasks, task{folder, src.Text(), item.Get("template", "dest").Text(), when})
		}
		tasks = append(tasks, tasksIn(item.Get("block"), folder, when)...)
	}
	return tasks
}

func (p *project) jobs(language *eval.Language, config *yaml.Node, target catalog.Minor) (jobs []eval.Job) {
	add := func(at source.Span, do func(*session)) {
		jobs = append(jobs, eval.Job{Span: at, Language: language, Do: func(r *eval.Run) { do(p.newSession(r, config, target)) }})
	}
	named := map[string]bool{}
	for _, name := range p.byFolder["tasks"] {
		list, _ := p.document(name)
		for _, t := range tasksIn(list, name[:strings.LastIndex(name, "/tasks/")]+"/templates/", nil) {
			renders := false
			for _, candidate := range p.templates {
				if inner, found := strings.CutPrefix(candidate, t.folder); found && strings.Contains(t.src.String(), inner) {
					named[candidate], renders = true, true
				}
			}
			if renders {
				add(t.src.Span(), func(s *session) { s.run(t, t.when) })
			}
		}
	}
	for _, name := range p.templates {
		if !named[name] {
			add(p.wholes.Get(name, func() source.Span { return template.Whole(name) }), func(s *session) { s.emit(name, name, p.tree.Signs().PlaceOf(name).Name) })
		}
	}
	return jobs
}

// run renders a task's template if the rest of its conditions hold.
func (s *session) run(t task, when []source.Text) {
	if len(when) > 0 {
		at := when[0].Span()
		s.Branch(eval.Fork{At: at, Then: at, Likely: true}, s.engine.Condition(s.Run, when[0], s.dot), func(holds bool) {
			if holds {
				s.run(t, when[1:])
			}
		})
		return
	}
	s.ReadAt(t.src.Span())
	name := t.folder + strings.TrimSpace(s.engine.Expand(s.Run, t.src, s.dot).String())
	if slices.Contains(s.templates, name) {
		installed := path.Base(strings.TrimSpace(s.engine.Expand(s.Run, t.dest, s.dot).String()))
		if source.HasHole(installed) || installed == "." {
			installed = path.Base(name)
		}
		s.emit(fmt.Sprint(name, ":", t.src.Span().Start), name, installed)
	}
}

func (s *session) emit(id, name, installed string) {
	file, fault := s.parsed.Get(s.tree, name, gotemplate.Parse)
	if fault != nil {
		s.Skip(gotemplate.Unreadable("template", fault))
		return
	}
	s.Emit(template.Output{ID: id, Template: name, Name: installed, Text: s.engine.Render(s.Run, file.Template, file, s.dot)})
}
