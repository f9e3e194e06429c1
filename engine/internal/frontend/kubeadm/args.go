package kubeadm

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// pair is a flag before it becomes a word.
type pair struct {
	name, value source.Text
	generated   bool
}

// line is a command line in the making.
type line []pair

// add appends a generated flag. Its value is put together from parts.
func (l *line) add(name string, parts ...source.Text) {
	*l = append(*l, pair{name: source.Plain(name), value: source.Concat(parts...), generated: true})
}

// fixed appends generated flags that are written as name=value.
func (l *line) fixed(flags ...string) {
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		l.add(name, source.Plain(value))
	}
}

// under appends generated flags that are written as name=file, with each file in a folder.
func (l *line) under(folder source.Text, flags ...string) {
	for _, flag := range flags {
		name, file, _ := strings.Cut(flag, "=")
		l.add(name, folder, source.Plain("/"+file))
	}
}

func (l line) has(name string) bool {
	return slices.ContainsFunc(l, func(p pair) bool { return p.name.String() == name })
}

// overlaid returns the line with extra flags, each of which replaces the flag of its name.
func (l line) overlaid(extra line) line {
	kept := slices.DeleteFunc(slices.Clone(l), func(p pair) bool { return extra.has(p.name.String()) })
	return append(kept, extra...)
}

func (l line) words() []model.Arg {
	args := make([]model.Arg, len(l))
	for i, p := range l {
		args[i] = model.Arg{Text: model.FlagWord(p.name, p.value), Generated: p.generated}
	}
	return args
}

// extraArgs reads a map of names to values, or a list of name and value. It
// takes either shape for any API version: the wrong one is reported elsewhere.
func (r run) extraArgs(args field) line {
	var extra line
	add := func(name source.Text, value *yaml.Node) {
		text := value.Text()
		if value.Is(yaml.Map) || value.Is(yaml.List) {
			text = source.Hole(name.String(), value.Span())
		}
		extra = append(extra, pair{name: name, value: text, generated: r.Provider == model.Kind && name.Span().IsZero()})
	}
	for _, entry := range args.node.Members() {
		add(entry.Key, entry.Value)
	}
	open := args.open() || args.given() && !args.node.Is(yaml.Map) && !args.node.Is(yaml.List)
	for _, item := range args.node.Elements() {
		name, value := item.Get("name").Text(), item.Get("value")
		if name.Len() > 0 && (value != nil || !item.Open) {
			add(name, value)
		}
		open = open || name.Len() == 0 || item.Open
	}
	if open {
		extra = append(extra, pair{name: source.Hole(args.name, args.node.Span())})
	}
	return extra
}

// namelessArgs remarks on each item of a list of arguments that has no name.
func (r run) namelessArgs() []model.Remark {
	var remarks []model.Remark
	for _, args := range []field{
		r.field(ClusterKind, "apiServer", "extraArgs"), r.field(ClusterKind, "controllerManager", "extraArgs"),
		r.field(ClusterKind, "scheduler", "extraArgs"), r.field(ClusterKind, "etcd", "local", "extraArgs"),
		r.field(InitKind, "nodeRegistration", "kubeletExtraArgs"), r.field(JoinKind, "nodeRegistration", "kubeletExtraArgs"),
	} {
		for _, item := range args.node.Elements() {
			if item.Is(yaml.Map) && !item.Open && item.Get("name").String() == "" {
				remarks = append(remarks, model.Remark{Kind: "namelessArgs", Span: item.Head(), Name: args.name})
			}
		}
	}
	return remarks
}
