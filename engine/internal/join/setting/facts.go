package setting

import (
	"iter"
	"strconv"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/rules/suggest"
)

// Facts collects what is noticed while reading and joining, as lists by kind.
// Rules decide what each fact means. docs/facts.md lists the kinds.
type Facts struct{ *Setting }

// NewFacts returns an empty collection.
func NewFacts() Facts { return Facts{NewObject()} }

// Facts share their commonest values, which nothing changes.
var (
	noText = Setting{Kind: String}
	yes    = Setting{Kind: Bool, Text: "true"}
	no     = Setting{Kind: Bool, Text: "false"}
)

// Fact is one thing noticed. Its methods add keys to it.
type Fact struct{ *Setting }

// Add records a fact about what stands at origin.
func (f Facts) Add(kind string, origin Origin) Fact {
	list := f.Fields[kind]
	if list == nil {
		list = &Setting{Kind: List}
		f.Fields[kind] = list
	}
	fact := NewObject()
	fact.Origin = origin
	list.Items = append(list.Items, fact)
	return Fact{fact}
}

// With adds text, in which holes are shown by name.
func (f Fact) With(key, text string) Fact {
	if text == "" {
		return f.put(key, &noText)
	}
	return f.put(key, &Setting{Kind: String, Text: source.Display(text)})
}

// WithBool adds a boolean.
func (f Fact) WithBool(key string, value bool) Fact {
	if value {
		return f.put(key, &yes)
	}
	return f.put(key, &no)
}

// WithMinor adds a minor as a number.
func (f Fact) WithMinor(key string, minor catalog.Minor) Fact {
	return f.put(key, &Setting{Kind: Int, Text: strconv.Itoa(int(minor))})
}

// WithPatch adds the patch release in which a name comes, if that is not the first of its minor.
func (f Fact) WithPatch(patch int) Fact {
	if patch == 0 {
		return f
	}
	return f.put("patch", &Setting{Kind: Int, Text: strconv.Itoa(patch)})
}

// WithList adds a list of strings.
func (f Fact) WithList(key string, texts []string) Fact {
	list := &Setting{Kind: List}
	for _, text := range texts {
		list.Items = append(list.Items, &Setting{Kind: String, Text: text})
	}
	return f.put(key, list)
}

// Suggesting adds the candidate that a misspelt name is nearest to.
func (f Fact) Suggesting(name string, candidates iter.Seq[string]) Fact {
	best, sure := suggest.Nearest(name, candidates)
	return f.With("suggestion", best).WithBool("sure", sure)
}

// Relating adds a related place, if there is one.
func (f Fact) Relating(span source.Span, message string) Fact {
	if !span.IsZero() {
		f.Related = append(f.Related[:len(f.Related):len(f.Related)], source.Note{Span: span, Message: message})
	}
	return f
}

// Because adds why a name does not exist.
func (f Fact) Because(absence Absence) Fact {
	return f.With("cause", string(absence.Cause)).WithMinor("since", absence.Since).WithBool("exact", absence.Exact)
}

func (f Fact) put(key string, value *Setting) Fact {
	f.Fields[key] = value
	return f
}

// Cause is why a name does not exist on a minor.
type Cause string

// The causes.
const (
	Never   Cause = "unknown"
	Removed Cause = "removed"
	Future  Cause = "future"
)

// Absence describes a name that a minor lacks.
type Absence struct {
	Cause Cause
	// Since is the minor that removed the name, or that will add it.
	Since catalog.Minor
	// Exact is false if the change came in Since or at some time before.
	Exact bool
}

// AbsenceOf explains why a name with this history is not there on a minor.
func AbsenceOf[T any](history catalog.History[T], minor catalog.Minor) Absence {
	absence := Absence{Cause: Never}
	if since, exact, ok := history.Removed(minor); ok {
		absence.Cause, absence.Since, absence.Exact = Removed, since, exact
	} else if len(history) > 0 {
		absence.Cause, absence.Since, absence.Exact = Future, history[0].From, true
	}
	return absence
}
