package frontend

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/placeholder"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// Header is the top level of a document, which is enough to tell its shape.
type Header struct {
	APIVersion, Kind string
	Keys             []string
}

// HeaderOf returns the header of a parsed document.
func HeaderOf(node *yaml.Node) Header {
	var h Header
	for _, entry := range node.Members() {
		h.Keys = append(h.Keys, entry.Key.String())
		h.set(entry.Key.String(), entry.Value.String())
	}
	return h
}

// Skim reads a header without parsing, so that unrelated documents cost little
// and broken ones are still recognised.
func Skim(content string) Header {
	var h Header
	margin := -1
	for line := range skim.ContentLines(content) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if margin >= 0 && indent > margin {
			continue
		}
		key, value, ok := skim.KeyOf(line)
		if !ok {
			continue
		}
		margin = indent
		h.Keys = append(h.Keys, key)
		h.set(key, value)
	}
	return h
}

// set takes a top-level key that may be one of the header's two. Kubernetes takes these in any case.
func (h *Header) set(key, value string) {
	switch {
	case strings.EqualFold(key, "apiVersion") && (h.APIVersion == "" || key == "apiVersion"):
		h.APIVersion = value
	case strings.EqualFold(key, "kind") && (h.Kind == "" || key == "kind"):
		// There are only so many kinds, so KUBELET_CONFIGURATION is a wrong one.
		h.Kind = source.WithoutGuesses(source.Plain(value), func(name string) bool { return !placeholder.NamesSetting(name, key) }).String()
	}
}

var jsonHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[{,]\s*"?(apiVersion|kind)"?: *"?([^",}\s]*)`) })

// skimBroken is skim that also finds the header of JSON that does not parse. That
// may stand anywhere on a line, and comes before the headers of the objects inside.
func (l *List) skimBroken(file *model.File, content string) Header {
	h := Skim(content)
	if l.ShapeOf(h) == noShape && strings.Contains(content, "apiVersion") && (path.Ext(file.Name) == ".json" || strings.HasPrefix(skim.FirstLine(content), "{")) {
		for _, match := range slices.Backward(jsonHeader().FindAllStringSubmatch(content[:min(len(content), maxJSONHeader)], 2)) {
			h.set(match[1], match[2])
		}
	}
	return h
}

// maxJSONHeader is how far into a text its own header is looked for. One further on is likely another object's.
const maxJSONHeader = 500

// Has reports whether the document has one of some keys.
func (h Header) Has(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(h.Keys, key) })
}

// Group returns the API group as it is written.
func (h Header) Group() string { return signs.GroupOf(h.APIVersion) }
