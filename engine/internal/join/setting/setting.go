// Package setting is the tree of values that a component is given, each with
// the place that gave it. Defaults are not part of it.
package setting

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. An Object has fixed fields, each with a default of its own; a Map
// has keys of the user's choosing, and replaces its default as a whole.
const (
	Unknown Kind = iota
	Bool
	Int
	Float
	String
	List
	Map
	Object
)

// Certainty says how sure it is that what the tree does not set is not set.
type Certainty uint8

// The certainties, from the strongest to the weakest, so that max gives the weaker of two.
const (
	// Certain means that every file that could set it is in the tree.
	Certain Certainty = iota
	// Probable means that a file outside the tree could set it, but probably does not.
	Probable
	// Uncertain means that it is as likely set as not.
	Uncertain
)

// Setting is a value with its origin. Methods that only read accept nil, which
// is an absent setting.
type Setting struct {
	Kind Kind
	// Text is a scalar, or the literal parts and holes of an Unknown.
	Text   string
	Fields map[string]*Setting
	Items  []*Setting
	// Open says that a collection may have more members than it shows.
	Open bool
	// Certainty holds for whatever is absent at any depth below.
	Certainty Certainty
	Origin
	// Overrode holds the values that this one replaced, the latest last.
	Overrode []*Setting
}

// NewObject returns an object without fields.
func NewObject() *Setting { return &Setting{Kind: Object, Fields: map[string]*Setting{}} }

// Scalar returns a value of the kind, or an Unknown if the text has a hole.
func Scalar(kind Kind, text string, origin Origin) *Setting {
	if source.HasHole(text) {
		kind = Unknown
	}
	return &Setting{Kind: kind, Text: text, Origin: origin}
}

// Get follows keys and list indexes.
func (s *Setting) Get(path ...string) *Setting {
	for _, step := range path {
		switch {
		case s == nil:
			return nil
		case s.Kind == List:
			index, err := strconv.Atoi(step)
			if err != nil || index < 0 || index >= len(s.Items) {
				return nil
			}
			s = s.Items[index]
		default:
			s = s.Fields[step]
		}
	}
	return s
}

// Each visits the settings at a dotted pattern, in which * stands for every key
// or index. It visits them in order, with their paths.
func (s *Setting) Each(pattern string, visit func(path []string, found *Setting)) {
	s.each(pattern, nil, visit)
}

func (s *Setting) each(pattern string, path []string, visit func([]string, *Setting)) {
	if s == nil {
		return
	}
	step, rest, _ := strings.Cut(pattern, ".")
	switch step {
	case "":
		visit(path, s)
	case "*":
		for _, key := range s.Keys() {
			s.Fields[key].each(rest, append(slices.Clip(path), key), visit)
		}
		for i, item := range s.Items {
			item.each(rest, append(slices.Clip(path), strconv.Itoa(i)), visit)
		}
	default:
		if field := s.Fields[step]; field != nil {
			field.each(rest, append(slices.Clip(path), step), visit)
		}
	}
}

// Put sets a field at any depth, making the objects on the way, and records what it replaces.
func (s *Setting) Put(path []string, value *Setting) {
	for _, key := range path[:len(path)-1] {
		if child := s.Fields[key]; child == nil || child.Fields == nil {
			s.Fields[key] = NewObject()
			s.Fields[key].Open = child != nil || s.Open
		}
		s = s.Fields[key]
	}
	key := path[len(path)-1]
	s.Fields[key] = value.Replacing(s.Fields[key])
}

// Replacing records that s takes the place of old, which may be nil, and returns s.
func (s *Setting) Replacing(old *Setting) *Setting {
	if old != nil {
		s.Overrode, old.Overrode = old.Overrode, nil
		s.Overrode = append(s.Overrode, old)
	}
	return s
}

// Merge lays a later value over s and returns the result: maps and objects
// merge at every depth, and anything else is replaced.
func (s *Setting) Merge(later *Setting) *Setting {
	if s == nil || s.Fields == nil || later.Fields == nil {
		return later.Replacing(s)
	}
	for key, value := range later.Fields {
		s.Fields[key] = s.Fields[key].Merge(value)
	}
	s.Open = s.Open || later.Open
	if later.Written() {
		s.Origin = later.Origin
	}
	return s
}

func (s *Setting) String() string {
	if s == nil {
		return ""
	}
	return s.Text
}

// Members returns the fields of a map or object.
func (s *Setting) Members() map[string]*Setting {
	if s == nil {
		return nil
	}
	return s.Fields
}

// Keys lists the fields in order.
func (s *Setting) Keys() []string { return slices.Sorted(maps.Keys(s.Members())) }

// Elements returns the items of a list.
func (s *Setting) Elements() []*Setting {
	if s == nil {
		return nil
	}
	return s.Items
}

// Known reports whether the value is there and has no unknown part.
func (s *Setting) Known() bool {
	if s == nil || s.Kind == Unknown || s.Open {
		return false
	}
	for _, field := range s.Fields {
		if !field.Known() {
			return false
		}
	}
	return !slices.ContainsFunc(s.Items, func(item *Setting) bool { return !item.Known() })
}

// AnyWritten reports whether a file holds the setting or a part of it.
func (s *Setting) AnyWritten() bool {
	if s == nil {
		return false
	}
	if s.Written() || slices.ContainsFunc(s.Items, (*Setting).AnyWritten) {
		return true
	}
	for _, field := range s.Fields {
		if field.AnyWritten() {
			return true
		}
	}
	return false
}

// Equal reports whether two settings hold the same value, however it is spelt.
func (s *Setting) Equal(other *Setting) bool {
	if s.Text != other.Text {
		a, errA := time.ParseDuration(s.Text)
		b, errB := time.ParseDuration(other.Text)
		return errA == nil && errB == nil && a == b
	}
	return maps.EqualFunc(s.Fields, other.Fields, (*Setting).Equal) && slices.EqualFunc(s.Items, other.Items, (*Setting).Equal)
}
