package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/render/hcl"
)

// passedOn matches an argument that is given the value of a variable or a local.
var passedOn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w-]+)"?[ \t]*[=:][ \t]*(?:var|local)\.([\w.-]+)[ \t]*(?:[,})\r\n#]|$)`)
})

// terraform finds the secrets that a module names apart from their values: in the block of a variable, or by passing one on.
func (f *finder) terraform() {
	content := f.file.Content
	if !slices.Contains([]string{".tf", ".tofu", ".hcl"}, path.Ext(f.file.Path)) || !strings.Contains(content, "sensitive") && !f.worthParsing(content) {
		return
	}
	for _, match := range passedOn().FindAllStringSubmatch(content, -1) {
		if name := lastPart(match[2]); f.suspect(match[1]) >= likely && !slices.Contains(everydayNames, name) {
			f.sources = append(f.sources, name)
		}
	}
	body, fault := hcl.Parse(f.file.Text())
	if fault != nil {
		return
	}
	for _, block := range body.Blocks {
		if block.Type.String() != "variable" || len(block.Labels) != 1 {
			continue
		}
		name := block.Labels[0].String()
		level := f.suspect(name)
		if sensitive := block.Body.Get("sensitive"); sensitive != nil && sensitive.Span().String() == "true" {
			level, f.sources = certain, append(f.sources, name)
		}
		if fallback := block.Body.Get("default"); fallback != nil {
			written := f.file.Text().Slice(fallback.Span().Start, fallback.Span().End)
			if strings.HasPrefix(written.String(), "<<") {
				f.assign(level, written)
			}
			for _, s := range quotedString().FindAllStringIndex(written.String(), -1) {
				f.assign(level, written.Slice(s[0]+1, s[1]-1))
			}
		}
	}
}

var quotedString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`) })
