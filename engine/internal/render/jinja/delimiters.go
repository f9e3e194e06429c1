package jinja

import (
	"cmp"
	"strings"
)

type tagKind uint8

const (
	blockTag tagKind = iota
	printTag
	commentTag
)

// tags holds the strings that start and end each kind of tag.
type tags [3]struct{ start, end string }

var usualTags = tags{blockTag: {"{%", "%}"}, printTag: {"{{", "}}"}, commentTag: {"{#", "#}"}}

// Delimiters replace the strings around tags. The zero value has the usual ones.
type Delimiters struct{ own tags }

// Set applies one of Jinja's settings, such as variable_start_string. It ignores any other.
func (d *Delimiters) Set(setting, value string) {
	for kind, name := range []string{blockTag: "block", printTag: "variable", commentTag: "comment"} {
		switch setting {
		case name + "_start_string":
			d.own[kind].start = value
		case name + "_end_string":
			d.own[kind].end = value
		}
	}
}

func (d *Delimiters) tags() (all tags) {
	for kind, usual := range usualTags {
		all[kind].start, all[kind].end = cmp.Or(d.own[kind].start, usual.start), cmp.Or(d.own[kind].end, usual.end)
	}
	return all
}

// nextTag returns where the first tag or comment starts, or -1. Of two that start there, the longer counts.
func nextTag(s string, all tags) (at int, kind tagKind) {
	for at := range len(s) {
		if c := s[at]; c != all[blockTag].start[0] && c != all[printTag].start[0] && c != all[commentTag].start[0] {
			continue
		}
		longest := 0
		for candidate := range commentTag + 1 {
			if start := all[candidate].start; len(start) > longest && strings.HasPrefix(s[at:], start) {
				longest, kind = len(start), candidate
			}
		}
		if longest > 0 {
			return at, kind
		}
	}
	return -1, 0
}
