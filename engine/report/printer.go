package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
	"github.com/kubevet/kubevet/rules"
)

// style is a terminal's graphic rendition.
type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	yellow style = "1;33"
	blue   style = "1;34"
	cyan   style = "1;36"
)

func styleOf(level rules.Level) style {
	switch level {
	case rules.Error:
		return red
	case rules.Warning:
		return yellow
	}
	return cyan
}

// printer writes text for people. Flush reports the first failure to write.
type printer struct {
	*bufio.Writer
	Options
}

func newPrinter(w io.Writer, o Options) printer { return printer{bufio.NewWriter(w), o} }

func (p printer) line(format string, args ...any) {
	fmt.Fprintln(p, strings.TrimRight(fmt.Sprintf(format, args...), " "))
}

func (p printer) paint(s style, text string) string {
	if !p.Color || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// file gives a path that may start a line, where "::" would be a workflow command.
func (p printer) file(path string) string {
	path = escape.Line(p.path(path))
	if strings.HasPrefix(strings.TrimSpace(path), ":") || strings.TrimSpace(path) == "" {
		return "./" + path
	}
	return path
}

func (p printer) place(l engine.Location) string {
	return fmt.Sprintf("%s:%d:%d", p.file(l.Path), l.Line, l.Column)
}

// table writes rows in aligned columns. A cell that is wider than maxCell pushes the rest of its row aside.
func (p printer) table(indent string, rows [][]string, styles ...style) {
	const maxCell = 56
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if cells(cell) <= maxCell {
				widths[i] = max(widths[i], cells(cell))
			}
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			gap := strings.Repeat(" ", max(widths[i]-cells(cell), 0)+2)
			if i < len(styles) && styles[i] != "" {
				cell = p.paint(styles[i], cell)
			}
			line.WriteString(cell + gap)
		}
		p.line("%s%s", indent, &line)
	}
}

// cells returns how many columns of a terminal a text takes.
func cells(text string) int {
	count := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case r <= unicode.MaxASCII:
			count++
		case unicode.In(r, unicode.Mn, unicode.Me):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			count += 2
		default:
			count++
		}
	}
	return count
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
