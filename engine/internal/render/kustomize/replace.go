package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// replaceAll applies the entries of a list of replacements. Each is one, or names a file that has some.
func (l *layer) replaceAll(entries []*yaml.Node) {
	for _, entry := range entries {
		replacements := []*yaml.Node{entry}
		if file := field(entry, "path"); file != nil {
			if replacements = l.documentsOf(file, yaml.Kubectl); len(replacements) > 0 && replacements[0].Kind == yaml.List {
				replacements = replacements[0].Items
			}
		}
		for _, replacement := range replacements {
			l.replace(replacement)
		}
	}
}

func (l *layer) replace(replacement *yaml.Node) {
	value, lack := l.sourceOf(replacement)
	l.trace.shared = slices.AppendSeq(l.trace.shared, value.Raw.Sources)
	for _, target := range items(replacement, "targets") {
		paths := items(target, "fieldPaths")
		if len(paths) == 0 {
			paths = []*yaml.Node{plainString("metadata.name")}
		}
		for _, i := range l.targetsOf(target) {
			r := &l.resources[i]
			if lack != "" {
				l.refuse(field(replacement, "source").Span(), r.bears, "the source of this replacement %s", lack)
			}
			for _, path := range paths {
				l.write(r, path, value, field(target, "options"))
			}
		}
	}
}

// sourceOf returns the value that a replacement copies. If that is unknown, lack may say why kustomize refuses.
func (l *layer) sourceOf(replacement *yaml.Node) (value *yaml.Node, lack string) {
	if literal := field(replacement, "sourceValue"); literal != nil {
		return yaml.NewString(literal.Text()), ""
	}
	from := field(replacement, "source")
	kind, name, namespace := kindIn(from), field(from, "name").String(), field(from, "namespace").String()
	found := l.matching(func(r *resource) bool {
		return r.everWas(func(i id) bool {
			return i.passes(kind) && cmp.Or(name, i.name) == i.name && cmp.Or(namespace, i.namespace) == i.namespace
		})
	})
	unknown := yaml.NewUnknown(from.Span())
	switch {
	case len(found) == 0 && !l.incomplete:
		return unknown, "selects nothing"
	case len(found) > 1:
		return unknown, "selects more than one resource"
	case len(found) == 0 || l.resources[found[0]].doubt != "":
		return unknown, ""
	}
	r := &l.resources[found[0]]
	path := cmp.Or(field(from, "fieldPath"), plainString("metadata.name"))
	if value = lookUp(r.node, stepsOf(path.Text())); value == nil || value.Kind == yaml.Null {
		if r.node.Get("data") != nil && r.node.Get("data").Open {
			return unknown, ""
		}
		return unknown, "has no " + path.String()
	}
	options := field(from, "options")
	if delimiter := field(options, "delimiter").String(); delimiter != "" {
		parts, at := spelling(value).Split(delimiter), indexIn(options)
		if at < 0 || at >= len(parts) || !value.Value.Known() {
			return unknown, ""
		}
		return yaml.NewString(parts[at]), ""
	}
	return value, ""
}

func indexIn(options *yaml.Node) int {
	index, _ := strconv.Atoi(field(options, "index").String()) // the default is 0
	return index
}

// spelling returns a scalar's text, in which a number is as it is written.
func spelling(scalar *yaml.Node) source.Text {
	if scalar.Is(yaml.Float) || scalar.Is(yaml.Int) {
		return scalar.Raw
	}
	return scalar.Text()
}

func (l *layer) targetsOf(target *yaml.Node) []int {
	var selectors []selector
	for _, node := range append([]*yaml.Node{field(target, "select")}, items(target, "reject")...) {
		s, err := newSelector(node)
		if err != nil || node == nil {
			l.leaveOpen("the target of a replacement in " + l.file + " is not known")
			return nil
		}
		selectors = append(selectors, s)
	}
	return l.matching(func(r *resource) bool {
		return l.spend(len(selectors)) && selectors[0].names(r) && selectors[0].takesMetadata(r) && !slices.ContainsFunc(selectors[1:], func(s selector) bool {
			return s.byIdentity && s.names(r) || len(s.labels)+len(s.annotations) > 0 && s.takesMetadata(r)
		})
	})
}

// stepsOf cuts a field's path at the dots that stand outside brackets.
func stepsOf(path source.Text) (steps []source.Text) {
	parts := splitPath(path, ".")
	for i := 0; i < len(parts); i++ {
		step, first := parts[i], i
		for strings.HasPrefix(step.String(), "[") && !strings.HasSuffix(parts[i].String(), "]") && i+1 < len(parts) {
			i++
		}
		if i > first {
			if step = source.Join(parts[first:i+1], "."); !strings.Contains(step.String(), "=") {
				step = step.Slice(1, max(1, len(strings.TrimSuffix(step.String(), "]"))))
			}
		}
		steps = append(steps, step)
	}
	return steps
}

// filterIn reads a step such as [name=web]. The key is empty in a list of scalars.
func filterIn(step source.Text) (key, value source.Text, isFilter bool) {
	if s := step.String(); !strings.HasPrefix(s, "[") || !strings.HasSuffix(s, "]") {
		return key, value, false
	}
	return step.Slice(1, step.Len()-1).Cut("=")
}

// memberOf returns what a filter compares in an item.
func memberOf(item *yaml.Node, key source.Text) *yaml.Node {
	if key.Len() == 0 {
		return item
	}
	return item.Get(key.String())
}

// lookUp follows the path of a source.
func lookUp(node *yaml.Node, steps []source.Text) *yaml.Node {
	for _, step := range steps {
		at, err := strconv.Atoi(step.String())
		list := node.Elements()
		if key, value, isFilter := filterIn(step); isFilter {
			at = slices.IndexFunc(list, func(item *yaml.Node) bool { return memberOf(item, key).String() == value.String() })
		} else if step.String() == "-" {
			at = len(list) - 1
		} else if err != nil {
			node = node.Get(step.String())
			continue
		}
		if at < 0 || at >= len(list) {
			return nil
		}
		node = list[at]
	}
	return node
}

// write puts a value into the fields of a resource that a path leads to.
func (l *layer) write(r *resource, path, value, options *yaml.Node) {
	w := fieldWriter{builder: l.builder, value: value, options: options, size: sizeOf(value)}
	steps := stepsOf(path.Text())
	if len(steps) > yaml.MaxDepth || !l.spend(stepsPerFile+len(r.created)) {
		return
	}
	node := w.at(r.node, steps)
	switch {
	case w.written > 0:
		r.set(node)
		r.created = slices.Concat(r.created, w.created)
		r.altered, r.size = true, r.size+w.written*w.size
	case r.doubt == "" && !w.unsure:
		l.refuse(path.Span(), r.bears, "%s has no %s for this replacement", r.id, path)
	}
}

// fieldWriter follows the path of a replacement's target.
type fieldWriter struct {
	*builder
	value, options *yaml.Node
	size, written  int
	created        []*yaml.Node
	// unsure says that the path has led to something that is not known.
	unsure bool
}

// at returns a node with the value written below it. The node is nil if it has to be created.
func (w *fieldWriter) at(node *yaml.Node, steps []source.Text) *yaml.Node {
	switch {
	case !w.spend(1 + len(node.Members()) + len(node.Elements())):
		return node
	case len(steps) == 0:
		return w.set(node)
	case node.Is(yaml.String):
		return w.inString(node, steps)
	case node != nil && (node.Open || node.Kind == yaml.Unknown):
		w.unsure = true
	}
	step, creates := steps[0], isTrue(field(w.options, "create"))
	index, err := strconv.Atoi(step.String())
	key, wanted, isFilter := filterIn(step)
	if !isFilter && err != nil && step.String() != "*" {
		if member := node.Get(step.String()); member != nil || creates && (node == nil || node.Kind == yaml.Map || node.Kind == yaml.Null) {
			return with(node, step, w.at(member, steps[1:]))
		}
		return node
	}
	list := &yaml.Node{Kind: yaml.List}
	if node.Is(yaml.List) {
		*list = *node
		list.Items = slices.Clone(node.Items)
	} else if node != nil {
		return node
	}
	expression, _ := regexp.Compile(wanted.String()) // one that is not valid matches nothing
	before := w.written
	for i, item := range list.Items {
		member := memberOf(item, key)
		if step.String() == "*" || err == nil && i == index || isFilter && expression != nil && member != nil && expression.MatchString(member.String()) {
			list.Items[i] = w.at(item, steps[1:])
		}
	}
	if creates && w.written == before && (isFilter || err == nil && index == len(list.Items)) {
		list.Items = append(list.Items, w.at(itemFor(key, wanted, isFilter), steps[1:]))
		list.Items = slices.DeleteFunc(list.Items, func(item *yaml.Node) bool { return item == nil })
	}
	return list
}

// itemFor returns the item that a filter creates.
func itemFor(key, value source.Text, isFilter bool) *yaml.Node {
	switch {
	case !isFilter:
		return nil
	case key.Len() == 0:
		return unquoted(value)
	}
	return with(nil, key, unquoted(value))
}

// inString writes into the document that a string holds.
func (w *fieldWriter) inString(node *yaml.Node, steps []source.Text) *yaml.Node {
	document, err := yaml.Kustomize.ParseDocument(node.Value)
	if err != nil || isScalar(document) || document == nil || !w.spend(node.Value.Len()) {
		w.unsure = true
		return node
	}
	// kustomize takes no delimiter there.
	options := w.options
	w.options = with(options, source.Plain("delimiter"), nil)
	document, w.options = w.at(document, steps), options
	return yaml.NewString(yaml.Write(document).TrimSpace())
}

// set returns a field's new value. A string stays one, and any other scalar gets the type that the new text has.
func (w *fieldWriter) set(old *yaml.Node) *yaml.Node {
	if w.written++; !w.spend(w.size) || !isScalar(w.value) || old != nil && !isScalar(old) {
		return w.value
	}
	text := spelling(w.value)
	if delimiter := field(w.options, "delimiter").String(); delimiter != "" {
		switch parts, at := old.Text().Split(delimiter), indexIn(w.options); {
		case at < 0:
			text = source.Join(slices.Insert(parts, 0, text), delimiter)
		case at >= len(parts):
			text = source.Join(append(parts, text), delimiter)
		default:
			text = source.Join(slices.Replace(parts, at, at+1, text), delimiter)
		}
		w.spend(text.Len() + stepsPerFile*text.Pieces())
	}
	if old.Is(yaml.String) {
		return yaml.NewString(text)
	}
	value := unquoted(text)
	if old == nil && value.Kind != yaml.String && value.Kind != yaml.Unknown {
		w.created = append(w.created, value)
	}
	return value
}
