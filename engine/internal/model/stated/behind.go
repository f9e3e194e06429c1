package stated

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Behind returns what the variables stand for in a version that is not known, such as v${MINOR}.0. The values
// are those of its own file, or else of a file that it names, or that lies in its folder or above.
func (x *Index) Behind(version source.Text) model.Evidence {
	start, end := source.FindHole(version.String())
	if x == nil || start < 0 || strings.Trim(version.String()[:start], "v") != "" {
		return model.Evidence{}
	}
	at := version.Slice(start, end).Span()
	if at.IsZero() {
		return model.Evidence{}
	}
	s := x.survey()
	own := s.readings[at.File.Path]
	if own == nil {
		own = read(at.File)
	}
	t := trace{survey: s, file: at.File, own: own, seen: map[string]bool{}}
	t.follow(at.File.Text().Slice(at.Start, at.End))
	if found := inForce(t.found); len(found) > 0 {
		return evidenceOf(found)
	}
	return model.Evidence{}
}

// trace collects the numbers that an expression of one file leads to.
type trace struct {
	*survey
	file  *source.File
	own   *reading
	seen  map[string]bool
	found []reached
}

func (t *trace) add(value source.Text, isDefault bool) {
	c := claim{minor: Minor(value.String()), weight: byUse, binding: overriding}
	if isDefault {
		c.binding = yielding
	}
	t.found = append(t.found, reached{statement: &statement{claim: c, text: value}})
}

func (t *trace) follow(expression source.Text) {
	if number := defaultIn(expression); number.Len() > 0 {
		t.add(number, true)
	}
	for _, variable := range readsOf(expression.String()) {
		if t.seen[variable] {
			continue
		}
		t.seen[variable] = true
		for _, d := range t.definitionsOf(variable) {
			if value := d.value.String(); Minor(value) != 0 || value == "latest" || value == "stable" {
				t.add(d.value, d.isDefault)
			} else {
				t.follow(d.value)
			}
		}
	}
}

func (t *trace) definitionsOf(variable string) (found []*definition) {
	for i := range t.own.definitions {
		if d := &t.own.definitions[i]; handle(d.name) == variable {
			found = append(found, d)
		}
	}
	if len(found) > 0 || saysLittle(variable) {
		return found
	}
	return slices.DeleteFunc(slices.Clone(t.flow.definitions[variableIn{handle: variable}]), func(d *definition) bool {
		other := t.flow.files[d]
		folder := path.Dir(other.path)
		isAbove := folder == "." || strings.HasPrefix(t.file.Path, folder+"/")
		// A file that uses a version itself has it for its own cluster.
		return isSample(other.path) || !strings.Contains(t.file.Content, path.Base(other.path)) && (!isAbove || len(other.uses) > 0)
	})
}
