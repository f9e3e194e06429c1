package mention

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Pointer is a path into a document, in a JSON patch, one of kustomize's replacements, or a call of yq.
type Pointer struct {
	Span  source.Span
	Steps []string
}

// pointerPattern matches a JSON patch's path, and a dotted path into a command line or into kubeadm's arguments.
var pointerPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:path|from)\\?["']?[ \t]*[:=][ \t]*\\?["']?(/[\w/~.-]+)|(\bcontainers[.\[]\S*?\.(?:command|args)[.\[]\d+|(?:\.\w+)+\.\w*[eE]xtraArgs\b[.\["\w-]*)`)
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
		return slices.ContainsFunc([]string{"containers.", "containers[", ".extraArgs", ".kubeletExtraArgs"}, func(step string) bool {
			return bytes.Contains(content, []byte(step))
		}) || hasOperation().Match(content)
	}
	for _, file := range x.search(Below("."), mayPoint) {
		for l := range linesOf(file) {
			for _, match := range pointerPattern().FindAllStringSubmatch(l.String(), -1) {
				steps := strings.Split(match[1], "/")
				if match[1] == "" {
					// In a template expression, a dotted path reads the template's own values, and points into no
					// document.
					if strings.Contains(l.String(), "{{") && !strings.Contains(l.String(), "yq") {
						continue
					}
					steps = strings.Split(strings.NewReplacer(".[", ".", "[", ".", `"`, "").Replace(match[2]), ".")
				}
				found = append(found, Pointer{Span: l.Span, Steps: steps[1:]})
			}
		}
	}
	return found
}

// rewriting matches the start of a line that finds its place in a file by a pattern.
var rewriting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(?:sed|perl) |\b(?:regexp?|insertafter|insertbefore|search_string|pattern|match|after)\s*(?::|=>?)`)
})

// Rewrites finds the lines that look for a text in order to edit a file, as sed and Ansible's lineinfile do.
func (x *Index) Rewrites(scope Scope, text string) []source.Span {
	return x.linesWith(scope, text, rewriting())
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
