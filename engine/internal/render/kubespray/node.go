package kubespray

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

// node is a part of a YAML document or of a command line in the making. Its text is pasted as it is, as a template does.
type node struct {
	// key is empty for a line that is all text.
	key     source.Text
	text    source.Text
	members []*node
	named   map[string]*node
	// item marks an item of a list, whose key only serves to find it.
	item, quoted bool
	// repeats says that a member does not replace an earlier one of its name.
	repeats bool
}

// put adds a member, in place of any that has its key.
func (n *node) put(member *node) *node {
	key := member.key.String()
	if earlier := n.named[key]; earlier != nil && !n.repeats {
		*earlier = *member
		return earlier
	}
	if n.members = append(n.members, member); key != "" {
		if n.named == nil {
			n.named = map[string]*node{}
		}
		n.named[key] = member
	}
	return member
}

// at returns the member at a dotted path, and adds what is missing on the way.
func (n *node) at(path source.Text) *node {
	for _, key := range path.Split(".") {
		if earlier := n.named[key.String()]; earlier != nil {
			n = earlier
		} else if key.Len() > 0 {
			n = n.put(&node{key: key, item: strings.Trim(key.String(), "0123456789") == ""})
		}
	}
	return n
}

func (n *node) field(path string) *node { return n.at(source.Plain(path)) }

// set replaces the content.
func (n *node) set(text source.Text) { *n = node{key: n.key, item: n.item, text: text} }

func (n *node) quote(text source.Text) {
	// The line end of a block scalar does no harm where a release leaves out the quotes.
	n.set(text.Slice(0, len(strings.TrimRight(text.String(), "\n"))))
	n.quoted = true
}

func (n *node) add() *node { return n.put(&node{item: true}) }

// open adds a line that stands for any number of members.
func (n *node) open(v eval.Value) { n.put(&node{text: source.Hole("more", v.Span())}) }

func (n *node) writeYAML(r *eval.Run, margin string) {
	plain := func(s string) { r.Write(source.Plain(s)) }
	for _, member := range n.members {
		switch plain(margin); {
		case member.item:
			plain("- ")
		case member.key.Len() > 0:
			r.Write(member.key)
			plain(": ")
		}
		if member.quoted {
			r.Write(source.Concat(source.Plain(`"`), member.text, source.Plain(`"`)))
		} else {
			r.Write(member.text)
		}
		plain("\n")
		member.writeYAML(r, margin+"  ")
	}
}

// asArguments returns flags as the list of names and values that kubeadm takes from v1beta4.
func (n *node) asArguments() *node {
	list := &node{}
	for _, flag := range n.members {
		if flag.key.Len() == 0 {
			list.put(flag)
			continue
		}
		item := list.add()
		item.field("name").quote(flag.key)
		item.field("value").quote(flag.text)
	}
	return list
}

// asWords returns flags as a command line.
func (n *node) asWords(r *eval.Run) source.Text {
	var words []source.Text
	for _, flag := range n.members {
		if words = append(words, source.Plain(" ")); flag.key.Len() > 0 {
			words = append(words, source.Plain(commandLine), flag.key, source.Plain("="))
		}
		words = append(words, flag.text)
	}
	return r.Concat(slices.Delete(words, 0, 1)...)
}
