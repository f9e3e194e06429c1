package jinja

import (
	"math"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/yamlwriter"
)

// toYAML lays data out as Ansible's to_yaml does.
func (o operation) toYAML() eval.Value {
	d := yamlwriter.Dialect{
		Step: o.count(byName, "indent", 2), Width: o.count(byName, "width", 80), Flow: eval.Maybe,
		Start: o.flag(byName, "explicit_start"), Style: pythonStyle, Float: pythonFloat,
	}
	if o.name == "to_nice_yaml" {
		d.Step, d.Flow = o.count(0, "indent", 4), eval.No
	}
	if flow := o.arg(byName, "default_flow_style"); flow.Kind == eval.Bool {
		d.Flow = o.Truth(flow)
	}
	if d.Step < 2 || d.Step > 9 {
		d.Step = 2
	}
	if d.Width < 0 {
		d.Width = math.MaxInt
	} else if d.Width <= 2*d.Step {
		d.Width = 80
	}
	if o.sortsKeys(true) {
		d.Order = func(a, b eval.Value) int {
			order, _ := eval.Order(a, b)
			return order
		}
	}
	return eval.NewString(yamlwriter.Write(o.Run, o.subject, d))
}

func pythonFloat(s string) string {
	if strings.Contains(s, ".") {
		return s
	}
	return strings.Replace(s, "e", ".0e", 1)
}

// otherType matches what PyYAML would not read back as a string.
var otherType = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(|~|=|<<|[Nn]ull|NULL|[Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|false|False|FALSE|[Oo]n|ON|[Oo]ff|OFF` +
		`|[-+]?(0b[01_]+|0[0-7_]*|0x[\da-fA-F_]+|[1-9][\d_]*(:[0-5]?\d)*|\d[\d_]*(:[0-5]?\d)+\.[\d_]*|\d[\d_]*\.[\d_]*([eE][-+]\d+)?|\.(inf|Inf|INF))` +
		`|\.\d[\d_]*([eE][-+]\d+)?|\.(nan|NaN|NAN)|\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?([Tt]| +)\d\d?:\d\d:\d\d(\.\d*)?( *(Z|[-+]\d\d?(:\d\d)?))?)$`)
})

// pythonStyle leaves a string bare if it can be, else puts it in single quotes, else in double ones.
func pythonStyle(s string, inFlow bool) yamlwriter.Style {
	needsEscapes := strings.ContainsFunc(s, func(c rune) bool { return c != '\n' && unicode.IsControl(c) }) ||
		strings.Contains(s, " \n") || strings.Contains(s, "\n ")
	switch {
	case needsEscapes || source.HasHole(s):
		return yamlwriter.JSON
	case otherType().MatchString(s) || yamlwriter.NeedsQuotes(s, inFlow):
		return yamlwriter.Single
	}
	return yamlwriter.Plain
}
