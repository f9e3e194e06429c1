package cmdline

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// unmeasuredFlag records a flag of a component whose flags the catalog does not hold, such as k3s.
// It follows Go's own flag package, which takes one dash or two.
func (p *parser) unmeasuredFlag(origin setting.Origin, hasValue bool) {
	if !hasValue {
		origin.Value = source.Plain("true")
		if value, ok := p.detachedValue(); ok {
			origin.Value, origin.Words = value, append(origin.Words, value)
		}
	}
	name := strings.TrimLeft(origin.Key.String(), "-")
	if written := origin.Key.String(); strings.HasPrefix(written, "---") {
		p.facts.Add("unknownFlags", origin.KeyOnly()).With("name", name).With("written", written).
			Because(setting.Absence{Cause: "dashes"}).With("suggestion", name).WithBool("sure", true).WithList("owners", nil)
	}
	origin.Name = "--" + name
	p.line.Given = append(p.line.Given, Given{Flag: catalog.Flag{Name: name}, Origin: origin})
	p.line.Flags.Put([]string{name}, untypedValue(origin))
}

func untypedValue(origin setting.Origin) *setting.Setting {
	text := origin.Value.String()
	if on, err := strconv.ParseBool(text); err == nil && len(text) > 1 {
		return setting.Scalar(setting.Bool, strconv.FormatBool(on), origin)
	}
	return setting.Scalar(setting.String, text, origin)
}
