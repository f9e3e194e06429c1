package distribution

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// Outcome is what a program does with a setting that it does not take.
type Outcome string

// The outcomes. Only the first is an error.
const (
	Refused      Outcome = "refused"
	MaybeRefused Outcome = "maybe-refused"
	Dropped      Outcome = "dropped"
	MaybeDropped Outcome = "maybe-dropped"
	// Pruned is what the API server does with a key that a CRD lacks.
	Pruned Outcome = "pruned"
)

// Doubted returns the outcome for a fact that is not confirmed.
func (o Outcome) Doubted() Outcome {
	if o == Refused || o == MaybeRefused {
		return MaybeRefused
	}
	return MaybeDropped
}

// Remarks collects what is amiss in a distribution's own schema. In each method, a place is the path of the map that holds a key.
type Remarks struct {
	// By is the program that reads the settings, as messages name it.
	By   string
	List []model.Remark
}

// Add makes a remark of any kind.
func (r *Remarks) Add(remark model.Remark) {
	remark.By = r.By
	r.List = append(r.List, remark)
}

func (r *Remarks) onKey(kind string, key source.Text, value string, outcome Outcome, suggestion string) {
	r.Add(model.Remark{Kind: kind, Span: key.Span(), Key: key, Name: key.String(), Value: value, Cause: string(outcome), Suggestion: suggestion})
}

// Denied remarks on a flag or field that the program keeps for itself. It may name a setting to use instead.
func (r *Remarks) Denied(key source.Text, place string, outcome Outcome, instead string) {
	r.onKey("deniedSettings", key, place, outcome, instead)
}

// Unknown remarks on a key that the program does not have. It may name the one that is meant.
func (r *Remarks) Unknown(key source.Text, place string, outcome Outcome, meant string) {
	r.onKey("unknownKeys", key, place, outcome, meant)
}

// Misplaced remarks on a key that belongs into another map.
func (r *Remarks) Misplaced(key source.Text, place string, outcome Outcome, home string) {
	r.onKey("misplacedKeys", key, place, outcome, home)
}

// Mistyped remarks on a key whose value is not what is expected, such as "a map".
func (r *Remarks) Mistyped(key source.Text, expected string, outcome Outcome) {
	r.onKey("mistypedKeys", key, expected, outcome, "")
}

// CheckKeys remarks on each key of a map that is none of the known ones.
func (r *Remarks) CheckKeys(object *yaml.Node, place string, outcome Outcome, known ...string) {
	for _, entry := range object.Members() {
		if key := entry.Key.String(); !slices.Contains(known, key) && entry.Key.Known() {
			meant, _ := suggest.Nearest(key, slices.Values(known))
			if object.Get(meant) != nil {
				meant = ""
			}
			r.Unknown(entry.Key, place, outcome, meant)
		}
	}
}

// Get returns the value of a map's key if that is a map, a list or a string, as is asked for, or may be. Any scalar passes for a string.
// A value of another kind gets a remark, and counts as unknown.
func (r *Remarks) Get(object *yaml.Node, key string, kind yaml.Kind, outcome Outcome) *yaml.Node {
	entry, found := object.Entry(key)
	switch value := entry.Value; {
	case !found && IsOpen(object):
		return yaml.NewUnknown(source.Span{})
	case !found || value.Is(yaml.Null):
		return nil
	case value.Is(kind), value.Is(yaml.Unknown), kind == yaml.String && !value.Is(yaml.Map) && !value.Is(yaml.List):
		return value
	case value.Is(yaml.String) && !value.Value.Known():
		// A tool may put any value in the place of a quoted placeholder.
	default:
		r.Mistyped(entry.Key, map[yaml.Kind]string{yaml.Map: "a map", yaml.List: "a list", yaml.String: "a single value"}[kind], outcome)
	}
	return yaml.NewUnknown(entry.Value.Span())
}
