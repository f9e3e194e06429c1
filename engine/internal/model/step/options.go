package step

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// options are the arguments of a program that reads them as GNU's getopt does.
type options struct {
	given    []option
	operands []source.Text
}

type option struct {
	name  string
	value source.Text
}

// parseOptions takes the names, without dashes, of the options that have a value. After a letter whose value is
// optional, and so can only be in the same word, stands a question mark.
func parseOptions(args []source.Text, valued string) (o options) {
	takesValue := func(name string) bool { return slices.Contains(strings.Fields(valued), name) }
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		var last option
		switch s := arg.String(); {
		case s == "--":
			o.operands = append(o.operands, args...)
			return o
		case len(s) < 2 || s[0] != '-':
			o.operands = append(o.operands, arg)
			continue
		case s[1] == '-':
			name, value, _ := arg.From(2).Cut("=")
			last = option{name.String(), value}
		default:
			at := 1
			for ; at < len(s)-1 && !takesValue(s[at:at+1]) && !takesValue(s[at:at+1]+"?"); at++ {
				o.given = append(o.given, option{name: s[at : at+1]})
			}
			last = option{s[at : at+1], arg.From(at + 1)}
		}
		if takesValue(last.name) && last.value.Len() == 0 && len(args) > 0 {
			last.value, args = args[0], args[1:]
		}
		o.given = append(o.given, last)
	}
	return o
}

func (o options) has(names ...string) bool { return len(o.values(names...)) > 0 }

func (o options) values(names ...string) (values []source.Text) {
	for _, given := range o.given {
		if slices.Contains(names, given.name) {
			values = append(values, given.value)
		}
	}
	return values
}

func hasShortOption(word string, letter byte) bool {
	return len(word) > 1 && word[0] == '-' && word[1] != '-' && strings.IndexByte(word, letter) > 0 && !strings.Contains(word, " ")
}
