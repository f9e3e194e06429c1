package terraform

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/hcl"
)

// maxCount is how many of the copies that count makes are evaluated. Of an unknown number, the first two are.
const maxCount = 32

// turn is one of the resources or modules that a block makes.
type turn struct {
	scope
	block *block
	// address has the index or the key.
	address string
}

func pair(at source.Span, key, item eval.Value) eval.Value {
	v := eval.NewMap(at)
	v.Map.Set(eval.Plain("key"), key)
	v.Map.Set(eval.Plain("value"), item)
	return v
}

func (i *instance) counted(b *block, index int, at source.Span) turn {
	count := eval.NewMap(at)
	count.Map.Set(eval.Plain("index"), eval.NewInt(int64(index), at))
	return turn{i.outer().with("count", count), b, b.address + "[" + strconv.Itoa(index) + "]"}
}

// keyed returns the turn for a member of a map, or for an item of a set.
func (i *instance) keyed(b *block, all, key, item eval.Value) turn {
	if all.Kind == eval.List {
		key = item
	}
	s := scope{instance: i, trace: i.traces[b.address+".for_each"]}
	return turn{s.with("each", pair(all.Span(), key, item)), b, b.address + `["` + source.Display(key.String()) + `"]`}
}

// copies returns how many turns a count stands for.
func copies(count eval.Value) int {
	n, err := strconv.Atoi(count.String())
	if err != nil {
		return 2
	}
	return max(0, min(n, maxCount))
}

func (i *instance) repetition(r *eval.Run, b *block, name string) (eval.Value, source.Span) {
	e := b.body.Get(name)
	return i.once(r, b.address+"."+name, e.Span(), func(address string) eval.Value {
		v := i.outer().eval(r, e)
		// Without a tfvars file, an empty default is a blank for the user to fill in.
		isEmpty := v.String() == "0" || v.Kind >= eval.List && v.Known() && len(v.Items())+len(v.Map.Entries()) == 0
		if isEmpty && len(i.set.files) == 0 && i.restsOnBlank(i.module, e) {
			return r.Unknown(address, e.Span())
		}
		return v
	}), e.Span()
}

// turns visits what a block makes. If it makes nothing, a variant has it make something. An unknown number is no doubt,
// as nobody writes a block that is never to make anything.
func (i *instance) turns(r *eval.Run, b *block, visit func(turn)) {
	switch {
	case b.body.Get("count") != nil:
		count, at := i.repetition(r, b, "count")
		all := func(some bool) {
			for index := 0; some && index < max(1, copies(count)); index++ {
				r.Aside(func() { visit(i.counted(b, index, at)) })
			}
		}
		if positive := r.Compare(count, ">", eval.NewInt(0, at), at); r.Truth(positive) == eval.Maybe {
			all(true)
		} else {
			r.Branch(eval.Fork{At: at, Then: at}, positive, all)
		}
	case b.body.Get("for_each") != nil:
		all, at := i.repetition(r, b, "for_each")
		hcl.Each(r, all, at, func(key, item eval.Value) { r.Aside(func() { visit(i.keyed(b, all, key, item)) }) })
	default:
		visit(turn{i.outer(), b, b.address})
	}
}

// blockValue returns what an expression gets when it names a block.
func (i *instance) blockValue(r *eval.Run, b *block, at source.Span) eval.Value {
	return i.once(r, b.address, at, func(string) eval.Value {
		switch {
		case b.body.Get("count") != nil:
			count, written := i.repetition(r, b, "count")
			if !count.Known() || count.Int() > maxCount {
				return i.indexed(b, written, at)
			}
			list := eval.NewList(nil, at)
			for index := range copies(count) {
				list.List.Values = append(list.List.Values, i.counted(b, index, written).attributes(at))
			}
			return list
		case b.body.Get("for_each") != nil:
			all, written := i.repetition(r, b, "for_each")
			byKey := eval.NewMap(at)
			for _, entry := range r.Entries(all, written) {
				if all.Kind == eval.List {
					entry.Key = entry.Value
				}
				byKey.Map.Set(entry.Key, i.keyed(b, all, entry.Key, entry.Value).attributes(at))
			}
			return byKey
		}
		return turn{i.outer(), b, b.address}.attributes(at)
	})
}

// indexed returns an open list of the first copies of a block.
func (i *instance) indexed(b *block, written, at source.Span) eval.Value {
	list := eval.NewList([]eval.Value{i.counted(b, 0, written).attributes(at), i.counted(b, 1, written).attributes(at)}, at)
	list.List.Open = true
	return list
}

// child returns the module that a turn of a call makes.
func (t turn) child() *instance {
	if t.children[t.address] == nil {
		t.children[t.address] = newInstance(t.evaluation, t.block.callee, t.prefix+t.address+".", t)
	}
	return t.children[t.address]
}

// attributes returns a module's outputs, or a resource's arguments. Whatever else is asked of it is unknown.
func (t turn) attributes(at source.Span) eval.Value {
	return eval.NewSupplied(t.prefix+t.address, at, func(r *eval.Run, name string, at source.Span) (eval.Value, bool) {
		t := t.now()
		if t.block.kind == callKind {
			if t.block.callee == nil {
				return eval.Value{}, false
			}
			return t.child().value(r, "output."+name, at), true
		}
		return t.once(r, t.address+"."+name, at, func(address string) eval.Value { return t.attribute(r, name, address, at) }), true
	})
}

func (t turn) attribute(r *eval.Run, name, address string, at source.Span) eval.Value {
	body, unknown := t.block.body, r.Unknown(address, at).Like(eval.Unknown)
	switch kind := t.block.kind; {
	case kind == "template_file" && name == "rendered":
		if text, ok := t.renderOldWay(r); ok {
			return text
		}
	case strings.HasPrefix(t.block.address, "data.local_") && name == "content":
		if file := t.File(r, t.eval(r, body.Get("filename"))); file != nil {
			return eval.NewString(file.Text())
		}
	case kind == "terraform_data" && name == "output":
		return t.eval(r, body.Get("input"))
	case generatesTalos(kind) && strings.HasPrefix(name, "machine_config"):
		t.generators[unknown.String()] = t
		// Each run has to note that for itself.
		r.DependOn(nil)
	case body.Get(name) != nil:
		// A provider may fill in an argument that is null.
		if v := t.eval(r, body.Get(name)); v.Kind != eval.Null {
			return v
		}
	}
	return unknown
}

// renderOldWay gives the text of the data source that came before templatefile(). Its first releases had a syntax of their
// own, so a file that does not parse is left to be read as a plain one.
func (t turn) renderOldWay(r *eval.Run) (eval.Value, bool) {
	text, vars := t.eval(r, t.block.body.Get("template")), t.eval(r, t.block.body.Get("vars"))
	if block := nested(t.block.body, "vars"); block != nil {
		vars = t.object(r, block, everything)
	}
	switch from := mainFile(text.Text); {
	case text.Kind != eval.String:
		return text, false
	case isHCL(from) && !strings.Contains(text.String(), "${"), !text.Text.Known():
		return text, true
	case !hcl.IsTemplate(r, text.Text):
		return text, false
	case t.survey != nil && !isHCL(from):
		t.survey.templates[from] = true
	}
	return hcl.Template(r, text.Text, vars, t.scope), true
}

// object evaluates a body as a map. A nested block is a map too, and several of one type are a list of maps.
func (s scope) object(r *eval.Run, body *hcl.Body, wanted func(hcl.Attribute) bool) eval.Value {
	defer r.Enter(body.Span)()
	object := eval.NewMap(body.Span)
	for _, attribute := range body.Attributes {
		if !isMeta(attribute.Name.String()) && wanted(attribute) {
			if v := s.eval(r, attribute.Value); v.Kind != eval.Null {
				object.Map.Set(eval.NewString(attribute.Name), v)
			}
		}
	}
	for _, b := range body.Blocks {
		key := eval.NewString(blockType(b))
		if isMeta(key.String()) || key.String() == "provisioner" {
			continue
		}
		s.nestedTurns(r, b, func(inner scope, body *hcl.Body) {
			v := inner.object(r, body, wanted)
			if earlier, repeated := object.Map.Get(key.String()); repeated {
				v = eval.NewList(append(itemsOf(earlier), v), b.Span)
			}
			object.Map.Set(key, v)
		})
	}
	return object
}

// nestedTurns visits a nested block, or those that a dynamic one stands for.
func (s scope) nestedTurns(r *eval.Run, b hcl.Block, visit func(scope, *hcl.Body)) {
	content, loop := nested(b.Body, "content"), b.Body.Get("for_each")
	if !isDynamic(b) || content == nil || loop == nil {
		visit(s, b.Body)
		return
	}
	name := b.Labels[0].String()
	if iterator := b.Body.Get("iterator"); iterator != nil {
		name = quoted(iterator)
	}
	hcl.Each(r, s.eval(r, loop), content.Span, func(key, item eval.Value) { visit(s.with(name, pair(b.Span, key, item)), content) })
}

func everything(hcl.Attribute) bool { return true }

// itemsOf returns the items of a list, a value by itself, or nothing for null.
func itemsOf(v eval.Value) []eval.Value {
	switch v.Kind {
	case eval.List:
		return v.Items()
	case eval.Null:
		return nil
	}
	return []eval.Value{v}
}

// member returns what a map has at a path of keys, or null.
func member(v eval.Value, keys ...string) eval.Value {
	for _, key := range keys {
		v, _ = v.Map.Get(key)
	}
	return v
}
