package jinja

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// indentedDump is to_nice_yaml as the last filter of a tag that starts an indented line. Only the first line of its
// output gets that indentation, which is usually a bug. With a known value, the bug shows in the rendered text. An
// unknown value renders as one hole and would hide it, so this node warns.
type indentedDump struct {
	*filtering
}

func (n indentedDump) Eval(r *eval.Run, s *eval.Scope) eval.Value {
	subject := Needed(r, r.Eval(n.subject, s))
	if subject.Kind == eval.Unknown {
		r.Warn(template.Hazard{
			Note: source.Note{
				Span:    n.arguments.span,
				Message: "only the first line of " + n.name + " is indented, so the others land outside their parent. Add the indent filter",
			},
			Condition: model.Condition{{Subject: strings.Trim(source.Display(subject.String()), "${}"), Relation: "has several members"}},
		})
	}
	return n.arguments.on(r, s, n.name, subject).filter()
}

// guardDump marks the expression of a tag at an offset if it is an indentedDump.
func (p *parser) guardDump(value eval.Node, tag int) eval.Node {
	dump, ok := value.(*filtering)
	if !ok || dump.name != "to_nice_yaml" || strings.HasPrefix(p.text.String()[tag:], "{{-") {
		return value
	}
	before := p.text.String()[:tag]
	if margin := strings.TrimRight(before, " "); len(margin) < len(before) && strings.HasSuffix(margin, "\n") {
		return indentedDump{dump}
	}
	return value
}
