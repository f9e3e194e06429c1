package step

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// iniFile is community.general's ini_file, for one option of a section.
type iniFile struct {
	header source.Text
	// line is empty if the step takes the option out.
	line source.Text
	// finder finds the lines that it takes the place of.
	finder *pattern
}

func newIniFile(a *arguments) edit {
	section, hasSection := a.text("section")
	option, hasOption := a.text("option")
	value, hasValue := a.text("value")
	present, exclusive := a.present(), a.flag("exclusive", true)
	if !hasSection || !hasOption || !section.Known() || !option.Known() || present && !hasValue || !present && !exclusive {
		return unfollowed{}
	}
	i := iniFile{header: source.Concat(source.Plain("["), section, source.Plain("]"))}
	sought := `^[ \t]*` + regexp.QuoteMeta(option.String()) + `[ \t]*(=|$)`
	if present {
		equals := " = "
		if a.flag("no_extra_spaces", false) {
			equals = "="
		}
		i.line = source.Concat(option, source.Plain(equals), value, newline)
	}
	if i.finder = python(sought, ""); !exclusive {
		i.finder = literal(i.line.String())
	}
	return i
}

func (i iniFile) apply(before source.Text) (source.Text, bool) {
	lines := linesOf(terminated(withUnixLines(before)))
	start := slices.IndexFunc(lines, func(line source.Text) bool { return line.TrimSpace().String() == i.header.String() }) + 1
	if start == 0 {
		return source.Concat(append(lines, i.added())...), true
	}
	// The option takes the place of its first line, or else follows the section's last.
	at, found := start, false
	for n := start; n < len(lines) && !strings.HasPrefix(lines[n].TrimSpace().String(), "["); n++ {
		content := lines[n].TrimSpace().String()
		switch {
		case i.finder.matches(lines[n]):
			if lines[n] = (source.Text{}); !found {
				at, found = n, true
			}
		case !found && content != "" && content[0] != '#' && content[0] != ';':
			at = n + 1
		}
	}
	return source.Concat(slices.Insert(lines, at, i.line)...), true
}

func (i iniFile) added() source.Text {
	if i.line.Len() == 0 {
		return i.line
	}
	return source.Concat(i.header, newline, i.line)
}
