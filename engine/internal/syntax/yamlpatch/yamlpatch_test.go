package yamlpatch

import (
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// parse reads a flow document, in which the word HOLE is unknown and "..." opens a map or list.
func parse(t *testing.T, text string) *yaml.Node {
	t.Helper()
	if text == "" {
		return nil
	}
	node, err := yaml.ParseDocument(source.NewFile("patch.yaml", []byte(text)).Text())
	if err != nil {
		t.Fatal(err)
	}
	return withHoles(node)
}

func withHoles(node *yaml.Node) *yaml.Node {
	if node.String() == "HOLE" {
		return yaml.NewUnknown(node.Span())
	}
	if last := len(node.Items) - 1; last >= 0 && node.Items[last].String() == "..." {
		node.Items, node.Open = node.Items[:last], true
	}
	if last := len(node.Entries) - 1; last >= 0 && node.Entries[last].Key.String() == "..." {
		node.Entries, node.Open = node.Entries[:last], true
	}
	for i, item := range node.Items {
		node.Items[i] = withHoles(item)
	}
	for i, entry := range node.Entries {
		node.Entries[i].Value = withHoles(entry.Value)
	}
	return node
}

func show(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	var members []string
	for _, entry := range node.Entries {
		members = append(members, entry.Key.String()+": "+show(entry.Value))
	}
	for _, item := range node.Items {
		members = append(members, show(item))
	}
	if node.Open {
		members = append(members, "...")
	}
	switch node.Kind {
	case yaml.Map:
		return "{" + strings.Join(members, ", ") + "}"
	case yaml.List:
		return "[" + strings.Join(members, ", ") + "]"
	case yaml.Null:
		return "null"
	case yaml.Unknown:
		return "HOLE"
	}
	return node.String()
}

type example struct{ name, target, patch, want, failure string }

func check(t *testing.T, apply func(target, patch *yaml.Node) (*yaml.Node, *Failure), examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			target := parse(t, e.target)
			got, failure := apply(target, parse(t, e.patch))
			reason := ""
			if failure != nil {
				if reason = failure.Reason(); failure.At.IsZero() {
					t.Error("the failure has no place")
				}
			}
			if show(got) != e.want || reason != e.failure {
				t.Errorf("got %s and %q, want %s and %q", show(got), reason, e.want, e.failure)
			}
			if show(target) != e.target {
				t.Errorf("the target became %s", show(target))
			}
		})
	}
}

func TestOperations(t *testing.T) {
	check(t, V4.Apply, []example{
		{"append", "{a: [x]}", "[{op: add, path: /a/-, value: z}]", "{a: [x, z]}", ""},
		{"insert", "{a: [x]}", "[{op: add, path: /a/0, value: z}]", "{a: [z, x]}", ""},
		{"insert from the end", "{a: [x]}", "[{op: add, path: /a/-1, value: z}]", "{a: [x, z]}", ""},
		{"insert past the end", "{a: [x]}", "[{op: add, path: /a/2, value: z}]", "{a: [x, z]}", "the target has no /a/2"},
		{"append to no list", "{}", "[{op: add, path: /a/-, value: z}]", "{a: [z, ...]}", "the target has no /a"},
		{"append in an open map", "{...}", "[{op: add, path: /a/-, value: z}]", "{a: [z, ...], ...}", ""},
		{"an unknown target", "", "[{op: replace, path: /a/3/b, value: z}]", "{a: [{b: z, ...}, ...], ...}", ""},
		{"an unknown value", "{a: HOLE}", "[{op: remove, path: /a/b}]", "{a: {...}}", ""},
		{"replace keeps the order", "{a: x, b: x}", "[{op: replace, path: /a, value: z}]", "{a: z, b: x}", ""},
		{"replace adds a key", "{}", "[{op: replace, path: /a~1b, value: z}]", "{a/b: z}", ""},
		{"replace adds no item", "[]", "[{op: replace, path: /0, value: z}]", "[z]", "the target has no /0"},
		{"remove", "{a: [x, z]}", "[{op: remove, path: /a/0}]", "{a: [z]}", ""},
		{"remove nothing", "{}", "[{op: remove, path: /a}]", "{}", "the target has no /a"},
		{"move", "{a: [x], b: []}", "[{op: move, from: /a/0, path: /b/-}]", "{a: [], b: [x]}", ""},
		{"copy", "{a: x}", "[{op: copy, from: /a, path: /b}]", "{a: x, b: x}", ""},
		{"a test that holds", "{a: [x]}", "[{op: test, path: /a, value: [x]}]", "{a: [x]}", ""},
		{"a test that fails", "{a: x}", "[{op: test, path: /a, value: z}]", "{a: x}", "the target has another value at /a"},
		{"no slash", "{}", "[{op: add, path: a, value: z}]", "{}", "the target has no a"},
		{"no path", "{}", "[{op: add, value: z}]", "{}", "the operation has no path"},
		{"another operation", "{a: x}", "[{op: set, path: /a, value: z}]", "{a: z}", `"set" is not add, remove, replace, move, copy or test`},
		{"a map", "{}", "{a: x}", "{}", "a JSON patch must be a list of operations"},
	})
	check(t, V5.Apply, []example{{"replace adds no key", "{}", "[{op: replace, path: /a, value: z}]", "{a: z}", "the target has no /a"}})
}

func TestCopiesStaySmall(t *testing.T) {
	got, _ := V4.Apply(parse(t, "{a: [x]}"), parse(t, "["+strings.Repeat("{op: copy, from: /a, path: /a/-},", 60)+"]"))
	if exceeds(got, 3*maxCopied) {
		t.Error("each copy doubled the list")
	}
}

func TestStrategic(t *testing.T) {
	lists := Lists{"l": "name", "l.m": "name", "set": ""}
	check(t, func(target, patch *yaml.Node) (*yaml.Node, *Failure) { return Strategic(target, patch, lists) }, []example{
		{"maps", "{a: {b: x, c: x}}", "{a: {b: null, d: {e: z, f: null}}}", "{a: {c: x, d: {e: z}}}", ""},
		{"a plain list", "{a: [x]}", "{a: [z]}", "{a: [z]}", ""},
		{"by key", "{l: [{name: a, v: x}, {name: b}]}", "{l: [{name: a, w: z}]}", "{l: [{name: a, v: x, w: z}, {name: b}]}", ""},
		{"a new item is first", "{l: [{name: a}]}", "{l: [{name: b}]}", "{l: [{name: b}, {name: a}]}", ""},
		{"the patch's order", "{l: [{name: a}, {name: b}, {name: c}]}", "{l: [{name: c}, {name: b}]}", "{l: [{name: a}, {name: c}, {name: b}]}", ""},
		{"nested", "{l: [{name: a, m: [{name: b}]}]}", "{l: [{name: a, m: [{name: b, $patch: delete}]}]}", "{l: [{name: a, m: []}]}", ""},
		{"replace a list", "{l: [{name: a}]}", "{l: [{$patch: replace}, {name: b}]}", "{l: [{name: b}]}", ""},
		{"replace a map", "{a: {b: x}}", "{a: {$patch: replace, c: z}}", "{a: {c: z}}", ""},
		{"delete a map", "{a: {b: x}}", "{a: {$patch: delete}}", "{a: {}}", ""},
		{"retain keys", "{a: {b: x, c: x}}", "{a: {$retainKeys: [c]}}", "{a: {c: x}}", ""},
		{"a set", "{set: [a, b]}", "{set: [b, c], $deleteFromPrimitiveList/set: [a]}", "{set: [b, c]}", ""},
		{"an unknown target", "", "{l: [{name: a, v: [x]}]}", "{l: [{name: a, v: [x], ...}, ...], ...}", ""},
		{"no key", "{l: []}", "{l: [{v: x}]}", "{l: [{v: x}]}", "the item has no name, by which its list is merged"},
		{"another directive", "{a: {}}", "{a: {$patch: add}}", "{a: {}}", `$patch is "add", and not replace or delete`},
		{"a list", "{}", "[x]", "{}", "a merge patch must be a map"},
	})
}

func TestObjectLists(t *testing.T) {
	lists := ObjectLists(PodSpecPath("Deployment")...)
	if lists["spec.template.spec.initContainers.volumeMounts"] != "mountPath" || lists["spec.template.metadata.ownerReferences"] != "uid" {
		t.Errorf("got %v", lists)
	}
	if _, merged := lists["spec.template.spec.containers.command"]; merged {
		t.Error("command is merged")
	}
}
