package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// etcdDecoder reads etcd's configuration file. Its Minor is one of etcd.
type etcdDecoder struct {
	decoder
	keys  map[string]catalog.EtcdKey
	flags *setting.Setting
}

// DecodeEtcd returns the settings of etcd's configuration file by the names of their flags, each with its type in the file.
// The reader's minor is one of etcd.
func (r Reader) DecodeEtcd(document model.Document) *setting.Setting {
	d := etcdDecoder{decoder: decoder{Reader: r, kind: model.EtcdConfiguration}, keys: catalog.EtcdKeys(r.Minor), flags: setting.NewObject()}
	d.section(document.Node, "")
	return d.flags
}

func (d *etcdDecoder) section(node *yaml.Node, prefix string) {
	d.flags.Open = d.flags.Open || node.Open || node.Kind == yaml.Unknown
	for _, entry := range node.Entries {
		origin := setting.Origin{Name: prefix + entry.Key.String(), Key: entry.Key, Parent: node}
		d.noteDuplicates(entry, origin)
		path := d.pathOf(origin.Name)
		switch key, exists := d.keys[path]; {
		case !exists || strings.Contains(entry.Key.String(), "."):
			d.unknownKey(entry, prefix, origin)
		case entry.Value.Is(yaml.Null):
		case key.Kind == catalog.Object && (entry.Value.Is(yaml.Map) || entry.Value.Is(yaml.Unknown)):
			d.section(entry.Value, path+".")
		default:
			// A section that is no map may have been meant to hold anything.
			d.flags.Open = d.flags.Open || key.Kind == catalog.Object
			if value := d.keyValue(entry.Value, path, origin); key.Flag != "" {
				d.flags.Put([]string{key.Flag}, value)
			}
		}
	}
}

// pathOf returns the path that etcd takes a written one for, which is in any case.
func (d *etcdDecoder) pathOf(written string) string {
	if _, exists := d.keys[written]; !exists {
		for path := range d.keys {
			if strings.EqualFold(path, written) {
				return path
			}
		}
	}
	return written
}

func (d *etcdDecoder) keyValue(node *yaml.Node, path string, origin setting.Origin) *setting.Setting {
	key := d.keys[path]
	t := &catalog.Type{Kind: key.Kind, Elem: &catalog.Type{Kind: d.keys[path+"[]"].Kind}}
	switch {
	case key.Converts && (node.Is(yaml.Bool) || node.Is(yaml.Int)):
		node = &yaml.Node{Kind: yaml.String, Value: node.Value, Raw: node.Raw}
	case node.Is(yaml.Float):
		node = rewritten(node)
	}
	if t.Kind == catalog.Int64 && catalog.Flags(catalog.Etcd, d.Minor)[key.Flag].Type == "duration" && !node.Is(yaml.Unknown) && !fits(node, t.Kind) {
		origin.Value = node.Raw
		return d.mistyped(node, &catalog.Type{Kind: "nanoseconds"}, place{shown: origin.Name}, origin)
	}
	value := d.value(node, t, place{shown: origin.Name}, origin)
	if value.Kind == setting.String || node.Is(yaml.Unknown) {
		value.Value = node.Value
	}
	return value
}

// unknownKey records a key that etcd passes over, unless it only restates what an earlier release did anyway.
func (d *etcdDecoder) unknownKey(entry yaml.Entry, prefix string, origin setting.Origin) {
	name, history := entry.Key.String(), catalog.EtcdKeyHistory(origin.Name)
	absence := setting.AbsenceOf(history, d.Minor)
	if entry.Value.Is(yaml.Null) || len(history) > 0 && isIdle(entry.Value, history[len(history)-1]) {
		return
	}
	var siblings []string
	otherPath := ""
	for _, path := range slices.Sorted(maps.Keys(d.keys)) {
		if key, ok := strings.CutPrefix(path, prefix); ok && key == strings.ToLower(key) && !strings.ContainsAny(key, ".[") {
			siblings = append(siblings, key)
		}
		if d.keys[path].Flag == name || otherPath == "" && strings.HasSuffix(path, "."+name) {
			otherPath = path
		}
	}
	_, isFlag := catalog.Flags(catalog.Etcd, d.Minor)[name]
	fact := d.fact("unknownFields", origin).With("name", name).With("path", origin.Name).Because(absence).Suggesting(name, slices.Values(siblings)).
		With("otherVersion", "").With("otherKind", "").With("otherPath", otherPath).With("flag", "")
	if isFlag && otherPath == "" {
		fact.With("suggestion", "").WithBool("sure", false)
	}
	if absence.Cause == setting.Removed {
		Successor(fact, history[len(history)-1].Fact.Flag, d.Minor)
	}
}

// isIdle reports whether a value is the default that a key had in an era.
func isIdle(node *yaml.Node, era catalog.Era[catalog.EtcdKey]) bool {
	text := node.String()
	if items := node.Elements(); len(items) == 1 {
		text = items[0].String()
	}
	return source.HasHole(text) || node.Kind != yaml.Map && len(node.Items) <= 1 && (text == "" || text == catalog.Flags(catalog.Etcd, era.To)[era.Fact.Flag].Default)
}

// Successor adds to a fact about a removed flag of etcd the flag or the gate that takes its place on a minor.
func Successor(fact setting.Fact, flag string, minor catalog.Minor) {
	var last catalog.Flag
	if history := catalog.FlagHistory(catalog.Etcd, flag); len(history) > 0 {
		last = history[len(history)-1].Fact
	}
	fact.With("replacement", catalog.Flags(catalog.Etcd, minor)[last.Replacement].Name).With("gate", catalog.Gates(catalog.Etcd, minor)[last.Gate].Name)
}
