// Package glob matches paths against patterns in the style of .gitignore.
package glob

import (
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Pattern is a compiled glob. One without a slash matches a name at any depth, one with a slash is anchored at the
// root, and one that ends in a slash matches only folders.
type Pattern struct {
	glob string
	// prefix and suffix are the literal ends of the glob, which reject most paths cheaply.
	prefix, suffix       string
	anchored, onlyFolder bool
}

// Compile parses a pattern.
func Compile(pattern string) (Pattern, error) {
	var p Pattern
	p.glob, p.onlyFolder = strings.CutSuffix(pattern, "/")
	p.anchored = strings.Contains(p.glob, "/")
	p.glob = strings.TrimPrefix(strings.TrimPrefix(p.glob, "./"), "/")
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*" // what is inside the folder, and not the folder itself
	}
	if p.glob == "" || !doublestar.ValidatePattern(p.glob) {
		return Pattern{}, fmt.Errorf("%q is not a valid glob", pattern)
	}
	const special = `*?[]{}\`
	p.prefix = p.glob
	if first := strings.IndexAny(p.glob, special); first >= 0 {
		p.prefix = p.glob[:first]
	}
	p.suffix = strings.TrimPrefix(p.glob[strings.LastIndexAny(p.glob, special)+1:], "/")
	return p, nil
}

// Matches reports whether the pattern names the file or folder itself.
func (p *Pattern) Matches(name string, folder bool) bool {
	if p.onlyFolder && !folder || !strings.HasSuffix(name, p.suffix) {
		return false
	}
	if !p.anchored {
		name = name[strings.LastIndexByte(name, '/')+1:]
	}
	return strings.HasPrefix(name, p.prefix) && doublestar.MatchUnvalidated(p.glob, name)
}

// Set is a list of patterns.
type Set []Pattern

// CompileAll parses patterns.
func CompileAll(patterns []string) (Set, error) {
	set := make(Set, len(patterns))
	for i, pattern := range patterns {
		var err error
		if set[i], err = Compile(pattern); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Matches reports whether any pattern names the file or folder itself.
func (s Set) Matches(name string, folder bool) bool {
	for i := range s {
		if s[i].Matches(name, folder) {
			return true
		}
	}
	return false
}

// Covers reports whether any pattern names the file or a folder above it.
func (s Set) Covers(file string) bool {
	for name := file; name != "." && name != "/"; name = path.Dir(name) {
		if s.Matches(name, name != file) {
			return true
		}
	}
	return false
}
