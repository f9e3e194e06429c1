package signs

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// configurationKind matches a line with the kind of a component's document, whose apiVersion may be computed.
var configurationKind = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^["' ]*kind\W+(\w*Configuration|(Kube|Encryption|CredentialProvider|Node|Cluster)?Config|Kube\w+Config)\W*$`)
})

// MayConfigure reports whether any branch of a template could configure a
// component, judging by its source. Most templates that mention one only mount
// its folder or wait for its service, and are not worth exploring.
func (f *Filter) MayConfigure(content string) bool {
	objects := strings.Contains(content, "apiVersion:")
	settings, mention, top := false, false, ""
	for line := range strings.Lines(content) {
		if key, _, isKey := strings.Cut(line, ":"); isKey && skim.IsIdentifier(key) {
			top = key
		} else if isKey && f.isSection(top, strings.TrimSpace(key)) {
			return true
		}
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case f.startsDocument(line), f.hasKey(line), f.ShowsCommand(line), ContainsAny(line, f.all.Lines), objects && f.startsProgram(line):
			return true
		case !objects:
			settings, mention = settings || passesSettings(line), mention || f.isOnTopic(line)
		}
	}
	return settings && mention
}

// passesSettings reports whether a line could be part of a unit, an env file or a command line.
func passesSettings(line string) bool {
	name, _, assigns := strings.Cut(strings.TrimPrefix(line, "export "), "=")
	return assigns && name == strings.ToUpper(name) || line == "[Service]" || strings.Contains(line, "--") && line != "---" ||
		strings.Contains(line, " include ") || strings.Contains(line, "clusters:")
}

// startsDocument reports whether a line is from the header of a component's document, or of one that embeds such documents.
func (f *Filter) startsDocument(line string) bool {
	return !strings.Contains(line, "Webhook") &&
		(strings.Contains(line, "/") && ContainsAny(line, f.all.Groups) || strings.Contains(line, "kind") && configurationKind().MatchString(line))
}

func (f *Filter) isSection(top, key string) bool {
	return slices.ContainsFunc(f.all.Sections, func(section string) bool {
		outer, inner, _ := strings.Cut(section, ".")
		return outer == top && inner == key
	})
}

func (f *Filter) hasKey(line string) bool {
	key, _, _ := skim.KeyOf(line)
	return f.isKey(key)
}

// isOnTopic is [Filter.Mentions] in any case, and with the topics.
func (f *Filter) isOnTopic(line string) bool {
	lower := strings.ToLower(line)
	return f.Mentions(line) || f.Mentions(lower) || ContainsAny(lower, f.all.Topics)
}

// startsProgram reports whether a line of a Kubernetes object could run a component.
func (f *Filter) startsProgram(line string) bool {
	line = strings.TrimLeft(line, "- ")
	if key, value, isKey := strings.Cut(line, ": "); isKey && !strings.Contains(key, " ") {
		if line = value; key != "command" && key != "args" && key != "image" {
			return false
		}
	}
	if !f.Mentions(line) {
		return false
	}
	words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"'[]:,`, r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return path.Base(word) == "hyperkube" || naming.Program(word[strings.LastIndexByte(word, '/')+1:]) != ""
	})
}

// NamesComponent reports whether the path or the name of an installed file says
// that it configures a component, whatever its template looks like.
func (f *Filter) NamesComponent(installed string) bool {
	name := path.Base(installed)
	return slices.ContainsFunc(f.all.Names, func(sign string) bool {
		return strings.HasPrefix(name, sign) || strings.Contains(sign, "/") && strings.Contains(installed, sign)
	})
}
