package kubespray

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/jinja"
)

// form is a way to write a value.
type form struct {
	write func(s *scope, n *node, v eval.Value)
	// always says that an empty value is written too.
	always bool
}

var forms = map[string]form{
	// A scalar, which YAML reads anew unless it is quoted.
	"bare":   {always: true, write: (*scope).bare},
	"quoted": {always: true, write: (*scope).quoted},
	"bool":   {always: true, write: filtered("bool")},
	"base64": {always: true, write: filtered("b64encode")},
	// Any value as it is, or lines of YAML.
	"data":  {write: (*scope).data},
	"block": {write: (*scope).block},
	// A list as one text, or a text as a list.
	"joined":       {write: func(s *scope, n *node, v eval.Value) { n.quote(s.join(v, ",")) }},
	"split-commas": {write: split(",")},
	"split-words":  {write: split("")},
	// Flags as they are typed. Only "words" also takes them as one text.
	"spaced": {write: func(s *scope, n *node, v eval.Value) { n.put(&node{text: s.join(v, " ")}) }},
	"words":  {write: (*scope).words},
	// The members of a map, added to those that are there.
	"bare-members":   {write: members((*scope).bare)},
	"quoted-members": {write: members((*scope).quoted)},
	"data-members":   {write: members((*scope).data)},
	// A list whose items each give an item or a member.
	"items":   {write: items(func(s *scope, n *node, v eval.Value) { s.bare(n.add(), v) })},
	"names":   {write: items((*scope).name)},
	"gates":   {write: (*scope).gates},
	"volumes": {write: items((*scope).volume)},
	"folders": {write: items((*scope).folder)},
	// What has a shape of its own.
	"limits":  {write: (*scope).limits},
	"plugin":  {write: (*scope).plugin},
	"webhook": {always: true, write: (*scope).webhook},
}

type writer = func(s *scope, n *node, v eval.Value)

func (s *scope) bare(n *node, v eval.Value) { n.set(s.text(v)) }

func (s *scope) quoted(n *node, v eval.Value) { n.quote(s.text(v)) }

func (s *scope) data(n *node, v eval.Value) { n.set(s.r.Dump(v.Bare(), eval.Style{})) }

func filtered(filter string) writer {
	return func(s *scope, n *node, v eval.Value) { s.bare(n, jinja.Filter(s.r, filter, v, v.Span())) }
}

func (s *scope) block(n *node, v eval.Value) {
	if v.Kind != eval.String {
		s.data(n, v)
		return
	}
	n.set(source.Text{})
	for _, line := range v.Text.Split("\n") {
		n.put(&node{text: line})
	}
}

// mayBeData reports whether a value is unknown, or is a text that Ansible may turn into a list or a map.
func mayBeData(v eval.Value) bool {
	start := strings.TrimSpace(v.String())
	return v.Missing() || v.Kind == eval.String && (!v.Known() || strings.HasPrefix(start, "[") || strings.HasPrefix(start, "{"))
}

// isText reports whether a value that should be a list is a text, and if so, refuses it.
func (s *scope) isText(v eval.Value) bool {
	if v.Kind != eval.String || mayBeData(v) {
		return false
	}
	s.r.SkipRendered(source.Error{Span: v.Span(), Message: "kubespray takes a list here, and would make an item of each character of this text"})
	return true
}

func (s *scope) join(v eval.Value, separator string) source.Text {
	if mayBeData(v) || s.isText(v) {
		return source.Hole("items", v.Span())
	}
	return s.text(jinja.Filter(s.r, "join", v.Bare(), v.Span(), eval.Plain(separator)))
}

func (s *scope) words(n *node, v eval.Value) {
	if v.Kind == eval.String && !strings.HasPrefix(v.String(), "[") {
		n.put(&node{text: v.Text})
	} else {
		n.put(&node{text: s.join(v, " ")})
	}
}

func split(separator string) writer {
	return func(s *scope, n *node, v eval.Value) {
		if v.Kind != eval.String || !v.Known() {
			n.open(v)
			return
		}
		for _, part := range s.r.Split(v.Text, separator).Items() {
			s.bare(n.add(), part)
		}
	}
}

// entries visits what is known of a list or a map, and leaves the node open if there may be more.
func (s *scope) entries(n *node, v eval.Value, kind eval.Kind, visit func(eval.Entry)) {
	if v.Kind != kind {
		if n.open(v); !mayBeData(v) && (kind == eval.Map || !s.isText(v)) {
			shape := map[eval.Kind]string{eval.List: "list", eval.Map: "map"}[kind]
			s.r.Skip(source.Error{Span: v.Span(), Message: "kubespray takes a " + shape + " here", Unevaluated: true})
		}
		return
	}
	for _, entry := range s.r.Entries(v.Bare(), v.Span()) {
		if entry.Key.Known() && (kind == eval.Map || !entry.Value.Missing()) {
			visit(entry)
		} else {
			n.open(v)
		}
	}
}

func members(write writer) writer {
	return func(s *scope, n *node, v eval.Value) {
		s.entries(n, v, eval.Map, func(entry eval.Entry) { write(s, n.put(&node{key: entry.Key.Text}), entry.Value) })
	}
}

func items(write writer) writer {
	return func(s *scope, n *node, v eval.Value) {
		s.entries(n, v, eval.List, func(entry eval.Entry) { write(s, n, entry.Value) })
	}
}

// name adds a name for a certificate. Later releases flatten the list, and drop what is empty.
func (s *scope) name(n *node, v eval.Value) {
	if v.Kind < eval.List && v.Text.Len() > 0 {
		s.quoted(n.add(), v)
	}
}

// gates turns items such as "A=true" into members.
func (s *scope) gates(n *node, v eval.Value) {
	n.set(source.Text{})
	s.entries(n, v, eval.List, func(entry eval.Entry) {
		n.put(&node{text: s.r.Replace(s.text(entry.Value), "=", ": ", -1)})
	})
}

// copyMembers writes the members that a map has under some names. A field is "name", or "field=name".
func (s *scope) copyMembers(n *node, v eval.Value, fields ...string) {
	if v.Kind != eval.Map || v.Open() {
		n.open(v)
	}
	for _, field := range fields {
		field, name, renamed := strings.Cut(field, "=")
		if !renamed {
			name = field
		}
		if member, found := v.Map.Get(name); found {
			s.bare(n.field(field), member)
		}
	}
}

func (s *scope) volume(n *node, v eval.Value) {
	volume := n.add()
	volume.field("readOnly").set(source.Plain("true"))
	if writable, found := v.Map.Get("writable"); found {
		s.bare(volume.field("readOnly"), s.r.Not(writable, writable.Span()))
	}
	s.copyMembers(volume, v, "name", "hostPath", "mountPath", "readOnly")
}

// folder mounts a folder of certificates, unless a volume is at its path: each system has only some of them.
func (s *scope) folder(n *node, v eval.Value) {
	path := s.text(v)
	if !slices.ContainsFunc(n.members, func(volume *node) bool {
		return volume.named["mountPath"] != nil && volume.named["mountPath"].text.String() == path.String()
	}) {
		addMount(n, source.Plain(strings.ReplaceAll(strings.TrimPrefix(path.String(), "/"), "/", "-")), path, path)
	}
}

func addMount(volumes *node, name, host, path source.Text) {
	volume := volumes.add()
	volume.field("name").set(name)
	volume.field("hostPath").set(host)
	volume.field("mountPath").set(path)
}

func (s *scope) limits(n *node, v eval.Value) {
	s.entries(n, v, eval.Map, func(entry eval.Entry) {
		s.copyMembers(n.add(), entry.Value, "type", "qps", "burst", "cacheSize=cache_size")
	})
}

// plugin names the file of an admission plugin, as the API server's pod sees it.
func (s *scope) plugin(n *node, v eval.Value) {
	plugin := n.add()
	plugin.field("name").set(v.Text)
	s.bare(plugin.field("path"), s.expand("${kube_config_dir}/"+strings.ToLower(v.String())+".yaml", "path"))
}

// webhook writes a kubeconfig for a server.
func (s *scope) webhook(n *node, server eval.Value) {
	s.bare(n.field("clusters.0.cluster.server"), server)
	for _, path := range []string{"clusters.0.name", "users.0.name", "contexts.0.name", "contexts.0.context.cluster", "contexts.0.context.user", "current-context"} {
		n.field(path).set(source.Plain("webhook"))
	}
}
