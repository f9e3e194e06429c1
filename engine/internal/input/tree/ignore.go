package tree

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/glob"
)

const ignoreFileName = ".gitignore"

// IgnoreFile is a file of git's ignore patterns that lies outside the root.
type IgnoreFile struct {
	// ToRoot is the path from the folder that its patterns apply to, down to the root.
	ToRoot  string
	Content string
}

// ignores is one ignore file, linked to those of lower precedence. Nil ignores nothing.
type ignores struct {
	weaker *ignores
	// To make a path of the tree relative to the ignore file, drop its first strip bytes and put prefix in front.
	strip  int
	prefix string
	rules  []ignoreRule
}

type ignoreRule struct {
	glob.Pattern
	negated bool
}

func outerIgnores(files []IgnoreFile) *ignores {
	var all *ignores
	for _, file := range files {
		all = &ignores{weaker: all, prefix: join(file.ToRoot, ""), rules: parseIgnores(file.Content)}
	}
	return all.unlessIgnoringAllOf(".")
}

// with adds a folder's .gitignore, if its entries include one. Like git, it skips one that it cannot read.
func (g *ignores) with(fsys fs.FS, folder string, entries []fs.DirEntry) *ignores {
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ignoreFileName && e.Type().IsRegular() }) {
		return g
	}
	file, err := ReadFile(fsys, join(folder, ignoreFileName))
	if err != nil {
		return g
	}
	return &ignores{weaker: g, strip: len(join(folder, "")), rules: parseIgnores(file.Content)}
}

// unlessIgnoringAllOf returns the rules, or nil if they ignore everything in a folder that the user asked for, as
// "out/*" does. It tests that with a file name that no pattern would list, and that only a wildcard can match.
func (g *ignores) unlessIgnoringAllOf(folder string) *ignores {
	if g.match(join(folder, "\x00"), false) {
		return nil
	}
	return g
}

func (g *ignores) match(path string, folder bool) bool {
	for ; g != nil; g = g.weaker {
		relative := g.prefix + path[g.strip:]
		for _, rule := range slices.Backward(g.rules) {
			if rule.Matches(relative, folder) {
				return !rule.negated
			}
		}
	}
	return false
}

func parseIgnores(content string) []ignoreRule {
	var rules []ignoreRule
	literalBraces := strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, `{`, `\{`, `}`, `\}`)
	for line := range strings.Lines(content) {
		line = strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimRight(line, " ")
		if trimmed != line && strings.HasSuffix(trimmed, `\`) {
			trimmed += " "
		}
		if strings.HasPrefix(trimmed, "#") {
			continue
		}
		trimmed, negated := strings.CutPrefix(trimmed, "!")
		// To git, a pattern that starts with "./" matches nothing.
		if pattern, err := glob.Compile(literalBraces.Replace(trimmed)); err == nil && !strings.HasPrefix(trimmed, "./") {
			rules = append(rules, ignoreRule{Pattern: pattern, negated: negated})
		}
	}
	return rules
}
