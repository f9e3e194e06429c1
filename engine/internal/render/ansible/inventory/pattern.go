package inventory

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// patternPart matches what stands between the colons of a pattern.
	patternPart = regexp.MustCompile(`(?:[^\s:\[\]]|\[[^\]]*\])+`)
	subscript   = regexp.MustCompile(`^(.+)\[(?:(-?\d+)|(\d+)[:-](\d*))\]$`)
)

// Terms splits a play's pattern of hosts, such as "nodes:&prod:!gpu".
func Terms(pattern string) (terms []string) {
	for part := range strings.SplitSeq(pattern, ",") {
		if part = strings.TrimSpace(part); strings.HasPrefix(strings.TrimLeft(part, "!&"), "~") {
			terms = append(terms, part)
		} else {
			terms = append(terms, patternPart.FindAllString(part, -1)...)
		}
	}
	return terms
}

// Named returns the groups that some terms ask a host to be in.
func Named(terms []string) (groups []string) {
	for _, term := range terms {
		if name, _, _ := strings.Cut(strings.TrimPrefix(term, "&"), "["); !strings.HasPrefix(name, "!") && name != All && name != "*" {
			groups = append(groups, name)
		}
	}
	return groups
}

// Match returns the hosts that some terms select, in order. As in Ansible, the plain terms come first, wherever they stand.
func (inv *Inventory) Match(terms []string) (hosts []*Host) {
	isFilter := func(term string) bool { return strings.HasPrefix(term, "&") || strings.HasPrefix(term, "!") }
	plain := slices.DeleteFunc(slices.Clone(terms), isFilter)
	if len(plain) == 0 && len(terms) > 0 {
		plain = []string{All}
	}
	seen := map[*Host]bool{}
	for _, term := range plain {
		for _, host := range inv.matchTerm(term) {
			if !seen[host] {
				seen[host], hosts = true, append(hosts, host)
			}
		}
	}
	for _, term := range terms {
		if isFilter(term) {
			clear(seen)
			for _, host := range inv.matchTerm(term[1:]) {
				seen[host] = true
			}
			hosts = slices.DeleteFunc(hosts, func(host *Host) bool { return seen[host] == (term[0] == '!') })
		}
	}
	return hosts
}

func (inv *Inventory) matchTerm(term string) []*Host {
	parts := subscript.FindStringSubmatch(term)
	if parts == nil || strings.HasPrefix(term, "~") {
		return inv.matchName(term)
	}
	hosts := inv.matchName(parts[1])
	first, _ := strconv.Atoi(parts[2] + parts[3])
	if first < 0 {
		first += len(hosts)
	}
	last, err := strconv.Atoi(parts[4])
	switch {
	case parts[2] != "":
		last = first
	case err != nil:
		last = len(hosts)
	}
	if first < 0 || first >= len(hosts) || last < first {
		return nil
	}
	return hosts[first : min(last, len(hosts)-1)+1]
}

func (inv *Inventory) matchName(name string) (hosts []*Host) {
	if host := inv.hosts[name]; host != nil {
		return []*Host{host}
	}
	matches := func(other string) bool { found, _ := path.Match(name, other); return found }
	if expression, isRegular := strings.CutPrefix(name, "~"); isRegular {
		compiled, err := regexp.Compile("^(?:" + expression + ")")
		matches = func(other string) bool { return err == nil && compiled.MatchString(other) }
	}
	for _, group := range inv.Groups {
		if matches(group.Name) {
			hosts = append(hosts, inv.Members(group)...)
		}
	}
	if strings.ContainsAny(name, "~.?*[") {
		for _, host := range inv.Hosts {
			if matches(host.Name.String()) {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}
