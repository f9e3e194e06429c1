package cmdline

import (
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// mapSyntax is how a map flag is written. Several syntaxes report one type name, so the flag's name decides.
type mapSyntax struct {
	separator string
	// bareKeys allows a key without a value.
	bareKeys bool
	// single takes one pair for each use of the flag, commas and all.
	single bool
}

func (p *parser) syntaxOf(given Given) mapSyntax {
	switch given.Flag.Name {
	case "eviction-hard", "eviction-soft":
		return mapSyntax{separator: "<"}
	case "runtime-config", "node-labels":
		return mapSyntax{separator: "=", bareKeys: true}
	case "cpu-manager-policy-options", "oidc-required-claim":
		return mapSyntax{separator: "=", single: true}
	case "topology-manager-policy-options":
		return mapSyntax{separator: "=", single: p.minor <= 30}
	}
	return mapSyntax{separator: "=", single: given.Type == "stringToString" && strings.Count(given.Value.String(), "=") <= 1}
}

func newMap(given Given) *setting.Setting {
	return &setting.Setting{Kind: setting.Map, Fields: map[string]*setting.Setting{}, Origin: given.Origin}
}

func (p *parser) pairs(given Given) *setting.Setting {
	syntax, result := p.syntaxOf(given), newMap(given)
	pairs := []source.Text{given.Value}
	if !syntax.single {
		pairs = given.Value.Split(",")
	}
	// Values of this type may be quoted as in CSV, and then hold commas.
	quoted := given.Type == "stringToString" && strings.Contains(given.Value.String(), `"`)
	for _, pair := range pairs {
		key, value, found := pair.Cut(syntax.separator)
		key, value = key.TrimSpace(), value.TrimSpace()
		switch {
		case pair.Len() == 0 && !syntax.single:
		case !key.Known() || quoted:
			result.Open = true
		case !found && !syntax.bareKeys:
			p.mistyped(given, part(given, source.Text{}, pair), "key"+syntax.separator+"value")
			result.Open = true
		default:
			result.Put([]string{key.String()}, setting.Scalar(setting.String, value.String(), part(given, key, value)))
		}
	}
	return result
}

// gates reads NAME=BOOL pairs. Where the flag's type allows it, a pair may start with "kube:".
func (p *parser) gates(given Given) *setting.Setting {
	result := newMap(given)
	for _, pair := range given.Value.Split(",") {
		if owner, rest, found := pair.Cut(":"); found && given.Type != "mapStringBool" && owner.TrimSpace().String() == "kube" {
			pair = rest
		}
		key, value, found := pair.Cut("=")
		key, value = key.TrimSpace(), value.TrimSpace()
		origin := part(given, key, value)
		origin.Name = key.String()
		on, err := strconv.ParseBool(value.String())
		switch {
		case pair.Len() == 0:
		case !key.Known():
			result.Open = true
		case !value.Known():
			result.Put([]string{key.String()}, &setting.Setting{Text: value.String(), Origin: origin})
		case !found || err != nil:
			p.mistyped(given, part(given, source.Text{}, pair), "gate")
			result.Open = true
		default:
			result.Put([]string{key.String()}, setting.Scalar(setting.Bool, strconv.FormatBool(on), origin))
		}
	}
	return result
}
