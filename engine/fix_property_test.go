package engine_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/catalog"
)

const (
	propertyMinor catalog.Minor = 34
	// keptComment stands in many places of the generated files. No fix may lose one.
	keptComment = "# keep"
)

// nodeMaker writes random kubelets, each with flags to keep, to remove and to move, in a random layout.
type nodeMaker struct{ *rand.Rand }

func pick[T any](m nodeMaker, items ...T) T { return items[m.IntN(len(items))] }

// option is a flag and its value. An empty value is left out.
type option struct{ name, value string }

func (m nodeMaker) options() []option {
	options := []option{{"kubeconfig", "/etc/k"}}
	for _, o := range []option{
		{"node-ip", "192.0.2.1"}, {"v", "2"}, {"node-labels", "a=b,c=d"}, {"max-pods", "50"}, {"cluster-dns", "10.0.0.1,10.0.0.2"},
		{"kube-reserved", "cpu=1,memory=1Gi"}, {"sync-frequency", "30s"}, {"cgroup-root", "/kube"}, {"client-ca-file", "/etc/ca.crt"},
		{"authorization-webhook-cache-authorized-ttl", "1m"}, {"protect-kernel-defaults", ""}, {"feature-gates", strings.Join(m.gates("="), ",")},
	} {
		if m.IntN(3) == 0 {
			options = append(options, o)
		}
	}
	for range m.IntN(6) {
		options = append(options, option{pick(m, removedFlags()...), pick(m, "", "x", "/a/b", "true")})
	}
	m.Shuffle(len(options), func(i, j int) { options[i], options[j] = options[j], options[i] })
	return options
}

// removedFlags lists some that went with what they tuned.
func removedFlags() []string {
	return slices.DeleteFunc(slices.Clone(catalog.FlagNames(catalog.Kubelet)), func(name string) bool {
		_, _, removed := catalog.FlagHistory(catalog.Kubelet, name).Removed(propertyMinor)
		family, _, _ := strings.Cut(name, "-")
		return !removed || !slices.Contains([]string{"docker", "cni", "network", "rkt", "log", "logtostderr", "skip"}, family)
	})
}

// gates returns at least one pair. The removed ones have their last defaults.
func (m nodeMaker) gates(separator string) []string {
	gates := []string{"IPv6DualStack" + separator + "true", "TTLAfterFinished" + separator + "true", "EphemeralContainers" + separator + "true",
		"ContextualLogging" + separator + pick(m, "true", "false"), "OpenAPIEnums" + separator + "false"}
	m.Shuffle(len(gates), func(i, j int) { gates[i], gates[j] = gates[j], gates[i] })
	return gates[:1+m.IntN(len(gates))]
}

func (m nodeMaker) words(options []option) []string {
	var words []string
	for _, o := range options {
		switch {
		case o.value == "":
			words = append(words, "--"+o.name)
		case m.IntN(4) == 0:
			words = append(words, "--"+o.name, o.value)
		default:
			words = append(words, "--"+o.name+"="+o.value)
		}
	}
	return words
}

// join quotes each word in one of some ways, and puts one of some separators before it.
func (m nodeMaker) join(words, quotes, separators []string) string {
	var text strings.Builder
	for i, word := range words {
		switch separator := pick(m, separators...); {
		case i == 0:
		case strings.Contains(separator, keptComment) && strings.HasPrefix(words[i-1], "--") && !strings.HasPrefix(word, "--"):
			// No comment parts a flag from its value.
			text.WriteString(separators[0])
		default:
			text.WriteString(separator)
		}
		quote := pick(m, quotes...)
		if name, value, found := strings.Cut(word, "="); found && m.IntN(2) == 0 && !slices.Contains(separators, ", ") && !slices.Contains(separators, "\n    - ") {
			text.WriteString(name + "=" + quote + value + quote)
		} else {
			text.WriteString(quote + word + quote)
		}
	}
	return text.String()
}

func (m nodeMaker) node() map[string]string {
	const (
		unit = "etc/systemd/system/kubelet.service"
		pod  = "apiVersion: v1\nkind: Pod\nspec:\n  volumes: [{name: etc, hostPath: {path: /etc}}]\n  containers:\n" +
			"  - image: registry.k8s.io/kubelet:v1.34.1\n    volumeMounts: [{name: etc, mountPath: /etc}]\n    command:"
	)
	words := append([]string{"--config=/etc/kubelet.yaml"}, m.words(m.options())...)
	quotes, spaces := []string{"", "", `"`, "'"}, []string{" ", "  ", " \\\n  "}
	files := map[string]string{"etc/kubelet.yaml": m.config()}
	switch m.IntN(6) {
	case 0:
		files[unit] = "[Service]\nExecStart=/bin/kubelet " + m.join(words, quotes, append(spaces, " \\\n"+keptComment+"\n  ")) + "\nRestart=always\n"
	case 1:
		files[unit] = "[Service]\nEnvironment=\"A=" + m.join(words, []string{"", "'"}, spaces) + "\" B=--v=3\nExecStart=/bin/kubelet $B $A\n"
	case 2:
		files[unit] = "[Service]\nEnvironmentFile=/etc/default/kubelet\nExecStart=/bin/kubelet $A\n"
		files["etc/default/kubelet"] = keptComment + "\nA=\"" + m.join(words, []string{"", "'", `\"`}, spaces) + "\"\nB=1\n"
	case 3:
		files["etc/pod.yaml"] = pod + "\n    - kubelet\n    - " + m.join(words, quotes[2:], []string{"\n    - ", " " + keptComment + "\n    - "}) + "\n"
	case 4:
		files["etc/pod.yaml"] = pod + " [kubelet, " + m.join(words, quotes[2:], []string{", ", ",\n      ", ", " + keptComment + "\n      "}) + pick(m, "]\n", "\n    ]\n", ",\n    ]\n")
	default:
		files["etc/pod.yaml"] = pod + "\n    - sh\n    - -c\n    - |\n      exec kubelet " + m.join(words, quotes, []string{" ", " \\\n        "}) + "\n"
	}
	return files
}

func (m nodeMaker) config() string {
	if m.IntN(3) == 0 {
		config := map[string]any{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "kubeReserved": map[string]string{"pid": "10"}}
		gates := map[string]bool{}
		for _, pair := range m.gates("=") {
			name, value, _ := strings.Cut(pair, "=")
			gates[name], _ = strconv.ParseBool(value)
		}
		config["featureGates"] = gates
		data, _ := json.MarshalIndent(config, "", pick(m, "", "  ", "\t"))
		return string(data) + "\n"
	}
	fields := []string{
		"apiVersion: kubelet.config.k8s.io/v1beta1", "kind: KubeletConfiguration",
		pick(m, keptComment, "maxPods: 20 "+keptComment, `"maxPods": 20`),
		pick(m, "", "clusterDNS:\n- 10.0.0.9 "+keptComment, "clusterDNS: [10.0.0.9]", "clusterDNS:\n  - 10.0.0.9\n  "+keptComment+"\n  - 10.0.0.8"),
		pick(m, "", "authentication:", "authentication: {}", "authentication:\n    x509:\n        clientCAFile: /etc/old.crt", "authentication: {anonymous: {enabled: false}}"),
		pick(m, "", "featureGates:\n  "+m.join(m.gates(": "), []string{""}, []string{"\n  ", " " + keptComment + "\n  "}), "featureGates: {"+strings.Join(m.gates(": "), ", ")+"}"),
	}
	m.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
	return strings.Join(fields, "\n") + "\n"
}

// TestSafeFixesKeepTheConfiguration shows that fixes converge, that they are all
// made, and that each kubelet then has the settings that it had.
func TestSafeFixesKeepTheConfiguration(t *testing.T) {
	const nodes = 48
	tree, o := fstest.MapFS{}, engine.Options{KubeVersion: propertyMinor.String()}
	for seed := range uint64(nodes) {
		for name, content := range (nodeMaker{rand.New(rand.NewPCG(seed, 0))}).node() {
			tree[fmt.Sprintf("node%d/%s", seed, name)] = &fstest.MapFile{Data: []byte(content)}
		}
	}
	fixed, fixes := fixTree(t, tree, o, false)
	for _, f := range fixes.After.Findings {
		if f.NotFixed != "" || f.Fix != nil && f.Fix.Safe || strings.HasPrefix(f.Rule, "removed-") {
			t.Errorf("%s is left (%s) in\n%s\nwhich was\n%s", f.Message, f.NotFixed, fixed[f.Location.Path].Data, tree[f.Location.Path].Data)
		}
	}
	for _, file := range fixes.Files {
		if strings.Count(string(file.New), keptComment) != strings.Count(string(file.Old), keptComment) {
			t.Errorf("a comment is lost from\n%s\nin\n%s", file.Old, file.New)
		}
		if file.Old[0] == '{' && !json.Valid(file.New) {
			t.Errorf("%s is no longer JSON", file.New)
		}
	}
	before, after := effectiveSettings(t, tree, o), effectiveSettings(t, fixed, o)
	if len(before) != nodes || len(fixes.Files) < nodes {
		t.Fatalf("got %d kubelets and %d fixed files", len(before), len(fixes.Files))
	}
	for path, settings := range before {
		if !reflect.DeepEqual(settings, after[path]) {
			t.Errorf("the settings of %s changed:\n%s\nwas\n%s", path, fixed[path].Data, tree[path].Data)
		}
	}
}

// effectiveSettings returns what rules see of each kubelet, but for the flags whose values are in its fields.
func effectiveSettings(t *testing.T, tree fstest.MapFS, o engine.Options) map[string][]any {
	t.Helper()
	inspection, err := engine.Show(t.Context(), tree, o)
	if err != nil {
		t.Fatal(err)
	}
	settings := map[string][]any{}
	for _, c := range inspection.Components {
		flags, config := maps.Clone(c.Input["flags"].(map[string]any)), maps.Clone(c.Input["config"].(map[string]any))
		maps.DeleteFunc(flags, func(name string, _ any) bool { return catalog.Flags(catalog.Kubelet, propertyMinor)[name].Field != "" })
		delete(config, "featureGates")
		settings[c.Location.Path] = []any{flags, config, c.Input["gates"]}
	}
	return settings
}
