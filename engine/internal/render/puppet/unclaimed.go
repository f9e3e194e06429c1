package puppet

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// unclaimed is the Hiera data that gives flags to modules that are not in the
// tree, as in a control repository that lists them in its Puppetfile.
type unclaimed struct {
	*site
	hierarchy *hierarchy
	// keys are those that give flags, each where it first stands.
	keys []source.Text
	// modules are those that the data gives flags to.
	modules []string
}

func (s *site) findUnclaimed(h *hierarchy) unclaimed {
	u := unclaimed{site: s, hierarchy: h}
	for _, module := range []string{"k8s", "kubernetes"} {
		if s.byName()[module] != nil {
			continue
		}
		for _, file := range h.mentions.of(module + "::") {
			root, fault := h.data(s.tree, file)
			if fault != nil && spellsFlags(s.readable(file.path)[0].Content, module) {
				u.modules = append(u.modules, module)
			}
			for _, entry := range root.Members() {
				if key := entry.Key.String(); strings.HasPrefix(key, module+"::") && flagsOf(key) != "" {
					u.keys, u.modules = append(u.keys, entry.Key), append(u.modules, module)
				}
			}
		}
	}
	slices.SortStableFunc(u.keys, func(a, b source.Text) int { return strings.Compare(a.String(), b.String()) })
	u.keys = slices.CompactFunc(u.keys, func(a, b source.Text) bool { return a.String() == b.String() })
	u.modules = slices.Compact(u.modules)
	return u
}

// spellsFlags reports whether a text that does not parse has a key that gives flags to a module.
func spellsFlags(text, module string) bool {
	for key, rest := nextQualified(text); key != ""; key, rest = nextQualified(rest) {
		if strings.HasPrefix(key, module+"::") && flagsOf(key) != "" {
			return true
		}
	}
	return false
}

// flagsOf returns the component of a key such as k8s::node::kubelet::arguments
// or kubernetes::apiserver_extra_arguments.
func flagsOf(key string) catalog.Component {
	words := strings.FieldsFunc(key, func(c rune) bool { return c == ':' || c == '_' })
	if len(words) < 3 || !strings.HasSuffix(key, "arguments") && !strings.HasSuffix(key, "args") {
		return ""
	}
	words = slices.DeleteFunc(words[:len(words)-1], func(word string) bool { return word == "extra" })
	last := words[len(words)-1]
	if strings.HasSuffix(last, "manager") && strings.Contains(key, "controller") {
		return catalog.ControllerManager
	}
	component, _ := naming.Guess(last)
	return component
}

func (u unclaimed) Dir() string { return u.hierarchy.dir }

func (u unclaimed) Owns(name string) bool { return u.owned[name] }

func (u unclaimed) Clusters() []template.Cluster {
	absent := newModule(u.site, u.hierarchy.dir)
	var keys []string
	for _, key := range u.keys {
		keys = append(keys, key.String())
	}
	return workload{
		module: absent, hierarchies: []*hierarchy{u.hierarchy}, allFilesApply: true,
		keys:     func() []string { return keys },
		deciders: func() []*definition { return nil },
		jobs: func(v *view) []fleet.Job {
			jobs := make([]fleet.Job, len(u.keys))
			for n, key := range u.keys {
				module, _, _ := strings.Cut(key.String(), "::")
				jobs[n] = fleet.Job{Gets: v.classes.getsAnyOf(module), Job: eval.Job{Span: key.Span(), Language: language, Do: func(r *eval.Run) {
					absent.compile(r, nil, v).instance(newDefinition(nodeKind, "", key.Span())).writeFlags(r, key.String())
				}}}
			}
			return jobs
		},
		version:   func(*view) source.Text { return source.Text{} },
		rest:      func(*view, catalog.Minor) template.Rendering { return template.Rendering{} },
		unchecked: func() []source.Error { return u.brokenData(u.hierarchy, u.modules...) },
	}.clusters()
}

// writeFlags emits the flags that a key gives.
func (i *instance) writeFlags(r *eval.Run, key string) {
	var v eval.Value
	found := false
	r.Quietly(func() { v, found = i.lookup(r, key, "") })
	if !found {
		return
	}
	// Whether the module quotes a value with blanks is not known.
	flags := slices.DeleteFunc(asFlags(ruby.Call{Run: r, At: i.at}, v), func(flag eval.Value) bool { return strings.Contains(flag.String(), " ") })
	r.Emit(template.Output{ID: key, Template: v.Span().Or(i.at).File.Path, Name: template.ExtraFlags, Component: flagsOf(key), Text: r.Join(flags, source.Plain("\n"))})
}

// asFlags reads a hash of flags, or a list of "--name=value" or of kubeadm's "name: value".
func asFlags(c ruby.Call, v eval.Value) []eval.Value {
	if v.Kind == eval.Map {
		return formatArguments(c.With(v)).Items()
	}
	flags := slices.DeleteFunc(v.Items(), func(item eval.Value) bool { return item.Kind != eval.String })
	for n, item := range flags {
		if name, value, found := item.Text.Cut(": "); found && !strings.HasPrefix(item.String(), "-") {
			flags[n] = eval.NewString(c.Concat(source.Plain("--"), name, source.Plain("="), value))
		}
	}
	return flags
}
