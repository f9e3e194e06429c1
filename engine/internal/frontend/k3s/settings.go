package k3s

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/kubeadm"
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
		values := s.valuesOf(o, entry, document.File)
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
func (s *settings) valuesOf(o *option, entry yaml.Entry, file *model.File) (values []value) {
	node := entry.Value
	items := node.Elements()
	if !node.Is(yaml.List) {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		v := value{Text: item.Text().TrimSpace(), item: model.Item{Words: []source.Text{item.Text()}}, file: file}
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

// readEnvironment takes the options that nothing else gives from their variables.
func (s *settings) readEnvironment(env map[string]source.Text) {
	if len(env) == 0 {
		return
	}
	for _, o := range options() {
		given := env[strings.ToUpper(string(s.product))+"_"+o.variable]
		// This one variable beats its option.
		if o.variable != "" && given.Len() > 0 && (s.values[o.name] == nil || o.name == "config") {
			s.values[o.name] = []value{{Text: given}}
		}
	}
}

// readCommandLine takes the words after the role. They add to lists, and replace other values.
func (s *settings) readCommandLine(args []model.Arg) {
	var ignoredSince catalog.Minor
	var before *option
	afterUnknown := false
	for i := 0; i < len(args); i++ {
		word := args[i].Text
		key, given, hasValue := word.Cut("=")
		name := strings.TrimPrefix(strings.TrimPrefix(key.String(), "-"), "-")
		switch {
		case args[i].Explained || !key.Known():
			s.open, afterUnknown = true, true
			continue
		case word.Len() == 0 && afterUnknown, name == key.String() && afterUnknown:
			continue
		case name == key.String() || name == "":
			if ignoredSince == 0 {
				ignoredSince = s.noteWord(word, before, args[i+1:])
			}
			continue
		}
		o := s.option(name)
		s.uses = append(s.uses, use{key: key, name: name, option: o, foreign: ignoredSince != 0})
		before, afterUnknown = o, o == nil
		v := value{Text: given, item: model.Item{Words: []source.Text{word}, Prefix: key.String() + "="}, ignoredSince: ignoredSince}
		switch {
		case o == nil:
			continue
		case hasValue:
			before = nil
		case o.isBool:
			v.Text = source.Mapped("true", key.Span())
		case i+1 == len(args):
			s.remark("malformedItems", "valueless", key, o.name)
			continue
		default:
			i++
			v.Text, v.item.Words = args[i].Text, append(v.item.Words, args[i].Text)
		}
		if !o.isList {
			s.values[o.name] = nil
		}
		s.values[o.name] = append(s.values[o.name], v)
	}
}

// noteWord remarks on a word that is neither an option nor a value, and returns the first minor on which parsing ends there.
func (s *settings) noteWord(word source.Text, before *option, rest []model.Arg) catalog.Minor {
	cause, name, since := "last", "", strictParserSince
	if slices.ContainsFunc(rest, func(arg model.Arg) bool { return strings.HasPrefix(arg.String(), "-") }) {
		cause = "before-options"
	}
	if before != nil && before.isBool {
		name, since = before.name, 1
	}
	s.remark("ignoredWords", cause, word, name)
	return since
}

// last returns the value of an option that is no list, or empty text.
func (s *settings) last(name string) source.Text {
	if values := s.values[name]; len(values) > 0 {
		return values[len(values)-1].Text
	}
	return source.Text{}
}

// isSet reports whether an option has a value, and is not false. "cis" stands for RKE2's profiles of that name.
func (s *settings) isSet(name string) (set, known bool) {
	if name == "cis" {
		return strings.HasPrefix(s.last("profile").String(), "cis"), s.last("profile").Known() && !s.open
	}
	given := s.last(name)
	if given.Len() == 0 {
		return false, !s.mayBeSetElsewhere(name)
	}
	if o := s.option(name); o != nil && o.isBool {
		on, _ := strconv.ParseBool(given.String())
		return on, given.Known()
	}
	return true, true
}

// mayBeSetElsewhere reports whether an option that is not written may still have a value. An agent gets those of servers from them.
func (s *settings) mayBeSetElsewhere(name string) bool {
	o := s.option(name)
	return o != nil && (s.open || o.role == server && s.role != server)
}

// holds evaluates the "when" column of a table.
func (s *settings) holds(when string) (holds, known bool) {
	known = true
	for term := range strings.SplitSeq(when, "|") {
		name, negated := strings.CutPrefix(term, "!")
		set, sure := s.isSet(name)
		if when == "" || sure && set != negated {
			return true, true
		}
		known = known && sure
	}
	return false, known
}

// fill puts the values of options into a table's value.
func (s *settings) fill(pattern string) source.Text {
	var filled source.Builder
	for {
		before, rest, found := strings.Cut(pattern, "{")
		if filled.WritePlain(before); !found {
			return filled.Text()
		}
		var name string
		name, pattern, _ = strings.Cut(rest, "}")
		// A path that only starts with the data folder is not the user's to mend.
		if text := s.text(name); name == "data-dir" {
			filled.WritePlain(text.String())
		} else {
			filled.Write(text)
		}
	}
}

// text returns an option's value with commas between its items, or its default, or a hole.
func (s *settings) text(name string) source.Text {
	var joined source.Builder
	for i, v := range s.values[name] {
		if i > 0 {
			joined.WritePlain(",")
		}
		joined.Write(v.Text)
	}
	switch at := slices.IndexFunc(defaults(), func(d stockValue) bool { return d.name == name }); {
	case joined.Len() > 0:
		return joined.Text()
	case name == "product":
		return source.Plain(string(s.product))
	case name != "data-dir" && s.mayBeSetElsewhere(name):
	case name == "cluster-dns":
		return kubeadm.DNSAddress(s.text("service-cidr"))
	case at >= 0:
		return s.fill(defaults()[at].value)
	}
	return source.Hole(strings.Replace(name, "?", "detected", 1), source.Span{})
}
