package mention

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/source"
)

// Pointer is a path into a document, in a JSON patch or in one of kustomize's replacements.
type Pointer struct {
	Span  source.Span
	Steps []string
}

// pointerPattern matches a JSON patch's path, and a dotted path to an item of a command line.
var pointerPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:path|from)\\?["']?[ \t]*[:=][ \t]*\\?["']?(/[\w/~.-]+)|(\.(?:command|args)[.\[]\d+)`)
})

// Pointers returns the pointers that may lead into a file.
func (x *Index) Pointers(target string) []Pointer {
	var found []Pointer
	reaches := map[*source.File]bool{}
	for _, pointer := range x.pointers() {
		patch := pointer.Span.File
		if _, known := reaches[patch]; !known {
			reaches[patch] = x.kustomizations().mayPatch(patch, target)
		}
		if reaches[patch] {
			found = append(found, pointer)
		}
	}
	return found
}

// hasOperation matches the operation of a JSON patch.
var hasOperation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`op\\?["']?[ \t]*[:=][ \t]*\\?["']?(?:add|remove|replace|move|copy|test)\b`)
})

func (x *Index) findPointers() []Pointer {
	var found []Pointer
	mayPoint := func(content []byte) bool {
		return bytes.Contains(content, []byte("containers.")) || bytes.Contains(content, []byte("containers[")) || hasOperation().Match(content)
	}
	for _, file := range x.search(Below("."), mayPoint) {
		for l := range outline(file) {
			for _, match := range pointerPattern().FindAllStringSubmatch(l.String(), -1) {
				steps := strings.Split(match[1], "/")
				if match[1] == "" {
					steps = strings.Split(strings.ReplaceAll(match[2], "[", "."), ".")
				}
				found = append(found, Pointer{Span: l.Span, Steps: steps[1:]})
			}
		}
	}
	return found
}

// After returns the step that follows a key.
func (p Pointer) After(key string) (step string, found bool) {
	for i, step := range p.Steps[:len(p.Steps)-1] {
		if step == key {
			return p.Steps[i+1], true
		}
	}
	return "", false
}

// Index returns the index that the pointer has for a list.
func (p Pointer) Index(list string) (index int, found bool) {
	step, _ := p.After(list)
	index, err := strconv.Atoi(step)
	return index, err == nil
}
