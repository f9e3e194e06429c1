package kustomize

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// generate runs a kustomization's generators.
func (l *layer) generate(k *yaml.Node) {
	for _, args := range items(k, "configMapGenerator") {
		l.generateOne("ConfigMap", args, field(k, "generatorOptions"))
	}
	for _, args := range items(k, "secretGenerator") {
		l.generateOne("Secret", args, field(k, "generatorOptions"))
	}
	l.incomplete = l.incomplete || len(items(k, "helmCharts", "helmChartInflationGenerator")) > 0
	for _, plugin := range l.plugins(items(k, "generators"), func(string) { l.incomplete = true }) {
		if kind, _ := strings.CutSuffix(plugin.Get("kind").String(), "Generator"); isBuiltin(plugin) && (kind == "ConfigMap" || kind == "Secret") {
			l.generateOne(kind, plugin, nil)
		} else {
			l.incomplete = true
		}
	}
}

func (l *layer) generateOne(kind string, args, shared *yaml.Node) {
	options, named := field(args, "options"), cmp.Or(field(args, "metadata"), args)
	name := field(named, "name")
	if name == nil || !l.spend(stepsPerFile) {
		return
	}
	isSet := func(key string) bool { return isTrue(field(options, key)) || isTrue(field(shared, key)) }
	r := resource{origin: l.file, generated: true, hashed: !isSet("disableNameSuffixHash")}
	node := withAt(withAt(yaml.Nest(plainString("v1"), "apiVersion"), plainString(kind), "kind"), name, "metadata", "name")
	node = withAt(node, field(named, "namespace"), "metadata", "namespace")
	for _, key := range []string{"labels", "annotations"} {
		node = withAt(node, overlaid(field(shared, key), field(options, key)), "metadata", key)
	}
	data := l.dataOf(args, kind == "Secret", &r)
	if kind == "Secret" {
		for i, entry := range data.Entries {
			data.Entries[i].Value = encoded(entry.Value.Value)
		}
		node = withAt(node, cmp.Or(field(args, "type"), plainString("Opaque")), "type")
	}
	if kind == "Secret" || len(data.Entries) > 0 || data.Open {
		node = withAt(node, data, "data")
	}
	if isSet("immutable") {
		node = withAt(node, unquoted(source.Plain("true")), "immutable")
	}
	r.size = sizeOf(node)
	if r.set(node); l.spend(r.size) {
		l.absorb(r, name, field(args, "behavior").String())
	}
}

// overlaid returns the members of two maps, with the second's values where both have a key, or nil if they have none.
func overlaid(under, over *yaml.Node) *yaml.Node {
	if len(under.Members())+len(over.Members()) == 0 && (under == nil || !under.Open) && (over == nil || !over.Open) {
		return nil
	}
	return yaml.Merge(under, over)
}

// absorb adds a generated resource, or lets it take the place of one that is there.
func (l *layer) absorb(r resource, name *yaml.Node, behavior string) {
	found, changes := l.everNamed(r.id), behavior == "merge" || behavior == "replace"
	switch {
	case len(found) == 0 && changes && !l.incomplete:
		l.refuse(name.Span(), r.bears, "it has no %s to %s", r.id, behavior)
		fallthrough
	case len(found) == 0:
		l.add(name, []resource{r})
		return
	case !changes:
		l.refuse(name.Span(), r.bears || l.anyBears(found), "it already has %s. Set behavior to merge or replace", r.id)
	}
	old := &l.resources[found[0]]
	node := withAt(r.node, old.node.Get("metadata", "name"), "metadata", "name")
	node = withAt(node, old.node.Get("metadata", "namespace"), "metadata", "namespace")
	for _, key := range []string{"labels", "annotations"} {
		node = withAt(node, overlaid(old.node.Get("metadata", key), node.Get("metadata", key)), "metadata", key)
	}
	if behavior == "merge" {
		for _, key := range []string{"data", "binaryData"} {
			node = withAt(node, overlaid(old.node.Get(key), node.Get(key)), key)
		}
	}
	old.set(node)
	old.generated, old.altered, old.hashed = true, true, old.hashed && r.hashed
	old.bears, old.size = old.bears || r.bears, old.size+r.size
}

// dataOf returns the keys of a generator, and notes in the resource whether any is about a component.
func (l *layer) dataOf(args *yaml.Node, isSecret bool, r *resource) *yaml.Node {
	data := &yaml.Node{Kind: yaml.Map}
	add := func(key, value source.Text) {
		data.Entries = append(data.Entries, yaml.Entry{Key: key, Value: yaml.NewString(value)})
	}
	envs := items(args, "envs")
	if env := field(args, "env"); env != nil {
		envs = append(envs, env)
	}
	for _, env := range envs {
		text, _ := l.input(env.Text(), false)
		for _, line := range text.Split("\n") {
			start := line.Len() - len(strings.TrimLeftFunc(line.String(), unicode.IsSpace))
			line = line.Slice(start, max(start, len(strings.TrimSuffix(line.String(), "\r"))))
			if key, value, _ := line.Cut("="); !key.Known() {
				data.Open = true
			} else if key.Len() > 0 && key.String()[0] != '#' {
				add(key, value)
			}
		}
	}
	for _, literal := range items(args, "literals") {
		key, value, _ := literal.Text().Cut("=")
		if s := value.String(); len(s) > 1 && s[0] == s[len(s)-1] && (s[0] == '"' || s[0] == '\'') {
			value = value.Slice(1, len(s)-1)
		}
		r.bears = r.bears || strings.Contains(value.String(), "\n") && l.tree.Bears(l.file)
		add(key, value)
	}
	for _, item := range items(args, "files") {
		key, written, hasKey := item.Text().Cut("=")
		if !hasKey {
			key, written = key.From(strings.LastIndexByte(key.String(), '/')+1), key
		}
		// A Secret's files are mostly kept out of a repository.
		text, name := l.input(written, !isSecret)
		if l.tree.Bears(name) {
			r.bears, l.trace.consumed = true, append(l.trace.consumed, name)
		}
		add(key, text)
	}
	slices.SortStableFunc(data.Entries, func(a, b yaml.Entry) int { return cmp.Compare(a.Key.String(), b.Key.String()) })
	return data
}

// input returns the text of a generator's file, which is a hole if it is not in view.
func (l *layer) input(written source.Text, required bool) (source.Text, string) {
	name := path.Join(l.folder, written.String())
	file, err := l.tree.Read(name)
	if err != nil || source.IsSealed(file.Content) {
		if required && !l.has(name) {
			l.missing(yaml.NewString(written), name)
		}
		return source.Hole("content", written.Span()), ""
	}
	l.trace.steering = append(l.trace.steering, name)
	return file.Text(), name
}

// encoded returns a text in base64, in lines as kustomize writes them.
func encoded(text source.Text) *yaml.Node {
	const width = 70
	value := base64.StdEncoding.EncodeToString([]byte(text.String()))
	if len(value) < width {
		return yaml.NewString(source.Encoded(value, text.Span(), text))
	}
	var lines strings.Builder
	for line := range slices.Chunk([]byte(value), width) {
		lines.WriteString(string(line) + "\n")
	}
	return yaml.NewString(source.Encoded(lines.String(), text.Span(), text))
}

// hashOf returns what a generated resource gets at the end of its name.
func hashOf(node *yaml.Node) string {
	// The name is left empty, as kustomize looks for it under a key that no object has.
	content := map[string]json.RawMessage{"kind": marshalled(node.Get("kind").String()), "name": marshalled(""), "data": marshalled("")}
	if node.Get("kind").String() == "Secret" {
		content["type"] = marshalled(node.Get("type").String())
	}
	for _, key := range []string{"data", "binaryData", "stringData"} {
		if node.Get(key).Is(yaml.Map) {
			values := map[string]string{}
			for _, entry := range node.Get(key).Entries {
				values[entry.Key.String()] = entry.Value.String()
			}
			content[key] = marshalled(values)
		}
	}
	sum := sha256.Sum256(marshalled(content))
	return strings.NewReplacer("0", "g", "1", "h", "3", "k", "a", "m", "e", "t").Replace(hex.EncodeToString(sum[:5]))
}

func marshalled[T string | map[string]string | map[string]json.RawMessage](value T) json.RawMessage {
	data, _ := json.Marshal(value) // any string can be written
	return data
}
