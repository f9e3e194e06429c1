package toml

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// masked is a text in which the holes outside strings and comments have given way to TOML of the same length.
type masked struct {
	data []byte
	// unknown holds the offsets of the values that stand for holes.
	unknown map[int]bool
	// hasGaps says that a whole line was taken out.
	hasGaps bool
}

func mask(text string) masked {
	m := masked{data: []byte(text), unknown: map[int]bool{}}
	end := 0
	for line := range strings.Lines(text) {
		start := end
		end += len(line)
		if line = strings.TrimRight(line, "\r\n"); !source.HasHole(line) || parses(line) || parses("items = ["+line+"\n]") {
			continue
		}
		content := m.data[start : start+len(line)]
		if key, _, assigns := strings.Cut(line, "="); assigns && !source.HasHole(key) && parses(key+"=0") {
			content = content[len(key)+1:]
			copy(content, "'"+strings.Repeat(" ", len(content)-2)+"'")
			m.unknown[start+len(key)+1] = true
		} else {
			copy(content, strings.Repeat(" ", len(content)))
			m.hasGaps = true
		}
	}
	return m
}

func parses(text string) bool {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for parser.NextExpression() {
		continue
	}
	return parser.Error() == nil
}
