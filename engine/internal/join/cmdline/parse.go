// Package cmdline reads a component's arguments as its flag parser does.
package cmdline

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// Line is a parsed command line.
type Line struct {
	// Given lists the flags that the component knows, in order.
	Given []Given
	// Flags holds their values, repeats resolved.
	Flags *setting.Setting
	// Patterns are flag names with holes: any flag that fits one may be given.
	Patterns []string
	// Hole is a word that stands for any number of unknown arguments, or empty.
	Hole string
}

// Given is one use of a flag.
type Given struct {
	catalog.Flag
	setting.Origin
}

// underscoresSince is when the components other than the kubelet began to read _ as -.
const underscoresSince catalog.Minor = 23

type parser struct {
	component catalog.Component
	// command is empty unless the component is kubeadm.
	command catalog.Command
	minor   catalog.Minor
	known   map[string]catalog.Flag
	facts   setting.Facts
	rest    []model.Arg
	line    Line
	// strays counts the words that a command has been given and has no use for.
	strays int
	// bare is the flag just before, if it took no value.
	bare *Given
}

// Parse reads the arguments, and adds what the component would refuse or find
// odd to facts. Unlike the component, it goes on after a fault.
func Parse(component catalog.Component, minor catalog.Minor, args []model.Arg, facts setting.Facts) Line {
	p := parser{component: component, minor: minor, known: catalog.Flags(component, minor), facts: facts, rest: args}
	return p.parse()
}

// measured reports whether the catalog has all the flags.
func (p *parser) measured() bool { return p.command != "" || p.component.Descriptor().MeasuredFlags }

func (p *parser) parse() Line {
	p.line.Flags = setting.NewObject()
	for len(p.rest) > 0 {
		arg := p.take()
		bare := p.bare
		p.bare = nil
		switch word := arg.String(); {
		case arg.Role == model.Operand:
		case arg.Explained:
			p.line.Hole = word
		case source.StartsWithHole(word):
			p.line.Hole = word
			p.detachedValue()
		case word == "--":
			for len(p.rest) > 0 {
				p.stray(p.take(), nil)
			}
		case len(word) < 2 || word[0] != '-':
			p.stray(arg, bare)
		default:
			p.flag(arg)
		}
	}
	return p.line
}

func (p *parser) take() model.Arg {
	arg := p.rest[0]
	p.rest = p.rest[1:]
	return arg
}

// detachedValue takes the next word if it can only be the value of a flag whose type is not known.
func (p *parser) detachedValue() (source.Text, bool) {
	if len(p.rest) == 0 || p.rest[0].Role == model.Operand || strings.HasPrefix(p.rest[0].String(), "-") || source.StartsWithHole(p.rest[0].String()) {
		return source.Text{}, false
	}
	return p.take().Text, true
}

func (p *parser) flag(arg model.Arg) {
	key, value, hasValue := arg.Cut("=")
	origin := setting.Origin{Key: key, Value: value, Words: []source.Text{arg.Text}, Generated: arg.Generated}
	name, long := p.longName(key.String())
	switch {
	case !key.Known():
		p.line.Patterns = append(p.line.Patterns, strings.TrimLeft(name, "-"))
		if !hasValue {
			p.detachedValue()
		}
		return
	case !p.measured():
		p.unmeasuredFlag(origin, hasValue)
		return
	}
	flag, known := p.lookUp(name)
	if !long {
		flag, known = p.shorthand(name[1:])
		if known && key.Len() > len("-v") {
			origin.Key, origin.Value, hasValue = arg.Slice(0, len("-v")), arg.From(len("-v")), true
		}
	}
	if !known {
		if !hasValue {
			if value, ok := p.detachedValue(); ok {
				origin.Value, origin.Words = value, append(origin.Words, value)
			}
		}
		p.unknown(origin)
		return
	}
	origin.Name = "--" + flag.Name
	p.use(Given{Flag: flag, Origin: origin}, hasValue)
}

func (p *parser) lookUp(name string) (catalog.Flag, bool) {
	flag, known := p.known[name]
	if !known && p.command == "" && !p.usesGoFlags() && (p.component == catalog.Kubelet || p.minor >= underscoresSince) {
		flag, known = p.known[strings.ReplaceAll(name, "_", "-")]
	}
	return flag, known
}

// shorthand finds the flag in -v or -v2. A long name with one dash is a slip, and no shorthand.
func (p *parser) shorthand(word string) (catalog.Flag, bool) {
	if _, slip := p.known[word]; slip && len(word) > 1 {
		return catalog.Flag{}, false
	}
	for _, flag := range p.known {
		if flag.Shorthand != "" && flag.Name != "help" && strings.HasPrefix(word, flag.Shorthand) {
			return flag, true
		}
	}
	return catalog.Flag{}, false
}

// use finds the value of a known flag and records it.
func (p *parser) use(given Given, hasValue bool) {
	switch {
	case hasValue:
	case given.Bare != "":
		given.Value = source.Plain(given.Bare)
		p.bare = &given
	case len(p.rest) == 0:
		p.facts.Add("valuelessFlags", given.KeyOnly()).With("name", given.Flag.Name)
		p.line.Flags.Fields[given.Flag.Name] = &setting.Setting{Origin: given.Origin}
		return
	default:
		given.Value = p.take().Text
		given.Words = append(given.Words, given.Value)
	}
	p.line.Given = append(p.line.Given, given)
	value := p.value(given)
	if value.Kind != setting.Unknown || !given.Value.Known() {
		p.noteSwallowed(given)
	}
	p.noteQuotes(given, value)
	p.line.Flags.Fields[given.Flag.Name] = p.repeat(given, p.line.Flags.Fields[given.Flag.Name], value)
}

func (p *parser) noteQuotes(given Given, value *setting.Setting) {
	if text := value.Text; value.Kind == setting.String && len(text) > 2 && strings.ContainsAny(text[:1], `"'`) && text[0] == text[len(text)-1] {
		p.facts.Add("quotedValues", given.Origin).With("name", given.Flag.Name).With("value", text)
	}
	p.noteStrayCharacters(given, value)
}

// joinedTypes are the types of flags that rules get as one text, and whose uses add up as if commas stood between them.
var joinedTypes = []string{"colonSeparatedMultimapStringString", "pattern=N,...", "cidrs", "int32Slice"}

// repeat combines a flag's new value with its earlier one, which may be nil.
func (p *parser) repeat(given Given, earlier, later *setting.Setting) *setting.Setting {
	switch {
	case earlier == nil:
		return later
	case earlier.Kind == setting.List && later.Kind == setting.List && !p.usesGoFlags():
		later.Items, later.Open = append(earlier.Items, later.Items...), earlier.Open || later.Open
		return later
	case earlier.Kind == setting.Map && later.Kind == setting.Map:
		return earlier.Merge(later)
	case given.Flag.Name == "reserved-memory":
		// Every use counts, and the field gets them all.
		return later.Replacing(earlier)
	case slices.Contains(joinedTypes, given.Type):
		if later.Text = earlier.Text + "," + later.Text; earlier.Kind == setting.Unknown {
			later.Kind = setting.Unknown
		}
		return later.Replacing(earlier)
	}
	if !earlier.Generated && !later.Generated && earlier.Key.Span() != later.Key.Span() {
		p.facts.Add("repeatedFlags", earlier.Origin).
			With("name", given.Flag.Name).With("value", earlier.Value.String()).With("winner", later.Value.String()).
			WithBool("sameFile", earlier.Key.Span().File == later.Key.Span().File).
			Relating(later.Key.Span(), "this one counts")
	}
	return later.Replacing(earlier)
}
