package fix

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/mention"
	"github.com/kubevet/kubevet/engine/internal/join/effective"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/pipeline"
)

// Survey is what a check shows of all the tree's components, selected or not.
type Survey struct {
	tree pipeline.Tree
	lock sync.Mutex
	// readers holds the command lines that read each configuration document.
	readers map[source.Span][]source.Span
	// takers holds the command lines that take some of their words from each file, or name it.
	takers map[*source.File][]*reader
	// unconfigured holds those that may have a configuration file which the tree does not show.
	unconfigured map[catalog.Component][]*reader
	// units holds the components' units and drop-ins, by path.
	units map[string][]*model.File
	searches
	// launches is nil unless the survey is for a trial.
	launches map[launch]*observed
}

// reader is a command line, with the little of its component that bears on another's fix.
type reader struct {
	*model.Launch
	config source.Span
	doubt  model.Doubt
	// named are the files that its settings name.
	named []*model.File
}

// launch is a launch on one minor, before and after an edit. The variants of a template count as one.
type launch struct {
	model.LaunchID
	minor catalog.Minor
}

type observed struct {
	// values maps each to whether the component would have it anyway.
	values map[effective.Value]bool
	paths  []string
	// lone says that it is a document that nothing names, which an edit may change.
	lone bool
}

// NewSurvey returns a survey that a check of the tree is to fill through [Survey.Observe].
func NewSurvey(tree pipeline.Tree) *Survey {
	return &Survey{
		tree: tree, searches: searches{mentions: mention.NewIndex(tree)},
		units: map[string][]*model.File{}, readers: map[source.Span][]source.Span{},
		takers: map[*source.File][]*reader{}, unconfigured: map[catalog.Component][]*reader{},
	}
}

// Observe is for [pipeline.Options].
func (s *Survey) Observe(c *effective.Component) {
	var values map[effective.Value]bool
	if s.launches != nil {
		values = c.Values()
	}
	r, sources := &reader{Launch: c.Launch, config: configOf(c), doubt: c.Doubt(), named: c.Named}, sourcesOf(c)
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, file := range sources {
		s.takers[file] = append(s.takers[file], r)
	}
	for _, file := range c.Launch.Files {
		if known := s.units[file.Path]; file.Format == model.Unit && (known == nil || known[len(known)-1] != file) {
			s.units[file.Path] = append(known, file)
		}
	}
	if c.Launch.Launcher != model.ByKubeadm && c.ConfigFile == nil && (c.Launch.Extent != model.Whole || c.Root.Get(effective.Flags, "config") != nil) {
		s.unconfigured[c.Name] = append(s.unconfigured[c.Name], r)
	}
	if config := r.config; !config.IsZero() {
		// Two are enough to tell that it is shared.
		if readers := s.readers[config]; len(readers) < 2 && !slices.Contains(readers, c.Launch.Anchor) {
			s.readers[config] = append(readers, c.Launch.Anchor)
		}
	}
	if s.launches == nil {
		return
	}
	key := launch{c.ID, c.Minor}
	if s.launches[key] == nil {
		s.launches[key] = &observed{values: values, lone: c.Launch.Launcher == model.Unlaunched && len(c.Launch.Config) > 0}
	}
	o := s.launches[key]
	for value, isDefault := range values {
		wasDefault, seen := o.values[value]
		o.values[value] = isDefault && (wasDefault || !seen)
	}
	for _, path := range pathsOf(c) {
		if !slices.Contains(o.paths, path) {
			o.paths = append(o.paths, path)
		}
	}
}

// sourcesOf lists the files that a command line, and the files that it names, are written in.
func sourcesOf(c *effective.Component) []*source.File {
	var files []*source.File
	add := func(span source.Span) bool {
		if !slices.Contains(files, span.File) {
			files = append(files, span.File)
		}
		return true
	}
	for _, arg := range c.Launch.Args {
		arg.Sources(add)
	}
	for _, file := range c.Named {
		file.Text.Sources(add)
	}
	return files
}

// pathsOf lists the files that a component is joined from. One that is reached through a link has two paths.
func pathsOf(c *effective.Component) []string {
	var paths []string
	for _, file := range c.Files {
		paths = append(paths, file.Path)
		if target := file.Text.Slice(0, min(1, file.Text.Len())).Span().File; target != nil && target.Path != file.Path {
			paths = append(paths, target.Path)
		}
	}
	return paths
}

// configOf returns the place that stands for a component's configuration document.
func configOf(c *effective.Component) source.Span {
	if c.ConfigFile == nil {
		return source.Span{}
	}
	return c.Section(effective.Config).Key.Span()
}

// shares reports whether another component reads this one's configuration.
func (s *Survey) shares(c *effective.Component) bool {
	return slices.ContainsFunc(s.readers[configOf(c)], func(anchor source.Span) bool { return anchor != c.Launch.Anchor })
}

// holds reports whether a file is the tree's, and not one that was given apart from it.
func (s *Survey) holds(file *source.File) bool {
	own, err := s.tree.Read(file.Path)
	return err == nil && own == file
}

// differences lists the values that components have lost or gained since an earlier survey, in a fixed order.
func (s *Survey) differences(earlier *Survey) []difference {
	found := append(earlier.lackedBy(s, false), s.lackedBy(earlier, true)...)
	slices.SortStableFunc(found, func(a, b difference) int {
		return cmp.Or(
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.Component, b.Component), cmp.Compare(a.minor, b.minor),
			cmp.Compare(a.name, b.name), a.Compare(b.LaunchID),
		)
	})
	return found
}

func (s *Survey) lackedBy(other *Survey, gained bool) []difference {
	var found []difference
	for key, here := range s.launches {
		there := cmp.Or(other.launches[key], &observed{})
		if here.lone && there.values == nil {
			continue
		}
		for value, isDefault := range here.values {
			if _, has := there.values[value]; !has && !isDefault {
				found = append(found, difference{key, value.Name, gained})
			}
		}
	}
	return found
}
