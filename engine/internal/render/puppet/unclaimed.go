package puppet

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/ruby"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// unclaimed is the Hiera data that gives flags to modules that are not in the
// tree, as in a control repository that lists them in its Puppetfile.
type unclaimed struct {
	*site
	hierarchy *hierarchy
	settings  []yaml.Entry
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
					u.settings, u.modules = append(u.settings, entry), append(u.modules, module)
				}
			}
		}
	}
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

// Version returns the version that the data states, unless its files disagree.
func (u unclaimed) Version() (stated source.Text) {
	for _, file := range u.hierarchy.mentions.of("version") {
		root, _ := u.hierarchy.data(u.tree, file)
		for _, entry := range root.Members() {
			if text := entry.Value.Text(); namesVersion(entry.Key.String(), eval.NewString(text)) && eval.StatesVersion(text) {
				if stated.Len() > 0 && stated.String() != text.String() {
					return source.Text{}
				}
				stated = text
			}
		}
	}
	return stated
}

func (u unclaimed) Render(target catalog.Minor) template.Rendering {
	jobs := make([]eval.Job, len(u.settings))
	for n, setting := range u.settings {
		key, at := setting.Key.String(), setting.Key.Span()
		jobs[n] = eval.Job{Span: at, Language: language, Do: func(r *eval.Run) {
			v := r.FromYAML(setting.Value, func(text source.Text) eval.Value {
				if strings.Contains(text.String(), "%{") || strings.HasPrefix(text.String(), "ENC[") {
					return r.Unknown(text.String(), text.Span())
				}
				return eval.NewString(text)
			})
			// Whether the module quotes a value with blanks is not known.
			flags := slices.DeleteFunc(asFlags(ruby.Call{Run: r, At: at}, v), func(flag eval.Value) bool { return strings.Contains(flag.String(), " ") })
			text := r.Join(flags, source.Plain("\n"))
			r.Emit(template.Output{ID: at.File.Path + ":" + key, Template: at.File.Path, Name: template.ExtraFlags, Component: flagsOf(key), Text: text})
		}}
	}
	result := eval.Explore(target, jobs)
	result.Unchecked = append(result.Unchecked, u.brokenData(u.hierarchy, u.modules...)...)
	return result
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

func (u unclaimed) Clusters() []template.Cluster {
	return []template.Cluster{{Version: u.Version(), Render: u.Render}}
}
