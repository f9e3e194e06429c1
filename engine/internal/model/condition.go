package model

import (
	"slices"
	"strings"
)

// Condition is what must be so for a branch of a template to be taken: all of its atoms. An empty one always holds.
type Condition []Atom

// Atom is one statement about a template's inputs, such as mode == 'ipvs'.
type Atom struct {
	// Subject is an input, a file, or an expression of the template.
	Subject  string
	Relation Relation
	// Object is empty if the relation has none, as in "is set".
	Object string
}

// Relation is what an atom says of its subject. Each template language adds tests of its own.
type Relation string

// The relations that [Condition.And] can simplify.
const (
	Equal    Relation = "=="
	NotEqual Relation = "!="
	// Changed says only that the subject differs from its default.
	Changed Relation = "is changed"
)

// IsZero reports whether the atom says nothing.
func (a Atom) IsZero() bool { return a.Relation == "" }

// Mentions reports whether an input's name occurs in the subject or the object, which may be expressions.
func (a Atom) Mentions(input string) bool {
	return strings.Contains(a.Subject, input) || strings.Contains(a.Object, input)
}

// supersedes reports whether the atom says more exactly what an earlier one says.
func (a Atom) supersedes(earlier Atom) bool {
	if earlier.Relation == Changed {
		return a != earlier && a.Mentions(earlier.Subject)
	}
	return a.Relation == Equal && earlier.Relation == NotEqual && a.Subject == earlier.Subject
}

func (a Atom) String() string {
	if a.Object == "" {
		return a.Subject + " " + string(a.Relation)
	}
	return a.Subject + " " + string(a.Relation) + " " + a.Object
}

// And joins two conditions, without the atoms that the second repeats or supersedes.
func (c Condition) And(other Condition) Condition {
	joined := slices.Clone(c)
	for _, atom := range other {
		if joined = slices.DeleteFunc(joined, atom.supersedes); !slices.Contains(joined, atom) {
			joined = append(joined, atom)
		}
	}
	return joined
}

// String completes "when ...".
func (c Condition) String() string {
	atoms := make([]string, len(c))
	for i, atom := range c {
		atoms[i] = atom.String()
	}
	return strings.Join(atoms, " and ")
}
