package report

import (
	"fmt"
	"io"

	"github.com/kubevet/kubevet/engine"
	"github.com/kubevet/kubevet/engine/internal/present/escape"
)

// Cases writes the outcome of a folder's cases, as text.
func Cases(w io.Writer, result engine.TestResult, o Options) error {
	p := newPrinter(w, o)
	failed := 0
	for _, c := range result.Cases {
		if len(c.Failures) == 0 {
			p.line("ok    %s", p.file(c.Path))
			continue
		}
		failed++
		p.line("%s  %s", p.paint(red, "FAIL"), p.file(c.Path))
		for _, failure := range c.Failures {
			p.line("      %s", escape.Line(failure))
		}
	}
	for _, id := range result.Untested {
		p.notices([]string{fmt.Sprintf("%s has no cases. Put them in %s.txtar.", id, id)})
	}
	p.line("%s", p.paint(bold, fmt.Sprintf("%d of %s passed.", len(result.Cases)-failed, plural(len(result.Cases), "case"))))
	return p.Flush()
}
