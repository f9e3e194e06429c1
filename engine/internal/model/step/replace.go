package step

import (
	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// replace is Ansible's replace.
type replace struct {
	finder *pattern
	with   replacement
	// section finds the part of the file to work on, as its group sectionGroup. It is nil for the whole file.
	section *pattern
}

const sectionGroup = "subsection"

func newReplace(a *arguments) edit {
	expression, given := a.text("regexp")
	if !given {
		return nil
	}
	r := replace{finder: python(expression.String(), "m")}
	var valid bool
	if r.with, valid = pythonReplacement(a.textOr("replace", ""), r.finder); !valid {
		return unfollowed{}
	}
	after, before := a.textOr("after", "").String(), a.textOr("before", "").String()
	if after != "" && before != "" {
		r.section = python(after+"(?P<"+sectionGroup+">.*?)"+before, "s")
	} else if after != "" || before != "" {
		r.section = python(after+"(?P<"+sectionGroup+">.*)"+before, "s")
	}
	return r
}

func (r replace) apply(before source.Text) (source.Text, bool) {
	text := withUnixLines(before)
	start, end := 0, text.Len()
	if r.section != nil && !r.section.loose {
		found, group := r.section.find(text.String(), 1), r.section.re.SubexpIndex(sectionGroup)
		if len(found) == 0 || group < 0 || found[0][2*group] < 0 {
			return before, true
		}
		start, end = found[0][2*group], found[0][2*group+1]
	}
	found := r.finder.find(text.String()[start:end], -1)
	for _, m := range found {
		for i := range m {
			if m[i] >= 0 {
				m[i] += start
			}
		}
	}
	if r.section != nil && r.section.loose {
		return settle(blurMatches(text, found)), true
	}
	after, ok := substitute(text, r.finder, found, r.with)
	return settle(after), ok
}

func (r replace) added() source.Text { return r.with.added(r.finder, false) }
