package k3s

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
)

// This file looks options up, for the conditions and the values in the tables.

// last returns the value of an option that is no list, or empty text.
func (s *settings) last(name string) source.Text {
	if values := s.values[name]; len(values) > 0 {
		return values[len(values)-1].Text
	}
	return source.Text{}
}

// isSet reports whether an option has a value, and is not false. "cis" stands for RKE2's profiles of that name.
func (s *settings) isSet(name string) (set, known bool) {
	if name == "cis" {
		return strings.HasPrefix(s.last("profile").String(), "cis"), s.last("profile").Known() && !s.open
	}
	given := s.last(name)
	if given.Len() == 0 {
		return false, !s.mayBeSetElsewhere(name)
	}
	if o := s.option(name); o != nil && o.isBool {
		on, _ := strconv.ParseBool(given.String())
		return on, given.Known()
	}
	return true, true
}

// mayBeSetElsewhere reports whether an option that is not written may still have a value. An agent gets those of servers from them.
func (s *settings) mayBeSetElsewhere(name string) bool {
	o := s.option(name)
	return o != nil && (s.open || o.role == server && s.role != server)
}

// holds evaluates the "when" column of a table.
func (s *settings) holds(when string) (holds, known bool) {
	known = true
	for term := range strings.SplitSeq(when, "|") {
		name, negated := strings.CutPrefix(term, "!")
		set, sure := s.isSet(name)
		if when == "" || sure && set != negated {
			return true, true
		}
		known = known && sure
	}
	return false, known
}

// fill puts the values of options into a table's value.
func (s *settings) fill(pattern string) source.Text {
	var filled source.Builder
	for {
		before, rest, found := strings.Cut(pattern, "{")
		if filled.WritePlain(before); !found {
			return filled.Text()
		}
		var name string
		name, pattern, _ = strings.Cut(rest, "}")
		// A path that only starts with the data folder is not the user's to mend.
		if text := s.text(name); name == "data-dir" {
			filled.WritePlain(text.String())
		} else {
			filled.Write(text)
		}
	}
}

// text returns an option's value with commas between its items, or its default, or a hole.
func (s *settings) text(name string) source.Text {
	var joined source.Builder
	for i, v := range s.values[name] {
		if i > 0 {
			joined.WritePlain(",")
		}
		joined.Write(v.Text)
	}
	switch at := slices.IndexFunc(defaults(), func(d stockValue) bool { return d.name == name }); {
	case joined.Len() > 0:
		return joined.Text()
	case name == "product":
		return source.Plain(string(s.product))
	case name != "data-dir" && s.mayBeSetElsewhere(name):
	case name == "cluster-dns":
		return kubeadm.DNSAddress(s.text("service-cidr"))
	case at >= 0:
		return s.fill(defaults()[at].value)
	}
	return source.Hole(strings.Replace(name, "?", "detected", 1), source.Span{})
}
