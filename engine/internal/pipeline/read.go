package pipeline

import (
	"errors"
	"path/filepath"
	"sync/atomic"

	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/all"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/model/step"
	"github.com/kubevet/kubevet/engine/internal/render/kustomize"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// counter reports a stage's progress.
type counter struct {
	report func(stage string, done, total int)
	stage  string
	total  int
	done   atomic.Int64
}

func (c *counter) step() {
	if c.report != nil {
		c.report(c.stage, int(c.done.Add(1)), c.total)
	}
}

// scan is the files whose content suggests that they are about a component.
type scan struct {
	relevant []string
	// code lists the source files apart, as no project of templates has a use for them.
	code []string
	// deploying are the files that may tell Flux or Argo CD to build a folder.
	deploying []string
}

// sniff scans the tree, and notes the files that may edit others.
func (r *run) sniff(total *partial) (found scan) {
	paths := r.options.Tree.Paths()
	progress := counter{report: r.options.Progress, stage: "scanning files", total: len(paths)}
	type verdict struct {
		relevant, code, edits, deploys bool
		err                            error
	}
	verdicts := parallel.Map(paths, func(path string) verdict {
		defer progress.step()
		if r.ctx.Err() != nil {
			return verdict{}
		}
		if r.options.Hint != nil && r.place(path) != all.FrontEnds().PlaceOf(path) {
			return verdict{relevant: true}
		}
		var v verdict
		if all.FrontEnds().IsCode(r.original(path)) {
			// One that cannot be read is far more likely to be about something else.
			v.code, _ = r.options.Tree.Sniff(path, func(_ string, block []byte) bool {
				return r.place(path).Install != "" || all.FrontEnds().RelevantCode(block)
			})
		}
		unrelated := signs.IsSourceOrProse(r.original(path))
		if unrelated && !step.MayHoldCommands(path) {
			return v
		}
		v.relevant, v.err = r.options.Tree.Sniff(path, func(_ string, block []byte) bool {
			v.edits = v.edits || mayEdit(block)
			v.deploys = v.deploys || signs.NamesDocuments(filepath.Ext(path)) && kustomize.MayDeploy(block)
			return !unrelated && all.FrontEnds().Relevant(r.original(path), block)
		})
		if unrelated {
			v.err = nil
		}
		return v
	})
	var editors []string
	for i, path := range paths {
		if verdicts[i].edits {
			editors = append(editors, path)
		}
		if verdicts[i].deploys {
			found.deploying = append(found.deploying, path)
		}
		if err := verdicts[i].err; err != nil && r.selected(path) {
			total.report(judge.Unread(r.unread(path, err)))
		} else if verdicts[i].relevant {
			found.relevant = append(found.relevant, path)
		} else if verdicts[i].code {
			found.code = append(found.code, path)
		}
	}
	r.edits = newEdits(r.options.Tree, editors)
	return found
}

// original returns the path of the file that a backup is of, if the user has named the backup, and any other path as it is.
func (r *run) original(path string) string {
	if original, isBackup := signs.BackupOf(path); isBackup && r.options.Named != nil && r.options.Named(path) {
		return original
	}
	return path
}

func (r *run) place(path string) model.Place {
	if r.options.Hint == nil {
		return all.FrontEnds().PlaceOf(path)
	}
	return r.options.Hint(all.FrontEnds().PlaceOf(path))
}

// read hands plain files to the front ends, and returns what they hold together and one by one.
func (r *run) read(paths []string, total *partial) (set model.Set, byPath map[string]model.Set) {
	progress := counter{report: r.options.Progress, stage: "reading files", total: len(paths)}
	type reading struct {
		set   model.Set
		panic *partial
	}
	byPath = make(map[string]model.Set, len(paths))
	for i, part := range parallel.Map(paths, func(path string) (part reading) {
		defer progress.step()
		var failure partial
		defer func() {
			if failure.panicked {
				part.panic = &failure
			}
		}()
		defer failure.recoverAt(path)
		if r.ctx.Err() == nil {
			part.set = r.readPlain(path)
		}
		return part
	}) {
		set.Add(part.set)
		byPath[paths[i]] = part.set
		if part.panic != nil {
			total.add(*part.panic)
		}
	}
	return set, byPath
}

func (r *run) readPlain(path string) model.Set {
	file, err := r.options.Tree.Read(path)
	switch {
	case errors.Is(err, tree.ErrMasked):
		return model.Set{Files: []*model.File{{Place: r.place(path), Format: model.Unit, Masked: true}}}
	case err != nil && all.FrontEnds().IsCode(path):
		return model.Set{}
	case err != nil:
		return model.Set{Files: []*model.File{r.opaque(path, err)}, Broken: []*source.Error{r.unread(path, err)}}
	default:
		place := r.place(path)
		if original := r.original(path); original != path {
			// A backup is installed nowhere.
			place.Name, place.Machine, place.Install = r.place(original).Name, "", ""
		}
		if evaluated := template.Evaluated(path, r.projects...); len(evaluated) > 0 {
			return all.FrontEnds().In(r.edits.all()).Rendered(place, file.Without(evaluated))
		}
		return all.FrontEnds().In(r.edits.all()).Plain(place, file)
	}
}

// load reads a file that did not look relevant, but that a component names.
func (r *run) load(path string) *model.File {
	file, err := r.options.Tree.Read(path)
	switch {
	case errors.Is(err, tree.ErrMasked):
		return &model.File{Place: r.place(path), Masked: true}
	case err != nil:
		return r.opaque(path, err)
	}
	return all.FrontEnds().In(r.edits.all()).Named(r.place(path), file)
}

// opaque stands for a file that was not read. If a component names it, that is reported.
func (r *run) opaque(path string, err error) *model.File {
	return &model.File{Place: r.place(path), Opaque: true, Broken: notRead(path, err, tree.IsFailure(err))}
}

// unread says why a file that may be a component's was not read. It fails the run only if the file
// evidently is one, and lies in the tree: a link that leads elsewhere may be as it should be.
func (r *run) unread(path string, err error) *source.Error {
	if !tree.IsFailure(err) {
		return notRead(path, err, false)
	}
	hinted := r.place(path) != all.FrontEnds().PlaceOf(path)
	evident, failure := r.options.Tree.Sniff(path, all.FrontEnds().Evident)
	return notRead(path, err, hinted || evident || failure != nil && all.FrontEnds().Relevant(path, nil))
}

func notRead(path string, err error, failsRun bool) *source.Error {
	return &source.Error{Span: judge.WholeFile(path), Message: err.Error(), Limit: failsRun, Unevaluated: !failsRun}
}

// readOutput reads the file that a template gives, or the lines that a step adds to one.
func (r *run) readOutput(output template.Output) *rendered {
	place := model.Place{Path: output.Template, Name: output.Name, Machine: output.Machine, Install: output.Install, Component: output.Component, Embedded: output.Embedded}
	frontEnds := all.FrontEnds().In(r.edits.besideTasks())
	if output.Added {
		return newRendered(output, frontEnds.Added(place, output.Text))
	}
	return newRendered(output, frontEnds.Rendered(place, output.Text))
}

// plan adds the launches and plans that the front ends make of the set's files together.
func (s *fileSet) plan(total *partial) {
	if len(s.contents.Files) > 0 {
		defer total.recoverAt(s.contents.Files[0].Path)
	}
	s.contents = all.FrontEnds().Plan(frontend.Site{Set: s.contents, Index: s.index, Claimed: func(file *model.File) bool { return s.readElsewhere[file] }})
}
