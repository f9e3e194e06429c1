package effective

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// mentionedFlag matches a flag in a message, with the character before it and a value after it.
var mentionedFlag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s("])--(\w+(?:[-_]\w+)*)(=\S*[^\s.,;:?])?`)
})

// Respell writes the flags in a built-in rule's message as the user of the launcher does. A flag
// that the user has not written is said, where it is last named, to go into the launcher's list.
func (c *Component) Respell(message string) string {
	if c.Name == catalog.Etcd {
		message = c.respellEtcd(message)
	}
	spelling := c.Launch.Spelling
	if spelling == nil {
		return message
	}
	if len(spelling.Fields) > 0 {
		message = respellFields(message, spelling.Fields)
	}
	var out strings.Builder
	done := 0
	for _, at := range mentionedFlag().FindAllStringSubmatchIndex(message, -1) {
		name, nameAndValue := message[at[4]:at[5]], message[at[4]:at[1]]
		_, known := catalog.Flags(c.Name, c.OwnMinor())[name]
		out.WriteString(message[done:at[3]])
		switch done = at[1]; {
		case c.isItem(name) && !c.Launch.Traits.FixedKeys:
			out.WriteString(nameAndValue)
		case spelling.Settings[name] != "":
			out.WriteString(spelling.Settings[name] + strings.Replace(message[at[5]:at[1]], "=", ": ", 1))
		case known && c.Launch.Traits.FixedKeys && !slices.Contains(c.Launch.Stock, name):
			out.WriteString("--" + nameAndValue + " (for which " + string(c.Launch.Launcher) + " has no key)")
		case !known || spelling.List == "":
			out.WriteString("--" + nameAndValue)
		case strings.Contains(message[done:], "--"+name):
			out.WriteString(nameAndValue)
		default:
			out.WriteString(nameAndValue + " in " + spelling.List)
		}
	}
	return out.String() + message[done:]
}

// mentionedField matches what may be the path of a field, with the character before it.
var mentionedField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|[\s(])[a-z]\w*([A-Z]|\.\w)\w*(\.\w+)*`) })

func respellFields(message string, keys map[string]string) string {
	return mentionedField().ReplaceAllStringFunc(message, func(match string) string {
		field := strings.TrimLeft(match, " \t\n(")
		return strings.TrimSuffix(match, field) + cmp.Or(keys[field], field)
	})
}

// KeyFor returns the key that gives a flag, a field or a member of one, or "". The launcher must have fixed keys.
func (c *Component) KeyFor(name string) string {
	flag, isFlag := strings.CutPrefix(name, "--")
	keys := c.Launch.Spelling.Fields
	if isFlag {
		keys = c.Launch.Spelling.Settings
	}
	for end := len(flag); end > 0; end = strings.LastIndexAny(flag[:end], ".[") {
		if key := keys[flag[:end]]; key != "" {
			return key
		}
	}
	return ""
}

// LacksKey reports whether a path of the rule input is a flag or field that the launcher gives no way to set.
func (c *Component) LacksKey(path []string) bool {
	switch spelling := c.Launch.Spelling; {
	case !c.Launch.Traits.FixedKeys || len(path) < 2 || c.Root.Get(path...).AnyWritten():
		return false
	case path[0] == Flags:
		return spelling.Settings[path[1]] == ""
	case path[0] == Config:
		return spelling.Fields[path[1]] == "" && spelling.Fields[strings.Join(path[1:], ".")] == ""
	default:
		return false
	}
}

// isItem reports whether the user has put a flag into the launcher's list.
func (c *Component) isItem(name string) bool {
	return slices.ContainsFunc(c.Launch.Args, func(arg model.Arg) bool {
		rest, found := strings.CutPrefix(arg.String(), "--"+name)
		return arg.Item != nil && found && (rest == "" || rest[0] == '=' || rest[0] == ' ')
	})
}
