// Package metadata reads what a rule's file says about the rule: the METADATA comment of a Rego
// module, or the top-level keys of a CEL rule.
package metadata

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kubevet/kubevet/rules/suggest"
)

// File is a rule's file, with LF line ends.
type File struct {
	Path, Text string
	Rego       bool
}

// Routing is what decides whether a rule runs.
type Routing struct {
	Level, Profile       string
	Components, Triggers []string
	Since, Until         int
}

// Metadata is all that a file says about its rule.
type Metadata struct {
	Routing
	Title, Description string
	Tags               []string
	SecuritySeverity   string
}

const (
	regoMarker = "# METADATA"

	customKeys     = "level components since until triggers profile tags security-severity"
	celKeys        = "title description let when message blame fix " + customKeys
	annotationKeys = "title description custom scope entrypoint authors organizations related_resources schemas"

	levels     = "error warning note"
	components = "kubelet kube-proxy kube-apiserver kube-controller-manager kube-scheduler kubeadm etcd k3s rke2 talos eks kops k0s minikube rke1 openshift containerd cri-o flannel calico cilium"
)

// Parse reads and checks all of a file's metadata. An error gives the file and line.
func Parse(f File) (Metadata, error) {
	text, keys := f.Text, celKeys
	if f.Rego {
		if text, keys = annotation(f.Text), annotationKeys; text == "" {
			return Metadata{}, fmt.Errorf("%s:1: a rule starts with a %q comment; shared modules belong in lib/", f.Path, regoMarker)
		}
	}
	root, err := Mapping(f.Path, text)
	if err != nil {
		return Metadata{}, err
	}
	p := parser{path: f.Path}
	p.readKeys(root, keys)
	switch {
	case p.Title == "":
		p.fail(root, "the rule needs a title")
	case p.Level == "" && f.Rego:
		p.fail(root, "the rule needs a level under custom: error, warning or note")
	case p.Level == "":
		p.fail(root, "the rule needs a level: error, warning or note")
	case p.Until != 0 && p.Until < p.Since:
		p.fail(root, "until is before since, so the rule would never run")
	}
	if p.Description == "" {
		p.Description = p.Title
	}
	return p.Metadata, p.err
}

// annotation gives the YAML in a module's first METADATA comment, each line where the module has it.
func annotation(module string) string {
	var text strings.Builder
	inside := false
	for line := range strings.Lines(module) {
		content, isComment := strings.CutPrefix(line, "#")
		switch {
		case !inside:
			inside = strings.TrimSpace(line) == regoMarker
			text.WriteByte('\n')
		case isComment:
			text.WriteString(content)
		default:
			return text.String()
		}
	}
	if !inside {
		return ""
	}
	return text.String()
}

// parser keeps the first error.
type parser struct {
	Metadata
	path string
	err  error
}

func (p *parser) fail(at *yaml.Node, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d: %s", p.path, at.Line, fmt.Sprintf(format, args...))
	}
}

func (p *parser) readKeys(mapping *yaml.Node, allowed string) {
	if mapping.Kind != yaml.MappingNode {
		p.fail(mapping, "expected keys and values")
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := p.oneOf(pair[0], "key", allowed)
		if seen[key] {
			p.fail(pair[0], "%s is given twice", key)
		}
		seen[key] = true
		p.readValue(key, pair[1])
	}
}

func (p *parser) readValue(key string, value *yaml.Node) {
	switch key {
	case "custom":
		p.readKeys(value, customKeys)
	case "title":
		p.Title = p.text(value)
	case "description":
		p.Description = p.text(value)
	case "level":
		p.Level = p.oneOf(value, "level", levels)
	case "profile":
		p.Profile = p.text(value)
	case "since":
		p.Since = p.minor(value)
	case "until":
		p.Until = p.minor(value)
	case "components":
		p.Components = p.list(value, func(item *yaml.Node) string { return p.oneOf(item, "component", components) })
	case "triggers":
		p.Triggers = p.list(value, p.trigger)
	case "tags":
		p.Tags = p.list(value, p.text)
	case "security-severity":
		p.SecuritySeverity = p.severity(value)
	}
}

func (p *parser) text(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode {
		p.fail(node, "expected text")
	}
	return strings.TrimSpace(node.Value)
}

func (p *parser) list(node *yaml.Node, read func(*yaml.Node) string) []string {
	if node.Kind != yaml.SequenceNode {
		p.fail(node, "expected a list")
	}
	var items []string
	for _, item := range node.Content {
		items = append(items, read(item))
	}
	return items
}

func (p *parser) oneOf(node *yaml.Node, what, allowed string) string {
	word, words := p.text(node), strings.Fields(allowed)
	if slices.Contains(words, word) {
		return word
	}
	if near, ok := suggest.Choice(word, words); ok {
		p.fail(node, "unknown %s %q; did you mean %s?", what, word, near)
	}
	p.fail(node, "unknown %s %q; expected one of %s", what, word, strings.Join(words, ", "))
	return ""
}

func (p *parser) minor(node *yaml.Node) int {
	minor, err := strconv.Atoi(p.text(node))
	if err != nil || minor <= 0 {
		p.fail(node, "expected a minor as a whole number, such as 30 for Kubernetes 1.30")
	}
	return minor
}

func (p *parser) trigger(node *yaml.Node) string {
	trigger := p.text(node)
	name := strings.TrimPrefix(trigger, "!")
	root, _, _ := strings.Cut(name, ".")
	if !strings.HasPrefix(name, "--") && !slices.Contains(strings.Fields(settingRoots), root) {
		p.fail(node, `trigger %q names no setting; write it like --max-pods, config.maxPods or, in quotes, "!--config"`, trigger)
	}
	return trigger
}

func (p *parser) severity(node *yaml.Node) string {
	severity, err := strconv.ParseFloat(p.text(node), 64)
	if inRange := severity >= 0.1 && severity <= 10; err != nil || !inRange {
		p.fail(node, "security-severity is a number from 0.1 to 10")
	}
	return strconv.FormatFloat(severity, 'f', 1, 64)
}
