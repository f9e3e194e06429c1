package pod

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
	"github.com/kubevet/kubevet/rules/suggest"
)

// The causes of the faults in a pod's shape. The kubelet drops a key that it
// does not know, and then judges what is left; kubectl refuses the key itself.
const (
	missingKey  = "missing-key"
	mistypedKey = "mistyped-key"
	joinedLines = "joined-lines"
	noCommand   = "no-command"
	noProgram   = "no-program"
	// ignoredKey is a misspelt or misplaced key that the pod can do without.
	ignoredKey = "ignored-key"
	// lostKey is one that it cannot do without.
	lostKey = "lost-key"
	// refusedKey is one that never reaches a kubelet.
	refusedKey = "refused-key"
)

// structuralKeys are those by which a component is started and given its files.
var structuralKeys = []string{"metadata", "spec", "template", "containers", "command", "args", "image", "name", "volumes", "volumeMounts", "mountPath", "hostPath"}

var kindNouns = map[yaml.Kind]string{
	yaml.Map: "a map", yaml.List: "a list", yaml.Bool: "a boolean", yaml.Int: "a number", yaml.Float: "a number", yaml.String: "a string",
}

// A strayKey is a key that its object does not have, and that is meant to be one of a pod's.
type strayKey struct {
	yaml.Entry
	meant string
	// home is the object that has the key, if that is another.
	home *podObject
	// holder is the map that it stands in.
	holder *yaml.Node
}

// An absentKey is a required key that an object lacks.
type absentKey struct {
	name   string
	object *podObject
	at     source.Span
}

// shapeCheck compares a workload with the objects that make up a pod.
type shapeCheck struct {
	faults []model.Remark
	strays []strayKey
	absent []absentKey
}

// shapeFaults remarks on the keys of a workload that are misspelt, misplaced, missing or of the wrong type.
func (p *pod) shapeFaults(root *yaml.Node, specPath []string) []model.Remark {
	var c shapeCheck
	c.object(root, workloadObject(specPath, p.static), root.Entries[0].Key.Span())
	for _, stray := range c.strays {
		cause, lacking := ignoredKey, len(c.absent)
		c.absent = slices.DeleteFunc(c.absent, stray.accountsFor)
		switch {
		case !p.static && !slices.Contains(structuralKeys, stray.meant):
			continue
		case !p.static:
			cause = refusedKey
		case len(c.absent) < lacking || stray.holdsCommandLine():
			cause = lostKey
		}
		c.faults = append(c.faults, model.Remark{Kind: "podFaults", Cause: cause, Name: stray.Key.String(), Value: stray.remedy(), Span: stray.Key.Span()})
	}
	for _, key := range c.absent {
		cause := missingKey
		if key.name == "command" {
			cause = noCommand
		}
		if p.whole {
			c.faults = append(c.faults, model.Remark{Kind: "podFaults", Cause: cause, Name: key.name, Value: key.object.noun, Span: key.at})
		}
	}
	return c.faults
}

func (c *shapeCheck) object(node *yaml.Node, object *podObject, at source.Span) {
	for _, entry := range node.Members() {
		if field, known := object.fields[entry.Key.String()]; known {
			c.field(entry, field)
		} else if meant, home := object.meaningOf(entry.Key.String()); meant != "" {
			c.strays = append(c.strays, strayKey{Entry: entry, meant: meant, home: home, holder: node})
		}
	}
	if object == podObjects().container && !slices.ContainsFunc(c.strays, func(s strayKey) bool { return s.meant == "command" }) {
		c.program(node)
	}
	for _, name := range object.required {
		if value := node.Get(name); !node.Open && (value == nil || value.Kind == yaml.Null || value.Kind == yaml.String && value.Value.Len() == 0) {
			c.absent = append(c.absent, absentKey{name: name, object: object, at: at})
		}
	}
}

// program checks that a container of a component's own image has something to run. The image's entry point starts nothing.
func (c *shapeCheck) program(container *yaml.Node) {
	component, _, stock := naming.Image(container.Get("image").Text())
	list := container.Get("command")
	if !stock || !signs.IsKubernetes(component) || container.Open || list != nil && (list.Open || list.Kind != yaml.List && list.Kind != yaml.Null) {
		return
	}
	if len(list.Elements()) == 0 {
		if container.Get("args") == nil {
			c.absent = append(c.absent, absentKey{name: "command", object: podObjects().container, at: container.Get("image").Span()})
		}
		return
	}
	program := list.Items[0].Text()
	name, _, joined := strings.Cut(program.String(), " ")
	misspelt := path.Base(name) != string(component) && suggest.Resembles(path.Base(name), string(component)) != ""
	if program.Known() && (misspelt || strings.HasPrefix(name, "--") || joined && path.Base(name) == string(component)) {
		c.add(noProgram, program, string(component))
	}
}

func (c *shapeCheck) field(entry yaml.Entry, field podField) {
	key, value := entry.Key, entry.Value
	switch {
	case field.kind == yaml.Unknown || value.Kind == yaml.Null || !value.Value.Known():
	case kindNouns[value.Kind] != kindNouns[field.kind]:
		c.add(mistypedKey, key, kindNouns[field.kind]+", but YAML reads it as "+kindNouns[value.Kind])
	case (key.String() == "name" || key.String() == "image") && strings.Contains(value.String(), " - "):
		c.add(joinedLines, key, "")
	case field.object == nil:
	case field.kind == yaml.Map:
		c.object(value, field.object, key.Span())
	default:
		for _, item := range value.Items {
			if len(item.Members()) > 0 {
				c.object(item, field.object, item.Entries[0].Key.Span())
			} else if item.Kind != yaml.Map && item.Value.Known() {
				c.add(mistypedKey, key, "a list of maps")
				break
			}
		}
	}
}

func (c *shapeCheck) add(cause string, key source.Text, value string) {
	c.faults = append(c.faults, model.Remark{Kind: "podFaults", Cause: cause, Name: key.String(), Value: value, Span: key.Span()})
}

// meaningOf returns the field that an unknown key is meant to be, and the object that has it, if that is another.
func (o *podObject) meaningOf(key string) (meant string, home *podObject) {
	schema := podObjects()
	for _, other := range []*podObject{schema.container, schema.spec, schema.pod, schema.mount, schema.volume} {
		// Only the structure is known to belong nowhere else.
		if _, has := other.fields[key]; has && (slices.Contains(structuralKeys, key) || o == schema.container || o == schema.spec) {
			return key, other
		}
	}
	return suggest.Resembles(key, slices.Sorted(maps.Keys(o.fields))...), nil
}

// accountsFor reports whether a required key is absent because this one has gone astray.
func (s strayKey) accountsFor(key absentKey) bool {
	return key.name == s.meant || key.name == "spec" && s.meant == "containers"
}

// holdsCommandLine reports whether the component is left without its program, or without any flag.
func (s strayKey) holdsCommandLine() bool {
	hasFlags := func(list *yaml.Node) bool { return list != nil && strings.Contains(list.Raw.String(), "--") }
	switch s.meant {
	case "command":
		return s.holder.Get("command") == nil && signs.ShowsLaunch("command: "+skim.FirstLine(s.Value.Raw.String()))
	case "args":
		return hasFlags(s.Value) && !hasFlags(s.holder.Get("command")) && !hasFlags(s.holder.Get("args"))
	}
	return false
}

func (s strayKey) remedy() string {
	if s.home != nil {
		return "It belongs in " + s.home.noun + "; mend the indentation."
	}
	return "Did you mean " + s.meant + "?"
}

// hasLostSource reports whether a volume is an empty folder because the key of its source is misspelt or misplaced.
func hasLostSource(volume *yaml.Node) bool {
	object := podObjects().volume
	lost := false
	for _, entry := range volume.Members() {
		if _, known := object.fields[entry.Key.String()]; !known {
			meant, _ := object.meaningOf(entry.Key.String())
			lost = lost || meant == "hostPath" || entry.Key.String() == "path"
		} else if entry.Value.Is(yaml.Map) {
			return false
		}
	}
	return lost && !volume.Open
}
