package fix

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/change/mention"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/present/suppress"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
)

// searches caches look-ups in the tree that many changes repeat. It is used only after the tree's check has ended.
type searches struct {
	mentions           *mention.Index
	scripts            memo.Map[*source.File, shell.Script]
	steps              memo.Map[*source.File, []source.Span]
	comments           memo.Map[*source.File, *suppress.File]
	pointers           memo.Map[string, []mention.Pointer]
	includes           memo.Map[textQuery, []source.Span]
	uses               memo.Map[*source.File, [2]usedSpans]
	callees            memo.Map[textQuery, []*source.File]
	sortedUnconfigured memo.Map[catalog.Component, []*reader]
}

type textQuery struct {
	scope mention.Scope
	text  string
}

func (s *searches) script(file *source.File) shell.Script {
	return s.scripts.Get(file, func() shell.Script { return shell.Read(file.Text(), nil) })
}

func (s *searches) suppressions(file *source.File) *suppress.File {
	return s.comments.Get(file, func() *suppress.File { return suppress.Read(file) })
}

func (s *searches) pointersInto(path string) []mention.Pointer {
	return s.pointers.Get(path, func() []mention.Pointer { return s.mentions.Pointers(path) })
}

// scriptsWith lists the shell scripts in which a name occurs.
func (s *searches) scriptsWith(scope mention.Scope, name string) []*source.File {
	return s.callees.Get(textQuery{scope, name}, func() []*source.File {
		return slices.DeleteFunc(slices.Clone(s.mentions.Holding(scope, name)), func(file *source.File) bool {
			return !strings.HasPrefix(file.Content, "#!") && !strings.HasSuffix(file.Path, ".sh")
		})
	})
}

// foreignIncludes finds the lines that take in a file of variables, other than those of a component's unit.
func (s *Survey) foreignIncludes(scope mention.Scope, stem string) []source.Span {
	return s.includes.Get(textQuery{scope, stem}, func() []source.Span {
		return slices.DeleteFunc(slices.Clone(s.mentions.Includes(scope, stem)), func(line source.Span) bool {
			return slices.ContainsFunc(s.units[line.File.Path], func(unit *model.File) bool { return unit.Text.Uses(line) })
		})
	})
}

func (s *Survey) unconfiguredInOrder(component catalog.Component) []*reader {
	return s.sortedUnconfigured.Get(component, func() []*reader {
		return slices.SortedStableFunc(slices.Values(s.unconfigured[component]), compareReaders)
	})
}
