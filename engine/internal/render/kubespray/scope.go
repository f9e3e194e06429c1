package kubespray

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

const (
	unknownValue = "${?}"
	folderSuffix = "/.."
)

var reference = regexp.MustCompile(`\$\{([^}]+)\}`)

// scope is the variables of one host, as one release sees them.
type scope struct {
	Host
	r       *eval.Run
	minor   catalog.Minor
	release Release
	values  map[string]eval.Value
}

var undefined = eval.Value{Kind: eval.Undefined}

// given returns the inventory's value. One that refers to an undefined variable gets it from somewhere else, such as the command line.
func (s *scope) given(name string) eval.Value {
	v := s.Variable(name)
	if v.Kind == eval.Undefined && v.Text.Len() > 0 && v.String() != source.Hole(name, source.Span{}).String() {
		return s.r.Unknown(name, v.Span())
	}
	return v
}

// lookup returns the value of a variable, of a member such as "a.b", of a folder such as "a/..", or of an opposite such as "!a".
func (s *scope) lookup(name string) eval.Value {
	v, done := s.values[name]
	if !done {
		v = s.compute(name)
		s.values[name] = v
	}
	return v
}

func (s *scope) compute(name string) eval.Value {
	if file, found := strings.CutSuffix(name, folderSuffix); found {
		path := s.text(s.lookup(file))
		if slash := strings.LastIndexByte(path.String(), '/'); slash >= 0 && path.From(slash).Known() {
			return eval.NewString(path.Slice(0, max(slash, 1)))
		}
		return hole(name)
	}
	if opposite, found := strings.CutPrefix(name, "!"); found {
		v := s.lookup(opposite)
		return s.r.Not(v, v.Span())
	}
	if container, key, found := strings.Cut(name, "."); found {
		if v := s.lookup(container); v.Kind == eval.Map || v.Kind == eval.Unknown {
			return s.r.Member(v, eval.Plain(key), v.Span())
		}
		return undefined
	}
	rows := variables()[name]
	if slices.ContainsFunc(rows, func(row variable) bool { return !row.releases.isZero() && row.releases.has(int(s.release)) }) {
		if v := s.given(name); v.Kind != eval.Undefined {
			return v
		}
	}
	for _, row := range rows {
		if !row.releases.has(int(s.release)) || !s.holds(row.when) {
			continue
		}
		if list, item, adds := strings.Cut(row.value, "}+"); adds {
			return s.with(s.expand(list+"}", name), source.Mapped(item, s.cause(row.when)))
		}
		return s.expand(row.value, name)
	}
	return undefined
}

// with returns a list that has an item.
func (s *scope) with(list eval.Value, item source.Text) eval.Value {
	longer := eval.NewList(nil, list.Span().Or(item.Span()))
	if list.Kind != eval.Undefined && list.Kind != eval.Null {
		longer.List.Extend(s.r, list)
	}
	if !slices.ContainsFunc(longer.Items(), func(v eval.Value) bool { return v.String() == item.String() }) {
		longer.List.Values = append(longer.List.Values, eval.NewString(item))
	}
	return longer
}

// expand returns the value of a table's text. A reference that is all of it keeps its kind. name is that of its holes.
func (s *scope) expand(text, name string) eval.Value {
	if text == "" {
		return undefined
	}
	if isData(text) {
		nodes, _ := s.r.ParseYAML(source.Plain(text)) // a test parses each
		return s.r.FromYAML(nodes[0], nil)
	}
	var expanded source.Builder
	done := 0
	for _, at := range reference.FindAllStringSubmatchIndex(text, -1) {
		v := hole(name)
		if text[at[0]:at[1]] != unknownValue {
			v = s.lookup(text[at[2]:at[3]])
		}
		if v.Kind == eval.Undefined || at[1]-at[0] == len(text) {
			return v
		}
		expanded.WritePlain(text[done:at[0]])
		s.r.Append(&expanded, s.text(v))
		done = at[1]
	}
	expanded.WritePlain(text[done:])
	return eval.NewString(expanded.Text())
}

// isData reports whether a table's text is a Boolean, a list or a map.
func isData(text string) bool {
	ends := text[:1] + text[len(text)-1:]
	return text == "true" || text == "false" || (ends == "[]" || ends == "{}") && !strings.Contains(text, "${")
}

func hole(name string) eval.Value { return eval.NewString(source.Hole(name, source.Span{})) }

// text returns what a template prints for a value.
func (s *scope) text(v eval.Value) source.Text {
	if v.Kind == eval.Null {
		return v.Text
	}
	// An empty value of an inventory is meant, and is no blank to fill in.
	return s.r.Format(v.Bare())
}
