package parity

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// site is a place in a document where a value stands, or could.
type site struct {
	path string
	// value is nil if the document has none here.
	value any
	// put gives a copy of the whole document with another value here, or with none for nil.
	put func(value any) object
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
		for _, s := range mutableSites(document, base.Minor, keep) {
			for _, c := range fieldChanges(s) {
				changed := slices.Clone(documents)
				changed[i] = s.put(c.value)
				text, err := formatDocuments(changed)
				if err != nil {
					return nil, err
				}
				if !seen[text] {
					seen[text] = true
					trials = append(trials, base.withFile(s.path, c.name, file, text))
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

func mutableSites(document object, m catalog.Minor, keep []string) []typedSite {
	root := site{path: fmt.Sprint(document["kind"]), value: document, put: func(value any) object {
		whole, _ := value.(object)
		return whole
	}}
	return slices.DeleteFunc(sitesBelow(root, typeOfDocument(document, m)), func(s typedSite) bool {
		return slices.Contains(keep, s.path)
	})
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
	return site{path: s.path + "." + name, value: fields[name], put: func(value any) object {
		changed := object{}
		maps.Copy(changed, fields)
		changed[name] = value
		if value == nil {
			delete(changed, name)
		}
		return s.put(changed)
	}}
}

func (s site) item(i int) site {
	items, _ := s.value.([]any)
	if len(items) == 0 {
		items = []any{nil}
	}
	return site{path: fmt.Sprintf("%s[%d]", s.path, i), value: items[i], put: func(value any) object {
		changed := slices.Clone(items)
		changed[i] = value
		if value == nil {
			changed = slices.Delete(changed, i, i+1)
		}
		return s.put(changed)
	}}
}

func fieldChanges(s typedSite) []change[any] {
	changes := valueChanges(s)
	if s.value != nil {
		changes = append(changes, change[any]{dropped, nil})
	}
	if items, _ := s.value.([]any); len(items) > 0 {
		changes = append(changes, change[any]{"repeated item", slices.Concat(items, items[:1])})
	}
	return changes
}

func valueChanges(s typedSite) []change[any] {
	switch s.kind {
	case catalog.Bool:
		return []change[any]{{"true", true}, {"false", false}, {wrongType, "true"}}
	case catalog.Int32, catalog.Int64, catalog.Uint32, catalog.Uint64, catalog.Float:
		return []change[any]{{"zero", 0}, {"negative", -2}, {"huge", huge}, {wrongType, "1"}}
	case catalog.Duration:
		return []change[any]{{"zero", "0s"}, {"negative", "-2s"}, {"huge", hugeDuration}, {wrongType, 30}}
	case catalog.Quantity:
		return []change[any]{{"zero", "0"}, {"negative", "-2"}, {"bad value", bogus}}
	case catalog.Object:
		return []change[any]{{"empty", object{}}, {wrongType, bogus}}
	case catalog.Map:
		return []change[any]{{"empty", object{}}, {"bad key", object{bogus: "1"}}, {wrongType, bogus}}
	case catalog.List:
		return []change[any]{{"empty", []any{}}, {wrongType, bogus}}
	default:
		return []change[any]{{"empty", ""}, {"bad value", bogus}, {wrongType, true}}
	}
}
