package parity

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// site is a place in a document where a value stands, or could.
type site struct {
	// setting spells the whole path, and key is its last key.
	setting, key string
	path         []any
	// value is nil if the document has none here.
	value any
	// made is the number of absent objects and lists that lead here.
	made int
}

// fieldTrials mutates every field of every document in one of base's files.
func fieldTrials(base Trial, file string, keep []string) ([]Trial, error) {
	documents, err := parseDocuments(base.Files[file])
	if err != nil {
		return nil, err
	}
	var trials []Trial
	seen := map[string]bool{base.Files[file]: true}
	for i, document := range documents {
		kind, _ := document["kind"].(string)
		root := site{setting: cmp.Or(kind, file), path: []any{i}, value: document}
		for _, s := range sitesBelow(root, typeOfDocument(document, base.Release)) {
			if slices.Contains(keep, s.setting) {
				continue
			}
			for _, m := range fieldMutations(s) {
				trial, err := base.with(s.setting, m.name, change{name: s.key, file: file, path: s.path, value: m.value, made: s.made})
				if err != nil {
					return nil, err
				}
				if text := trial.Files[file]; !seen[text] {
					seen[text] = true
					trials = append(trials, trial)
				}
			}
		}
	}
	return trials, nil
}

type typedSite struct {
	site
	kind catalog.TypeKind
}

func sitesBelow(s site, t *catalog.Type) []typedSite {
	var sites []typedSite
	add := func(child site, t *catalog.Type) {
		if t.Kind == catalog.Any && child.value != nil {
			t = typeOfValue(child.value)
		}
		sites = append(append(sites, typedSite{child, t.Kind}), sitesBelow(child, t)...)
	}
	switch t.Kind {
	case catalog.Object:
		for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
			// Object metadata is shared by many kinds, and means nothing to a component.
			if name != "metadata" {
				add(s.field(name), t.Fields[name])
			}
		}
	case catalog.Map:
		fields, _ := s.value.(object)
		names := append(slices.Sorted(maps.Keys(fields)), "example")
		add(s.field(names[0]), t.Elem)
	case catalog.List:
		add(s.item(0), t.Elem)
		// Later items are there to show other shapes, so only what they hold is mutated.
		items, _ := s.value.([]any)
		for i := 1; i < len(items); i++ {
			if _, ok := items[i].(object); ok {
				later := sitesBelow(s.item(i), t.Elem)
				sites = append(sites, slices.DeleteFunc(later, func(s typedSite) bool { return s.value == nil })...)
			}
		}
	}
	return sites
}

func (s site) field(name string) site {
	fields, _ := s.value.(object)
	return site{setting: s.setting + "." + name, key: name, path: append(slices.Clip(s.path), name), value: fields[name], made: s.madeBelow()}
}

func (s site) madeBelow() int {
	if s.value != nil {
		return 0
	}
	return s.made + 1
}

func (s site) item(i int) site {
	item := site{setting: fmt.Sprintf("%s[%d]", s.setting, i), key: s.key, path: append(slices.Clip(s.path), i), made: s.madeBelow()}
	if items, _ := s.value.([]any); len(items) > 0 {
		item.value = items[i]
	}
	return item
}

func fieldMutations(s typedSite) []mutation[any] {
	mutations := valueMutations(s)
	if s.value != nil {
		mutations = append(mutations, mutation[any]{dropped, nil})
	}
	if items, _ := s.value.([]any); len(items) > 0 {
		mutations = append(mutations, mutation[any]{"repeated item", slices.Concat(items, items[:1])})
	}
	return mutations
}

func valueMutations(s typedSite) []mutation[any] {
	switch s.kind {
	case catalog.Bool:
		return []mutation[any]{{"true", true}, {"false", false}, {wrongType, "true"}}
	case catalog.Int32, catalog.Int64, catalog.Uint32, catalog.Uint64, catalog.Float:
		return []mutation[any]{{"zero", 0}, {"negative", -2}, {"huge", huge}, {wrongType, "1"}}
	case catalog.Duration:
		return []mutation[any]{{"zero", "0s"}, {"negative", "-2s"}, {"huge", hugeDuration}, {wrongType, 30}}
	case catalog.Quantity:
		return []mutation[any]{{"zero", "0"}, {"negative", "-2"}, {badValue, bogus}}
	case catalog.Object:
		return []mutation[any]{{"empty", object{}}, {wrongType, bogus}}
	case catalog.Map:
		return []mutation[any]{{"empty", object{}}, {"bad key", object{bogus: "1"}}, {wrongType, bogus}}
	case catalog.List:
		return []mutation[any]{{"empty", []any{}}, {wrongType, bogus}}
	default:
		return []mutation[any]{{"empty", ""}, {badValue, bogus}, {wrongType, true}}
	}
}
