package suppress

import (
	"sort"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// File is the suppressions of one file, and which of them have been of use.
type File struct {
	Comments []Comment
	// byRule holds the lines that each rule is silenced on, in order.
	byRule map[string][]lineRange
	used   map[use]bool
}

type lineRange struct {
	first, last int
	// outer is the index of the nearest range that starts no later and ends later, or -1.
	outer int
}

// use is a rule that is named above a line.
type use struct {
	rule string
	line int
}

// Read returns a file's suppressions, or nil if it has none.
func Read(file *source.File) *File {
	comments := find(file)
	if comments == nil {
		return nil
	}
	f := &File{Comments: comments, byRule: map[string][]lineRange{}, used: map[use]bool{}}
	for _, comment := range comments {
		if comment.Fault != "" || comment.First == 0 {
			continue
		}
		for _, rule := range comment.Rules {
			earlier := f.byRule[rule.String()]
			outer := innermost(earlier, len(earlier)-1, comment.Last+1)
			f.byRule[rule.String()] = append(earlier, lineRange{comment.First, comment.Last, outer})
		}
	}
	return f
}

// Use reports whether a rule is silenced on a line, and marks the comment as used.
func (f *File) Use(rule string, line int) bool {
	ranges := f.byRule[rule]
	started := sort.Search(len(ranges), func(i int) bool { return ranges[i].first > line })
	at := innermost(ranges, started-1, line)
	if at >= 0 {
		f.used[use{rule, ranges[at].first}] = true
	}
	return at >= 0
}

// innermost follows the outer links from an index to the first range that extends to a line. It returns -1 if none
// does.
func innermost(ranges []lineRange, at, line int) int {
	for at >= 0 && ranges[at].last < line {
		at = ranges[at].outer
	}
	return at
}

// Unused returns the rules of a comment that it has not silenced.
func (f *File) Unused(comment Comment) []source.Text {
	var unused []source.Text
	for _, rule := range comment.Rules {
		if !f.used[use{rule.String(), comment.First}] {
			unused = append(unused, rule)
		}
	}
	return unused
}
