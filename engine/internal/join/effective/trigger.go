package effective

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// Triggers reports whether a rule's trigger holds: a file writes the setting
// or, after "!", nothing gives it. A final * makes the last key a prefix.
func (c *Component) Triggers(trigger string) bool {
	name, negated := strings.CutPrefix(trigger, "!")
	if rest, ok := strings.CutPrefix(name, "peers."); ok {
		peerName, inner, _ := strings.Cut(rest, ".")
		peer := c.Peers[catalog.Component(peerName)]
		return (peer != nil && (inner == "" || peer.Triggers(inner))) != negated
	}
	if rest, ok := strings.CutPrefix(name, "cluster."); ok {
		return c.fellowTriggers(rest) != negated
	}
	parent, key := c.parentOf(name)
	if prefix, ok := strings.CutSuffix(key, "*"); ok {
		for key, field := range parent.Members() {
			if strings.HasPrefix(key, prefix) && (negated || field.AnyWritten()) {
				return !negated
			}
		}
		return negated
	}
	found := parent.Members()[key]
	if negated {
		return found == nil
	}
	return found.AnyWritten() || name == Container && found != nil
}

// parentOf returns the setting that holds a name's last key. It is called for
// every trigger of every rule, so it allocates nothing.
func (c *Component) parentOf(name string) (*setting.Setting, string) {
	if flag, ok := strings.CutPrefix(name, "--"); ok {
		return c.Section(Flags), flag
	}
	parent := c.Root
	for {
		key, rest, more := strings.Cut(name, ".")
		if !more {
			return parent, key
		}
		parent, name = parent.Members()[key], rest
	}
}
