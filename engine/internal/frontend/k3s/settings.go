package k3s

import (
	"cmp"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// settings are the options of one node, from its files and its command line together. They are the same on every minor.
type settings struct {
	product catalog.Component
	// either says that the product is only a guess, so the options of both are taken.
	either   bool
	role     role
	provider model.Provider
	values   map[string][]value
	// open says that there may be options that are not known, such as those behind a placeholder.
	open bool
	// uses are the keys and options as they are written, known or not.
	uses    []use
	remarks []model.Remark
	// replacedFiles are those that a later file took a list of flags from.
	replacedFiles []*model.File
}

// value is an option's value, or one item of it.
type value struct {
	source.Text
	item model.Item
	// file is nil on the command line.
	file *model.File
	// ignoredSince is the first minor on which the parser stops before this option, or zero.
	ignoredSince catalog.Minor
}

// use is one key of a file, or one option of a command line.
type use struct {
	// key is as it is written, and name is without dashes or +.
	key    source.Text
	name   string
	option *option
	inFile bool
	// foreign says that it stands among another program's keys, or where the parser may not look, so it need not be an option.
	foreign bool
}

func (s *settings) option(name string) *option {
	if s.either {
		return cmp.Or(optionOf(s.product, name), optionOf("", name))
	}
	return optionOf(s.product, name)
}

func (s *settings) remark(kind, cause string, at source.Text, name string, related ...source.Note) {
	s.remarks = append(s.remarks, model.Remark{Kind: kind, Cause: cause, Span: at.Span(), Name: name, Value: at.String(), Related: related})
}

// readDocument lays a configuration over those before it: a key replaces the whole value, and one that ends in + appends.
func (s *settings) readDocument(document model.Document) {
	node := document.Node
	s.open = s.open || node.Open || node.Is(yaml.Unknown)
	foreign := document.Foreign || productAt(document.File.Place) == "" && s.provider == model.NoProvider && !hasMostlyOptions(frontend.HeaderOf(node))
	for _, entry := range node.Members() {
		name, appends := strings.CutSuffix(entry.Key.String(), "+")
		o := s.option(name)
		s.uses = append(s.uses, use{key: entry.Key, name: name, option: o, inFile: true, foreign: foreign})
		if o == nil {
			continue
		}
		values := s.valuesOf(o, entry, document)
		if len(entry.Shadowed) > 0 && appends {
			values = append(values, value{Text: source.Hole(name, entry.Shadowed[0].Span())})
		} else if len(entry.Shadowed) > 0 && o.isList {
			s.remark("replacedLists", "repeated", entry.Key, name, source.Note{Span: entry.Shadowed[0].Span(), Message: "this list is lost"})
		}
		if appends {
			values = append(s.values[o.name], values...)
		} else if o.isList {
			s.noteReplaced(entry.Key, s.values[o.name], values, document.File)
		}
		s.values[o.name] = values
	}
}

// valuesOf converts a key's value as k3s does.
func (s *settings) valuesOf(o *option, entry yaml.Entry, document model.Document) (values []value) {
	node := entry.Value
	items := node.Elements()
	if !node.Is(yaml.List) {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		v := value{Text: item.Text().TrimSpace(), file: document.File}
		// The lines of a role's variable are strings of their own, and one that lost only its item would be left behind.
		if !document.Partial || document.File.Format == model.Documents {
			v.item = model.Item{Words: []source.Text{item.Text()}, Only: item != node && len(items) == 1, Open: node.Open || document.Node.Open}
		}
		if item == node {
			v.item.Key = entry.Key
		}
		switch {
		case item.Is(yaml.List) || item.Is(yaml.Map) && (item.Open || !isArgList(o.name)):
			values = append(values, value{Text: source.Hole(o.name, item.Span())})
		case item.Is(yaml.Map) && len(item.Entries) > 0:
			s.remark("malformedItems", s.dropsOr(o, "map"), item.Entries[0].Key, o.name)
		case v.Len() > 0:
			values = append(values, v)
		case isArgList(o.name) && !strings.HasSuffix(entry.Key.String(), "+") && o.name != "etcd-arg" && s.provider == model.NoProvider:
			s.remark("malformedItems", "empty", entry.Key, o.name)
		}
	}
	if node.Open && node.Is(yaml.List) {
		values = append(values, value{Text: source.Hole(o.name, node.Span())})
	}
	return values
}

// dropsOr returns the cause of an item's fault, unless such an item never gets as far as the component.
func (s *settings) dropsOr(o *option, cause string) string {
	if s.provider == rancher || o.name == "etcd-arg" {
		return "dropped"
	}
	return cause
}

// noteReplaced remarks on a list that takes the place of another, if it does not repeat all that the other sets.
func (s *settings) noteReplaced(key source.Text, earlier, later []value, file *model.File) {
	nameOf := func(v value) string {
		name, _, _ := strings.Cut(strings.TrimLeft(v.String(), "-"), "=")
		return name
	}
	kept := map[string]bool{}
	for _, v := range later {
		if kept[nameOf(v)] = true; source.HasHole(nameOf(v)) {
			return
		}
	}
	for _, v := range earlier {
		switch {
		case v.file != nil && v.file != file && (sharesMachine(v.file) || sharesMachine(file)):
			s.replacedFiles = append(s.replacedFiles, v.file)
			return
		case !kept[nameOf(v)] && v.Known():
			cause := "later"
			if v.file == file {
				cause = "merged"
			}
			s.remark("replacedLists", cause, key, key.String(), source.Note{Span: v.Span(), Message: "this item is lost"})
			return
		}
	}
}
