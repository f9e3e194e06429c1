package cmdline

import (
	"cmp"
	"maps"
	"strings"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// unknown records a flag that the component does not take, with the likeliest reason.
func (p *parser) unknown(origin setting.Origin) {
	if origin.Generated && !origin.Written() {
		return
	}
	written := origin.Key.String()
	name := strings.TrimLeft(written, "-")
	dashed := strings.ReplaceAll(name, "_", "-")
	origin.Name = written
	if successor := p.command.SuccessorOf(name, p.minor); successor != "" {
		p.facts.Add("removedFlags", origin.KeyOnly()).With("name", name).With("written", written).With("replacement", successor).With("field", "").
			Because(setting.Absence{Cause: setting.Removed, Since: catalog.Oldest()})
		return
	}
	history := catalog.FlagHistory(p.component, dashed)
	if p.command != "" {
		history = p.command.FlagHistory(dashed)
	}
	absence := setting.AbsenceOf(history, p.minor)
	meant, slip := p.slip(written, name, dashed)
	if slip != "" {
		absence = setting.Absence{Cause: slip}
	}

	kind := "unknownFlags"
	if absence.Cause == setting.Removed {
		kind = "removedFlags"
	}
	fact := p.facts.Add(kind, origin.KeyOnly()).With("name", name).With("written", written).Because(absence)
	switch {
	case absence.Cause == setting.Removed:
		last := history[len(history)-1].Fact
		if p.command != "" {
			last.Replacement = cmp.Or(p.known[strings.TrimPrefix(name, "experimental-")].Name, last.Replacement)
		}
		fact.With("replacement", p.known[last.Replacement].Name).With("field", last.Field)
		if last.Gate != "" {
			fact.With("gate", last.Gate)
		}
	case slip != "":
		fact.With("suggestion", meant).WithBool("sure", true).WithList("owners", nil)
	default:
		fact.Suggesting(name, maps.Keys(p.known)).WithList("owners", p.owners(dashed)).
			With("field", schema.FieldNamedLike(dashed, p.component, p.minor))
	}
}

// slip recognises the name of a real flag that is written in a way the parser refuses.
func (p *parser) slip(written, name, dashed string) (meant string, cause setting.Cause) {
	if first, _, spaced := strings.Cut(name, " "); spaced {
		return p.known[first].Name, "space"
	}
	switch meant = p.known[dashed].Name; {
	case meant == "":
		return "", ""
	case written != "--"+name && (written != "-"+name || !p.usesGoFlags()):
		return meant, "dashes"
	default:
		return meant, "underscores"
	}
}

// owners lists the other components that take a flag.
func (p *parser) owners(name string) []string {
	var owners []string
	if p.command != "" {
		return p.commandsWith(name)
	}
	for _, other := range catalog.WithRole(catalog.ControlPlaneDaemon, catalog.NodeDaemon) {
		if _, ok := catalog.FlagHistory(other, name).At(p.minor); ok {
			owners = append(owners, string(other))
		}
	}
	return owners
}

// stray records a word that is neither a flag nor a value. after is the flag
// before it, if that took no value.
func (p *parser) stray(arg model.Arg, after *Given) {
	if !p.measured() {
		return
	}
	origin := setting.Origin{Name: arg.String(), Value: arg.Text, Words: []source.Text{arg.Text}, Generated: arg.Generated}
	word, left := arg.String(), len(p.rest)
	cause, flag := "word", ""
	name, _, _ := strings.Cut(strings.TrimLeftFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }), "=")
	switch {
	case word == "":
		cause = "empty"
	case p.command != "" && isOperator(word):
		// The rest of the line was meant for a shell too.
		cause, p.rest = "operator", nil
	case p.known[name].Name != "" && (strings.Contains(word, "=") || word != name):
		cause, flag = "dashes", name
		if p.command != "" && p.known[name].Bare == "" && !strings.Contains(word, "=") {
			p.detachedValue()
		}
	case after != nil:
		cause, flag = "detached", after.Flag.Name
		origin.Key, origin.Words = after.Key, []source.Text{after.Key, arg.Text}
		// The flag was not meant to be true, so nothing should be judged on that.
		p.line.Flags.Fields[flag].Kind = setting.Unknown
	}
	if len(p.line.Given) > 0 && flag == "" {
		flag = p.line.Given[len(p.line.Given)-1].Flag.Name
	}
	fact := p.facts.Add("strayArgs", origin).With("value", word).With("cause", cause).With("flag", flag)
	if p.command != "" {
		fact.WithBool("counted", p.command.At(p.minor).Operands != catalog.AnyOperands)
		for more := cause == "word"; more; {
			_, more = p.detachedValue()
		}
		p.strays += 1 + left - len(p.rest)
	}
}

// noteSwallowed records a flag of the component that has become part of another's value.
func (p *parser) noteSwallowed(given Given) {
	if !strings.Contains(given.Value.String(), "--") {
		return
	}
	for word := range strings.FieldsSeq(given.Value.String()) {
		name, _, _ := strings.Cut(word, "=")
		if name, ok := strings.CutPrefix(name, "--"); ok && p.known[name].Name != "" {
			p.facts.Add("swallowedFlags", given.Origin).With("name", name).With("by", given.Flag.Name)
			// What it was meant to set is anyone's guess.
			p.line.Patterns = append(p.line.Patterns, name)
		}
	}
}
