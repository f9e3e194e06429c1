package ansible

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/ansible/inventory"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/kubespray"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// absentKubespray stands for kubespray's roles, for an inventory whose tree lacks them.
type absentKubespray struct {
	// path is the file that stands for what the roles write.
	path string
	pin  kubespray.Pin
	// passed are the variables that the tree gives kubespray where it imports its playbooks.
	passed variables
	// plays has one for each kind of node, if the inventory's hosts are not known.
	plays []*play
}

// recogniseKubespray finds the inventories that are for kubespray, unless its roles are in the tree.
func (p *project) recogniseKubespray() {
	variables := kubespray.Variables()
	withDefaults := keep(variables, func(name string) bool {
		return slices.ContainsFunc(p.definitions[name], func(d *definition) bool { return d.file.part == defaultsFile })
	})
	if len(withDefaults) >= len(variables)/4 {
		return
	}
	used, pins := sync.OnceValue(p.usedNames), sync.OnceValue(func() kubespray.Pins { return kubespray.FindPins(p.tree) })
	for _, c := range p.clusters {
		homes := slices.Concat(c.folders, keep(p.homes, p.hasPlaybooks))
		hasGroup := func(name string) bool {
			return c.inventory.Group(name) != nil || slices.ContainsFunc(homes, func(home string) bool { return len(c.variableFiles(home, "group_vars", name)) > 0 })
		}
		// Many who write their own roles borrow kubespray's names. What those roles read is no sign of it.
		if kubespray.Recognises(func(name string) bool { return c.offers(name) && !used()[name] }, hasGroup) {
			at := c.firstFile()
			c.kubespray = &absentKubespray{path: at, pin: pins().For(at), passed: p.passedToKubespray()}
			c.addKubesprayGroups()
			for _, name := range variables {
				// One that the release or a switch leaves unread is not to be checked by its name either.
				p.progress.variables.add(name)
			}
		}
	}
}

// installingPlaybook matches the names of kubespray's playbooks that configure components.
var installingPlaybook = regexp.MustCompile(`kubespray.*[./](cluster|upgrade.cluster|scale)(\.ya?ml)?$`)

// passedToKubespray returns the vars of the imports of those playbooks. One on which they do not agree is unknown.
func (p *project) passedToKubespray() variables {
	var imports []*task
	for _, f := range p.playbooks {
		imports = append(imports, keep(p.tasks[f.path], func(t *task) bool {
			return t.module == "import_playbook" && installingPlaybook.MatchString(t.args.Get("file").String())
		})...)
	}
	passed := variables{}
	for _, t := range imports {
		for name, d := range t.vars {
			if passed[name] != nil {
				continue
			}
			passed[name] = d
			if slices.ContainsFunc(imports, func(other *task) bool { return other.vars[name] == nil || !sameValue(other.vars[name].node, d.node) }) {
				// A variable that needs itself is unknown.
				passed[name] = &definition{file: d.file, key: d.key, node: yaml.NewString(source.Plain("{{ " + name + " }}"))}
			}
		}
	}
	return passed
}

// firstFile returns the inventory or, if the tree has none, the first file of its variables.
func (c *cluster) firstFile() string {
	if c.path != "" {
		return c.path
	}
	var names []string
	for _, all := range c.offered {
		names = append(names, all[0].file.path)
	}
	return slices.Min(names)
}

func (c *cluster) offers(name string) bool { return len(c.offered[name]) > 0 }

// wordOrKey matches a name, with its colon if it has one.
var wordOrKey = regexp.MustCompile(`\w+:?`)

// usedNames returns the words of the tasks and templates, other than keys.
func (p *project) usedNames() map[string]bool {
	names := map[string]bool{}
	for _, f := range p.files {
		if f.part != taskFile && f.part != playbook && f.part != templateFile {
			continue
		}
		if content, err := p.tree.Read(f.path); err == nil && strings.Contains(content.Content, "kube") {
			for _, word := range wordOrKey.FindAllString(content.Content, -1) {
				names[word] = true
			}
		}
	}
	return names
}

// addKubesprayGroups gives the hosts the groups that kubespray's playbooks would.
func (c *cluster) addKubesprayGroups() {
	for _, member := range c.inventory.Hosts {
		for _, group := range kubespray.ImpliedGroups(groupNames(c.inventory.GroupsOf(member))) {
			c.inventory.Add(member, group)
		}
	}
	c.census = &census{cluster: c}
	if c.knowsHosts {
		return
	}
	for _, group := range kubespray.NodeGroups() {
		for _, parent := range kubespray.ImpliedGroups([]string{group}) {
			c.inventory.AddChild(parent, group)
		}
		pl := *c.contextOf("").play
		pl.written = &task{module: playModule, node: yaml.Nest(yaml.NewString(source.Plain(group)), "hosts")}
		c.kubespray.plays = append(c.kubespray.plays, &pl)
	}
}

func groupNames(groups []*inventory.Group) (names []string) {
	for _, group := range groups {
		names = append(names, group.Name)
	}
	return names
}

// kubesprayJobs returns what kubespray's roles would write on the host.
func (h *host) kubesprayJobs() (jobs []eval.Job) {
	if h.kubespray == nil || h.member == h.local {
		return nil
	}
	if h.member != nil {
		return []eval.Job{h.kubesprayJob("kubespray", h.contextOf(""))}
	}
	for _, pl := range h.kubespray.plays {
		at := *h.contextOf("")
		at.play = pl
		jobs = append(jobs, h.kubesprayJob("kubespray:"+h.termsOf(pl)[0], &at))
	}
	return jobs
}

func (h *host) kubesprayJob(machine string, at *call) eval.Job {
	return eval.Job{Span: template.Whole(h.kubespray.path), Language: h.language, Do: func(r *eval.Run) {
		v, groups := h.newSession().view(at, nil), groupNames(h.census.groupsIn(h.member, at.play))
		v.near = h.kubespray.passed
		version, _ := v.versionIn(kubespray.VersionVariable)
		r.ReadAt(version.Span())
		kubespray.Write(r, kubespray.Host{
			Machine: machine, Path: h.kubespray.path, Release: h.kubespray.pin.Release, Version: version,
			Variable: func(name string) eval.Value {
				// The view must not remember it as undefined, as other variables get kubespray's default for it.
				if w := v.walk(r, name); len(w.found) == 0 && !w.unknown {
					return eval.Value{Kind: eval.Undefined}
				}
				return r.Lookup(v.scope, name, source.Span{})
			},
			In: func(group string) bool { return slices.Contains(groups, group) },
		})
	}}
}

// kubesprayVersion returns the version that the pinned kubespray installs, if the inventory asks for no other.
func (c *cluster) kubesprayVersion() source.Text {
	if c.kubespray == nil || c.offers(kubespray.VersionVariable) {
		return source.Text{}
	}
	return c.kubespray.pin.Version(c.offers)
}

// inKubespray looks among kubespray's defaults for a variable that one of the inventory's refers to.
func (v *view) inKubespray(w *walk) bool {
	if v.kubespray == nil || len(v.pending) <= 1 {
		return false
	}
	value, known := kubespray.Default(w.name)
	return known && w.take(origin{node: yaml.NewString(source.Plain(value)), fixed: true})
}
