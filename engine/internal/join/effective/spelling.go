package effective

import (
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
	spelling := c.Launch.Spelling
	if spelling == nil {
		return message
	}
	var out strings.Builder
	done := 0
	for _, at := range mentionedFlag().FindAllStringSubmatchIndex(message, -1) {
		name, nameAndValue := message[at[4]:at[5]], message[at[4]:at[1]]
		_, known := catalog.Flags(c.Name, c.Minor)[name]
		out.WriteString(message[done:at[3]])
		switch done = at[1]; {
		case c.isItem(name):
			out.WriteString(nameAndValue)
		case spelling.Settings[name] != "":
			out.WriteString(spelling.Settings[name] + strings.Replace(message[at[5]:at[1]], "=", ": ", 1))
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

// isItem reports whether the user has put a flag into the launcher's list.
func (c *Component) isItem(name string) bool {
	return slices.ContainsFunc(c.Launch.Args, func(arg model.Arg) bool {
		rest, found := strings.CutPrefix(arg.String(), "--"+name)
		return arg.Item != nil && found && (rest == "" || rest[0] == '=' || rest[0] == ' ')
	})
}
