package cmdline

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// noteStrayCharacters notes the first string of a flag's value that holds what only a shell, or nobody, would have taken away.
func (p *parser) noteStrayCharacters(given Given, value *setting.Setting) {
	for _, item := range append([]*setting.Setting{value}, value.Items...) {
		if item.Kind != setting.String {
			continue
		}
		if cause := strayCause(item.Text); cause != "" && (cause != "tilde" || isOneWord(given)) {
			p.facts.Add("strayCharacters", given.Origin).With("name", given.Flag.Name).With("value", item.Text).With("cause", cause)
			return
		}
	}
}

// isOneWord reports whether a file spells out --name=value. A shell expands a tilde that starts a word or a variable's value.
func isOneWord(given Given) bool {
	return len(given.Words) == 1 && given.Words[0].Literal() && strings.HasPrefix(given.Words[0].String(), "-")
}

func strayCause(text string) string {
	switch trimmed := strings.Trim(text, " \t"); {
	case len(text) > 1 && text[0] == '=':
		return "equals"
	case strings.HasPrefix(text, "~/"):
		return "tilde"
	case text == `""` || text == "''":
		return "empty-quotes"
	case strings.Trim(text, "“”‘’") != text:
		return "curly-quotes"
	case trimmed != text && trimmed != "":
		return "space"
	case strings.HasPrefix(text, "/") && strings.HasSuffix(text, ","):
		return "comma"
	default:
		return ""
	}
}
