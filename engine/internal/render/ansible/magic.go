package ansible

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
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
	return name == "item" && !slices.ContainsFunc(v.call.chain(), (*call).takesFirstFound) || name == "role_name" && v.call.role == nil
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
		return eval.NewFunction(v.lookup), true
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

// lookup runs the lookup plugins that need nothing but the repository.
func (v *view) lookup(r *eval.Run, args eval.Args) eval.Value {
	plugin := strings.TrimPrefix(args.Or(0, "", eval.Value{}).String(), "ansible.builtin.")
	if term := args.Or(1, "", eval.Value{}); len(args.Positional) == 2 && term.Kind == eval.String && term.Known() {
		switch plugin {
		case "vars":
			value := r.Lookup(v.scope, term.String(), term.Span())
			if fallback, ok := args.Named.Get("default"); ok && value.Kind == eval.Undefined {
				return r.Fallback(value, fallback)
			}
			return value
		case "template":
			if t := v.library.Options.Load(r, term.String(), args.Span); t != nil && len(args.Named.Entries()) == 0 {
				return eval.NewString(t.Render(r, v.scope))
			}
		}
	}
	return r.Opaque("lookup", args.Span, args.Positional...)
}
