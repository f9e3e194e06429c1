package unread

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog/naming"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/braces"
)

// componentWords name a component in a source file, besides the words of all front ends. A key has no colon after it in every language.
var componentWords = []string{"apiserver", "apiServer", "api_server", "controllerManager", "controller_manager", "controller-manager"}

// mayMatter reports whether a text names a component in more than its prose. Most files that hold such a word are
// schemas or dashboards, and large, so this spares them their outline.
func (s *search) mayMatter(language *braces.Language, text source.Text) bool {
	for term := range language.Terms(text) {
		switch {
		case term == "kubernetes" && (language == braces.Nix || language == braces.TOML):
			return true
		case !s.Mentions(term) && !signs.ContainsAny(term, componentWords):
		case !strings.ContainsAny(term, " \n") && namesComponent(term), isBottlerocket(term), s.holdsFile(term):
			return true
		case strings.Contains(term, " --") && slices.ContainsFunc(strings.Fields(term), func(word string) bool { return naming.Program(word) != "" }):
			return true
		}
	}
	return false
}

// namesComponent reports whether a word is a component's key, program or image, or the kind of a form.
func namesComponent(word string) bool {
	component, _, _ := naming.Image(source.Plain(word))
	return component != "" || naming.Program(word) != "" || meaningOf(word).component != "" ||
		slices.ContainsFunc(forms(), func(f *form) bool { return f.kind() == word || slices.Equal(f.path, []string{word}) && f.within == "" })
}
