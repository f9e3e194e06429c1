package clusterapi

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/paths"
	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// This file holds an object to its CRD, as the management cluster does.

const product = "Cluster API"

// checker collects what Cluster API makes of an object.
type checker struct {
	distribution.Remarks
	*setup
	// root is nil if the API version is not known.
	root *field
	// spec is the object's, without the keys that are pruned.
	spec *yaml.Node
}

func (s *setup) check() *checker {
	version := path.Base(s.apiVersion)
	c := &checker{setup: s, root: schemas()[version], spec: s.spec(), Remarks: distribution.Remarks{By: product}}
	if c.root != nil {
		c.By += " " + version
		c.checkWrappers()
		if entry, found := s.object.Get(s.wrappers()...).Entry(specPath(s.kind)[len(s.wrappers())]); found {
			c.spec = c.value(entry.Key, entry.Value, c.root)
		}
	}
	c.By = product
	c.checkRequirements()
	return c
}

// wrappers leads to the map that holds the spec.
func (s *setup) wrappers() []string {
	keys := specPath(s.kind)
	return keys[:len(keys)-1]
}

// placeOf names a place of the spec as messages do.
func (c *checker) placeOf(path string) string {
	return cmp.Or(strings.ReplaceAll(path, "."+itemStep, "[]"), strings.Join(specPath(c.kind), "."))
}

// checkWrappers remarks on the keys above the spec that are meant to be in it, or to lead to it.
func (c *checker) checkWrappers() {
	keys := specPath(c.kind)
	for depth := 1; depth < len(keys); depth++ {
		place, holder := strings.Join(keys[:depth], "."), c.object.Get(keys[:depth]...)
		for _, entry := range holder.Members() {
			switch key := entry.Key.String(); {
			case key == keys[depth]:
			case c.root.below[key] != nil:
				c.Misplaced(entry.Key, place, distribution.Pruned, c.placeOf(""))
			case holder.Get(keys[depth]) == nil && suggest.Resembles(key, keys[depth]) != "":
				c.Unknown(entry.Key, place, distribution.Pruned, keys[depth])
			case key == "kubeadmConfigSpec" && c.kind == controlTemplateKind:
				c.Misplaced(entry.Key, place, distribution.Pruned, strings.Join(c.wrappers(), "."))
			}
		}
	}
}

// value checks a key's value, or an item of it, and returns what is stored of it.
func (c *checker) value(key source.Text, node *yaml.Node, f *field) *yaml.Node {
	switch {
	case f.kind == anyType, node.Is(yaml.Null), node.Is(yaml.Unknown), node.Tagged, !node.Value.Known():
		return node
	case !fits(node, f.kind):
		c.mistyped(key, node, f)
		return node
	case f.filled && c.whole && !node.Open && node.Value.Len() == 0 && len(node.Items) == 0 && !slices.ContainsFunc(node.Entries, isGiven):
		c.unmet(placeOrValue(key, node), key.String(), "is empty", "Remove it.")
	case f.choices != nil && !slices.Contains(f.choices, node.String()):
		c.unmet(node.Span(), key.String(), "cannot be \""+node.String()+"\"", "Write one of "+strings.Join(f.choices, ", ")+".")
	}
	stored := *node
	stored.Entries, stored.Items = nil, slices.Clone(node.Items)
	for i, item := range node.Items {
		stored.Items[i] = c.value(key, item, f.at(itemStep))
	}
	for _, entry := range node.Entries {
		if inner := f.at(entry.Key.String()); inner == nil {
			c.unknown(entry.Key, node, f)
		} else {
			entry.Value = c.value(entry.Key, entry.Value, inner)
			stored.Entries = append(stored.Entries, entry)
		}
	}
	c.checkMembers(key, node, f)
	return &stored
}

func isGiven(entry yaml.Entry) bool { return !entry.Value.Is(yaml.Null) }

// placeOrValue returns the place of a key, or that of its value if no file has the key.
func placeOrValue(key source.Text, value *yaml.Node) source.Span { return key.Span().Or(value.Span()) }

func fits(node *yaml.Node, kind fieldType) bool {
	switch kind {
	case objectType, mapType:
		return node.Is(yaml.Map)
	case arrayType:
		return node.Is(yaml.List)
	case integerType:
		return node.Is(yaml.Int)
	case booleanType:
		return node.Is(yaml.Bool)
	}
	return node.Is(yaml.String)
}

func (c *checker) mistyped(key source.Text, node *yaml.Node, f *field) {
	expected := map[fieldType]string{
		objectType: "a map", mapType: "a map of names to strings", arrayType: "a list",
		stringType: "a string, in quotes", integerType: "a whole number", booleanType: "true or false",
	}[f.kind]
	if f.unique {
		expected = "a list of items with name and value"
	}
	parent, isItem := strings.CutSuffix(f.path, "."+itemStep)
	if isItem && c.root.at(strings.Split(parent, ".")...).kind == arrayType {
		first, _, _ := node.Raw.Cut("\n")
		c.Add(model.Remark{Kind: "mistypedKeys", Span: first.TrimSpace().Span(), Name: "an item of " + key.String(), Value: expected, Cause: string(distribution.Refused)})
		return
	}
	c.Mistyped(key, expected, distribution.Refused)
	if at := node.Span(); !at.IsZero() && at.File != key.Span().File {
		c.List[len(c.List)-1].Related = []source.Note{{Span: at, Message: "the value"}}
	}
}

// unknown remarks on a key that an object does not have.
func (c *checker) unknown(key source.Text, object *yaml.Node, f *field) {
	place := c.placeOf(f.path)
	meant, sure := suggest.Nearest(key.String(), maps.Keys(f.below))
	homes := c.root.homes(key.String())
	// The nearest place is the likeliest.
	shared := func(home string) int {
		return paths.SharedStart(strings.ReplaceAll(home, ".", "/"), strings.ReplaceAll(f.path, ".", "/"))
	}
	slices.SortStableFunc(homes, func(a, b string) int { return cmp.Compare(shared(b), shared(a)) })
	switch {
	case moved(key.String()) != "" && len(homes) == 0:
		c.Misplaced(key, place, distribution.Pruned, moved(key.String()))
	case len(homes) > 0 && !sure && key.String() != "kind" && key.String() != "apiVersion":
		c.Misplaced(key, place, distribution.Pruned, c.placeOf(homes[0]))
	case object.Get(meant) != nil:
		c.Unknown(key, place, distribution.Pruned, "")
	default:
		c.Unknown(key, place, distribution.Pruned, meant)
	}
}

// checkMembers remarks on a member that is required and missing, and on a repeated name. A patch gives a list whole, but a map in part.
func (c *checker) checkMembers(key source.Text, node *yaml.Node, f *field) {
	if f.kind == objectType && !node.Open && (c.whole || strings.Contains(f.path, itemStep)) {
		for _, name := range slices.Sorted(maps.Keys(f.below)) {
			// The rule kubeadm-extra-args speaks of an argument without a name.
			if value := node.Get(name); f.below[name].required && (value == nil || value.Is(yaml.Null)) && (name != "name" || !strings.HasSuffix(f.path, "xtraArgs.*")) {
				subject, at := key.String(), key.Span()
				if strings.HasSuffix(f.path, itemStep) {
					subject, at = "An item of "+subject, node.Head()
				}
				c.unmet(at, subject, "has no "+name, "Add it.")
			}
		}
	}
	if f.unique {
		for _, name := range repeated(node, "name") {
			c.unmet(name.Span(), key.String(), "has "+name.String()+" twice", "Keep one, and join the values with commas if the flag takes a list.")
		}
	}
}

// repeated returns each value of a key that an earlier item of a list has too.
func repeated(list *yaml.Node, key string) (values []*yaml.Node) {
	seen := map[string]bool{}
	for _, item := range list.Elements() {
		if value := item.Get(key); value.String() != "" && value.Value.Known() {
			if seen[value.String()] {
				values = append(values, value)
			}
			seen[value.String()] = true
		}
	}
	return values
}
