package kustomize

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// selector picks resources, as the target of a patch does.
type selector struct {
	group, version, kind, name, namespace pattern
	labels, annotations                   []requirement
	// byIdentity says that it has any of the patterns.
	byIdentity bool
}

// pattern reports whether a whole name matches.
type pattern func(name string) bool

func newPattern(expression string) (pattern, error) {
	if regexp.QuoteMeta(expression) == expression {
		return func(name string) bool { return expression == "" || name == expression }, nil
	}
	compiled, err := regexp.Compile("^(?:" + expression + ")$")
	if err != nil {
		return nil, fmt.Errorf("%s is no regular expression", expression)
	}
	return compiled.MatchString, nil
}

func newSelector(node *yaml.Node) (s selector, err error) {
	patterns := []*pattern{&s.group, &s.version, &s.kind, &s.name, &s.namespace}
	for i, key := range []string{"group", "version", "kind", "name", "namespace"} {
		expression := field(node, key).String()
		if *patterns[i], err = newPattern(expression); err != nil {
			return s, err
		}
		s.byIdentity = s.byIdentity || expression != ""
	}
	if s.labels, err = requirementsIn(field(node, "labelSelector").String()); err == nil {
		s.annotations, err = requirementsIn(field(node, "annotationSelector").String())
	}
	return s, err
}

func (s *selector) takesKind(k kindID) bool {
	return s.kind(k.kind) && s.group(k.group) && s.version(k.version)
}

func (s *selector) takesMetadata(r *resource) bool {
	return allHold(s.labels, r.node.Get("metadata", "labels")) && allHold(s.annotations, r.node.Get("metadata", "annotations"))
}

// picks is how a patch selects: by the first or the present name, and the first or the present namespace.
func (s *selector) picks(r *resource) bool {
	first := r.original()
	return s.takesKind(r.id.kindID) && (s.name(r.id.name) || s.name(first.name)) && (s.namespace(r.id.namespace) || s.namespace(first.namespace)) && s.takesMetadata(r)
}

// names is how a replacement selects: by any one identity that the resource has had.
func (s *selector) names(r *resource) bool {
	takes := func(i id) bool { return s.takesKind(i.kindID) && s.name(i.name) && s.namespace(i.namespace) }
	written := r.id
	written.namespace = r.node.Get("metadata", "namespace").String()
	return takes(written) || slices.ContainsFunc(r.former, func(earlier id) bool { return takes(r.formerly(earlier)) })
}

// requirement is one term of a label selector.
type requirement struct {
	key string
	// values is nil if the key only has to exist.
	values  []string
	negated bool
}

var requirementSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(!?)\s*([\w./-]+)(?:\s*(==?|!=)\s*([\w.-]*)|\s+(in|notin)\s*\(([^)]*)\))?\s*(?:,|$)`)
})

func requirementsIn(text string) (all []requirement, err error) {
	for rest := strings.TrimSpace(text); rest != ""; {
		match := requirementSyntax().FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf("%s is no label selector", text)
		}
		r := requirement{key: match[2], negated: match[1] != "" || match[3] == "!=" || match[5] == "notin"}
		if match[3]+match[5] != "" {
			r.values = strings.Split(strings.ReplaceAll(match[4]+match[6], " ", ""), ",")
		}
		all, rest = append(all, r), rest[len(match[0]):]
	}
	return all, nil
}

func allHold(requirements []requirement, labels *yaml.Node) bool {
	return !slices.ContainsFunc(requirements, func(r requirement) bool {
		value := labels.Get(r.key)
		return (value != nil && (r.values == nil || slices.Contains(r.values, value.String()))) == r.negated
	})
}
