package ansible

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// This file gives the variables and functions that Ansible itself defines.

// isFact reports whether Ansible itself gives the variable, from the inventory or the machine.
func isFact(name string) bool {
	return strings.HasPrefix(name, "ansible_") || strings.HasPrefix(name, "inventory_") ||
		slices.Contains([]string{"groups", "group_names", "hostvars", "vars", "play_hosts", "playbook_dir", "role_path", "role_name", "omit", "item"}, name)
}

// lacks reports whether Ansible is sure not to give a known host's call one of its own variables.
func (v *view) lacks(name string) bool {
	if v.member == nil {
		return false
	}
	return name == "item" && !slices.ContainsFunc(v.call.chain(), func(c *call) bool { return c.args.Get("file") != nil && c.takesFirstFound() }) || name == "role_name" && v.call.role == nil
}

// mentionsMachine reports whether a text asks for a machine's system, for which the baseline presumes an answer.
func mentionsMachine(text string) bool { return strings.Contains(text, "os_family") }

// magic returns what the inventory says of a known host. Its groups are inputs, so that a branch which no host takes is still tried.
func (v *view) magic(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	if name == "role_name" && v.call.role != nil {
		return eval.NewString(source.Mapped(path.Base(v.call.role.dir), at)), true
	}
	if v.member == nil {
		return eval.Value{}, false
	}
	switch name {
	case "inventory_hostname":
		v.named = true
		return eval.NewString(v.member.Name), true
	case "inventory_hostname_short":
		short, _, _ := v.member.Name.Cut(".")
		if _, err := netip.ParseAddr(v.member.Name.String()); err == nil {
			short = v.member.Name
		}
		v.named = true
		return eval.NewString(short), true
	case "group_names":
		var names []eval.Value
		for _, group := range v.census.groupsOf(v.member) {
			names = append(names, eval.NewString(source.Mapped(group.Name, at)))
		}
		slices.SortFunc(names, func(a, b eval.Value) int { return strings.Compare(a.String(), b.String()) })
		return v.input(r, name, eval.NewList(names, at)), true
	case "groups":
		groups := eval.NewMap(at)
		for _, group := range v.inventory.Groups {
			groups.Map.Set(eval.Plain(group.Name), eval.NewList(slices.Clip(v.census.namesIn(group)), at))
		}
		return r.Input(name, groups), true
	case "ansible_play_hosts", "ansible_play_hosts_all":
		return eval.NewList(namesOfHosts(v.census.audienceOf(v.call.play).hosts), at), true
	case "hostvars":
		return eval.NewSupplied(name, at, v.variablesOfHost), true
	}
	return eval.Value{}, false
}

// input is [eval.Run.Input] for a value of the view's own host. That of another host goes by another name.
func (v *view) input(r *eval.Run, name string, value eval.Value) eval.Value {
	if v.bare {
		return value
	}
	return r.Input(name, value)
}

// variablesOfHost returns hostvars[name].
func (v *view) variablesOfHost(_ *eval.Run, name string, at source.Span) (eval.Value, bool) {
	member := v.inventory.Host(name)
	if member == nil {
		return eval.Value{}, false
	}
	other := v.on(member).view(v.call, nil)
	other.bare = true
	return eval.NewSupplied("hostvars."+name, at, func(r *eval.Run, variable string, at source.Span) (eval.Value, bool) {
		// What is not known of one host must not be taken for what is not known of another.
		value := r.Lookup(other.scope, variable, at)
		return value, value.Kind != eval.Unknown || member == v.member
	}), true
}

// builtIn returns what Ansible gives for a name that the project does not define.
func (v *view) builtIn(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
	switch name {
	case "lookup", "query", "q":
		return eval.NewFunction(func(r *eval.Run, args eval.Args) eval.Value {
			found, ok := v.lookup(r, args)
			if wantList, _ := args.Named.Get("wantlist"); ok && (name != "lookup" || wantList.True()) {
				return eval.NewList([]eval.Value{found}, args.Span)
			} else if ok {
				return found
			}
			return r.Opaque("lookup", args.Span, args.Positional...)
		}), true
	case "vars":
		return eval.NewSupplied(name, at, func(r *eval.Run, variable string, at source.Span) (eval.Value, bool) {
			return r.Lookup(v.scope, variable, at), true
		}), true
	case "ansible_managed":
		return eval.NewString(source.Mapped("Ansible managed", at)), true
	case "range", "dict", "namespace":
		return r.Opaque(name, at), true
	case "ansible_os_family", "ansible_facts":
		// Templates list the families that they support, and a host is of one of them.
		r.Presume("ansible_os_family", eval.Plain("Debian"))
		r.Presume("ansible_facts.os_family", eval.Plain("Debian"))
	}
	return eval.Value{}, false
}

// lookup runs, for one term, the lookup plugins that need nothing but the repository.
func (v *view) lookup(r *eval.Run, args eval.Args) (eval.Value, bool) {
	term := args.Or(1, "", eval.Value{})
	if len(args.Positional) != 2 || term.Kind != eval.String {
		return term, false
	}
	switch strings.TrimPrefix(args.Or(0, "", eval.Value{}).String(), "ansible.builtin.") {
	case "vars":
		if !term.Known() {
			break
		}
		value := r.Lookup(v.scope, term.String(), term.Span())
		if fallback, ok := args.Named.Get("default"); ok && value.Kind == eval.Undefined {
			value = r.Fallback(value, fallback)
		}
		return value, true
	case "template":
		return v.lookUpTemplate(r, term.String(), args)
	case "file":
		name, found := v.search().find(term.String(), "files")
		if !found || len(args.Named.Entries()) > 0 {
			break
		}
		if file, fault := template.Read(v.tree, name); fault == nil && !source.IsSealed(file.Content) {
			r.Read(name)
			r.Reserve(len(file.Content))
			return eval.NewString(file.Text().Slice(0, len(strings.TrimRight(file.Content, " \t\r\n")))), true
		}
	}
	return term, false
}

func (v *view) lookUpTemplate(r *eval.Run, name string, args eval.Args) (eval.Value, bool) {
	scope := v.scope.Child()
	for _, option := range args.Named.Entries() {
		if option.Key.String() != "template_vars" || option.Value.Kind != eval.Map || option.Value.Open() {
			return eval.Value{}, false
		}
		for _, variable := range option.Value.Map.Entries() {
			scope.Set(variable.Key.String(), variable.Value)
		}
	}
	var t *jinja.Template
	if found, ok := v.search().find(name, "templates"); ok {
		t = v.library.File(r, found)
	} else {
		// It may lie beside the template that asks for it.
		t = v.library.Options.Load(r, name, args.Span)
	}
	if t == nil {
		return eval.Value{}, false
	}
	return eval.NewString(t.Render(r, scope)), true
}
