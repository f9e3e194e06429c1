package rules

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"sync"
)

// Source is a folder of a user's rules.
type Source struct {
	Name string // the folder, as errors should name it
	FS   fs.FS
}

// Set is the rules of a run. It is safe for concurrent use, and the slices that it gives are shared.
type Set struct {
	rules  []*Rule  // by ID
	routes sync.Map // route to []*Rule
}

type route struct {
	component string
	minor     int
}

// Load finds the rules in builtIn, which may be nil, and in the users' folders. A built-in rule is
// trusted, and its code is not read until it is needed. Users' rules are compiled here, and a mistake
// in one is an error with its file and line.
func Load(builtIn fs.FS, user ...Source) (*Set, error) {
	var all []*Rule
	if builtIn != nil {
		var err error
		if all, err = loadFolder(folder{Source: Source{Name: builtInName, FS: builtIn}, builtIn: true}); err != nil {
			return nil, err
		}
	}
	for _, source := range user {
		rules, err := loadFolder(folder{Source: source})
		if err != nil {
			return nil, err
		}
		all = append(all, rules...)
	}
	slices.SortStableFunc(all, func(a, b *Rule) int { return cmp.Compare(a.ID, b.ID) })
	for i := 1; i < len(all); i++ {
		if first, second := all[i-1], all[i]; first.ID == second.ID {
			return nil, fmt.Errorf("%s: the id %s is taken by %s; rename the file", second.Path, second.ID, first.Path)
		}
	}
	return &Set{rules: all}, nil
}

// All gives every rule, in order of ID.
func (s *Set) All() []*Rule { return s.rules }

// Get gives the rule with an ID, or nil.
func (s *Set) Get(id string) *Rule {
	i, ok := slices.BinarySearchFunc(s.rules, id, func(r *Rule, id string) int { return cmp.Compare(r.ID, id) })
	if !ok {
		return nil
	}
	return s.rules[i]
}

// For gives the rules that apply to a component on a minor, in order of ID. Triggers and profiles are
// left to the caller.
func (s *Set) For(component string, minor int) []*Rule {
	key := route{component, minor}
	if rules, ok := s.routes.Load(key); ok {
		return rules.([]*Rule)
	}
	var rules []*Rule
	for _, rule := range s.rules {
		if rule.appliesTo(component, minor) {
			rules = append(rules, rule)
		}
	}
	s.routes.Store(key, rules)
	return rules
}
