package distribution

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// FlagMap reads a map of names without dashes into the flags of a part. The path names the map in messages.
// An item of a list is one flag, so the front end must remark on a list that its distribution does not take.
func (p *Part) FlagMap(path string, flags *yaml.Node) {
	if p.Spelling == nil {
		p.Spelling = &model.Spelling{List: path}
	}
	if flags.Is(yaml.Map) && p.Spelling.List == path {
		p.Spelling.Map = flags
	}
	for _, entry := range flags.Members() {
		values, item := []*yaml.Node{entry.Value}, &model.Item{Words: []source.Text{entry.Key}, Key: entry.Key}
		if entry.Value.Is(yaml.List) {
			values = entry.Value.Items
		}
		for _, value := range values {
			text := value.Text()
			if value.Is(yaml.Map) || value.Is(yaml.List) {
				text = source.Hole(entry.Key.String(), value.Span())
			}
			p.Flags = append(p.Flags, model.Arg{Text: model.FlagWord(entry.Key, text), Item: item})
		}
	}
	if IsOpen(flags) {
		p.Flags = append(p.Flags, MoreFlags(path))
	}
}

// MoreFlags stands for any number of flags that are not known.
func MoreFlags(name string) model.Arg { return model.Arg{Text: source.Hole(name, source.Span{})} }

// IsOpen reports whether a value may have members that it does not show.
func IsOpen(node *yaml.Node) bool { return node != nil && (node.Open || node.Kind == yaml.Unknown) }

// flagName returns the name of the flag that a word is, or empty text.
func flagName(word source.Text) source.Text {
	if key, _, _ := word.Cut("="); strings.HasPrefix(key.String(), "--") {
		return key.From(len("--"))
	}
	return source.Text{}
}

// addFlags gives the launch the distribution's own flags, and then the user's.
func (b *builder) addFlags() {
	given := b.passedFlags()
	for _, fact := range b.facts {
		if fact.Effect == Advises {
			b.launch.Stock = append(b.launch.Stock, fact.Name)
		}
		if !slices.Contains([]Effect{Sets, Precedes, Joins, Forces}, fact.Effect) {
			continue
		}
		b.launch.Stock = append(b.launch.Stock, fact.Name)
		at := slices.IndexFunc(given, func(arg model.Arg) bool { return flagName(arg.Text).String() == fact.Name })
		switch {
		case fact.Unconfirmed:
			b.launch.Unseen = append(b.launch.Unseen, fact.Name)
		case at < 0 || fact.Effect == Precedes:
			b.launch.Args = append(b.launch.Args, model.Arg{Text: model.FlagWord(source.Plain(fact.Name), b.fill(fact.Value)), Generated: true})
		case fact.Effect == Joins:
			given[at].Text = joined(given[at].Text, b.fill(fact.Value))
		}
	}
	b.launch.Args = append(b.launch.Args, given...)
	for _, arg := range given {
		// A flag is the only way to set what the distribution keeps out of the file.
		name := flagName(arg.Text).String()
		field, _, _ := strings.Cut(catalog.Flags(b.Part.Component, b.minor)[name].Field, ".")
		if _, kept := b.find(field, DeniesField, ForcesField); kept || b.Part.FlagsOnly && field != "" {
			b.launch.Stock = append(b.launch.Stock, name)
		}
	}
}

// passedFlags returns those of the user's flags that may reach the component.
func (b *builder) passedFlags() (passed []model.Arg) {
	list := ""
	if b.Part.Spelling != nil {
		list = b.Part.Spelling.List
	}
	dropsValue := false
	for _, arg := range b.Part.Flags {
		name := flagName(arg.Text)
		fact, found := b.find(name.String(), Denies, Forces)
		switch {
		case dropsValue && !strings.HasPrefix(arg.String(), "-"):
			dropsValue = false
		case found && !arg.Generated && b.refuse(fact, name, list):
			dropsValue = !strings.Contains(arg.String(), "=")
		default:
			passed, dropsValue = append(passed, arg), false
		}
	}
	return passed
}

// joined puts the items of a stock value before those of a flag, but for the ones that the flag repeats.
func joined(flag, stock source.Text) source.Text {
	key, value, _ := flag.Cut("=")
	own := strings.Split(value.String(), ",")
	parts := []source.Text{key, source.Plain("=")}
	for _, item := range stock.Split(",") {
		if item.Len() > 0 && !slices.Contains(own, item.String()) {
			parts = append(parts, item, source.Plain(","))
		}
	}
	if value.Len() == 0 && len(parts) > 2 {
		parts = parts[:len(parts)-1]
	}
	return source.Concat(append(parts, value)...)
}
