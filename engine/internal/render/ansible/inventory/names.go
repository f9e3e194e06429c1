package inventory

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// MaxHosts bounds the hosts of one inventory.
const MaxHosts = 20_000

var (
	hostRange = regexp.MustCompile(`\[(\d*:\d+|[a-zA-Z]:[a-zA-Z])(?::(\d+))?\]`)
	// withPort matches a name or an address that is followed by a port.
	withPort = regexp.MustCompile(`^(?:\[([\da-fA-F:.]+:[\da-fA-F:.]*:[\da-fA-F:.]*)\]|((?:[^:\[\]]|\[[^\]]*\])+)):\d+$`)
)

// addHosts puts the hosts that a name stands for into a group.
func (inv *Inventory) addHosts(written source.Text, group string, variables []yaml.Entry) *source.Error {
	if at := withPort.FindStringSubmatchIndex(written.String()); at != nil {
		written = written.Slice(max(at[2], at[4]), max(at[3], at[5]))
	}
	names, fits := expand(written.String())
	if !fits || len(inv.Hosts) >= MaxHosts && inv.hosts[names[0]] == nil {
		return &source.Error{Span: written.Span(), Message: fmt.Sprintf("the inventory has more than %d hosts", MaxHosts), Limit: true}
	}
	for _, name := range names {
		host := inv.host(source.Mapped(name, written.Span()))
		host.Vars = append(host.Vars, variables...)
		inv.Add(host, group)
	}
	return nil
}

// expand writes out the ranges in a name such as node[01:10]. It reports false if that gives too many.
func expand(name string) (names []string, fits bool) {
	names, done := []string{""}, 0
	for _, at := range hostRange.FindAllStringSubmatchIndex(name, -1) {
		step := 1
		if at[4] >= 0 {
			step, _ = strconv.Atoi(name[at[4]:at[5]])
		}
		parts := sequence(name[at[2]:at[3]], max(step, 1))
		if len(names)*len(parts) > MaxHosts {
			return nil, false
		}
		if len(parts) == 0 {
			continue
		}
		var longer []string
		for _, start := range names {
			for _, part := range parts {
				longer = append(longer, start+name[done:at[0]]+part)
			}
		}
		names, done = longer, at[1]
	}
	for i := range names {
		names[i] += name[done:]
	}
	return names, true
}

// sequence lists the numbers or letters from one bound to another, as in 01:10. It stops past MaxHosts.
func sequence(bounds string, step int) (parts []string) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	from, to, _ := strings.Cut(bounds, ":")
	step = min(step, MaxHosts)
	if last := strings.Index(letters, to); last >= 0 {
		for i := strings.Index(letters, from); i <= last; i += step {
			parts = append(parts, letters[i:i+1])
		}
		return parts
	}
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	width := 0
	if strings.HasPrefix(from, "0") {
		width = len(from)
	}
	for n := 0; n <= last-first && len(parts) <= MaxHosts; n += step {
		parts = append(parts, fmt.Sprintf("%0*d", width, first+n))
	}
	return parts
}
