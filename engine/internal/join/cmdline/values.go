package cmdline

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/literal"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// Default returns the value that a flag has when it is not given.
func Default(flag catalog.Flag) *setting.Setting {
	text := flag.Default
	if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	if text == "<nil>" {
		text = ""
	}
	switch flag.Type {
	case "stringArray", "namedCertKey", "urls", "strings":
		flag.Type = "stringSlice"
	case "mapStringString", "stringToString": // some start empty, and refuse an empty value
		if text == "" {
			return newMap(Given{})
		}
	case "int32Slice": // it starts empty, and refuses an empty value
		flag.Type = "string"
	case "ip": // some defaults have a port, which the flag itself refuses
		flag.Type = "string"
	}
	flag.Allowed = nil
	p := parser{facts: setting.NewFacts()}
	return p.value(Given{Flag: flag, Origin: setting.Origin{Value: source.Plain(text)}})
}

// value reads one use of a flag by its type. A value that the type refuses is unknown.
func (p *parser) value(given Given) *setting.Setting {
	switch {
	case given.Flag.Name == "feature-gates":
		return p.gates(given)
	case isPlainList(given.Type):
		return p.plainList(given)
	case given.Type == "stringSlice":
		return p.list(given)
	case given.Type == "stringArray" || given.Type == "namedCertKey":
		item := setting.Scalar(setting.String, given.Value.String(), given.Origin)
		return &setting.Setting{Kind: setting.List, Items: []*setting.Setting{item}, Origin: given.Origin}
	case given.Type == "mapStringString" || given.Type == "stringToString" || given.Type == "mapStringBool":
		return p.pairs(given)
	case !given.Value.Known():
		return &setting.Setting{Text: given.Value.String(), Origin: given.Origin}
	}
	kind, text, expected := scalar(given.Type, given.Value.String())
	if given.Type == "ip" && text == "" && !p.takesEmptyAddress() {
		expected = "ip"
	}
	if expected != "" {
		return p.mistyped(given, given.Origin, expected)
	}
	return p.allowed(given, setting.Scalar(kind, text, given.Origin))
}

// emptyAddressSince is when the control plane began to pass over an empty address, as the others always have.
const emptyAddressSince catalog.Minor = 34

func (p *parser) takesEmptyAddress() bool {
	return p.minor >= emptyAddressSince || p.component == catalog.Kubelet || p.component == catalog.KubeProxy
}

// scalar normalises a value, or says what its type expects instead.
func scalar(flagType, text string) (kind setting.Kind, normal, expected string) {
	valid := true
	kind, normal, expected = setting.String, text, flagType
	switch flagType {
	case "bool", "tristate":
		on, err := strconv.ParseBool(text)
		kind, normal, expected, valid = setting.Bool, strconv.FormatBool(on), "bool", err == nil
	case "int", "int32", "int64":
		n, err := strconv.ParseInt(text, 0, bits(flagType))
		kind, normal, valid = setting.Int, strconv.FormatInt(n, 10), err == nil
	case "uint", "uint16", "uint32", "uint64":
		n, err := strconv.ParseUint(text, 0, bits(flagType))
		kind, normal, valid = setting.Int, strconv.FormatUint(n, 10), err == nil
	case "Level":
		n, err := strconv.ParseInt(text, 10, 32)
		kind, normal, expected, valid = setting.Int, strconv.FormatInt(n, 10), "int32", err == nil
	case "float", "float32", "float64":
		f, err := strconv.ParseFloat(text, bits(flagType))
		kind, expected, valid = setting.Float, "float", err == nil
		if math.IsInf(f, 0) || math.IsNaN(f) {
			kind = setting.Unknown
		}
	case "duration":
		valid = literal.Duration(text)
	case "quantity":
		valid = literal.Quantity(text)
	case "ip":
		valid = text == "" || literal.IP(strings.TrimSpace(text))
	case "ipport":
		valid = text == "" || literal.IP(text) || literal.IPPort(text)
	case "portRange", "port-range":
		expected, valid = "portRange", literal.PortRange(text)
	case "severity":
		_, err := strconv.ParseInt(text, 10, 32)
		valid = err == nil || slices.Contains([]string{"INFO", "WARNING", "ERROR", "FATAL"}, strings.ToUpper(text))
	case "traceLocation":
		valid = text == "" || strings.Count(text, ":") == 1
	case "version":
		_, err := strconv.ParseBool(text)
		valid = err == nil || text == "raw" || strings.HasPrefix(text, "v")
	case "colonSeparatedMultimapStringString":
		lacksColon := func(pair string) bool { return pair != "" && !strings.Contains(pair, ":") }
		expected, valid = "key:value", !slices.ContainsFunc(strings.Split(text, ","), lacksColon)
	case "int32Slice":
		isNoNumber := func(item string) bool {
			_, err := strconv.ParseInt(item, 0, 32)
			return err != nil
		}
		valid = !slices.ContainsFunc(strings.Split(text, ","), isNoNumber)
	case "pattern=N,...", "moduleSpec":
		expected, valid = "vmodule", literal.VModule(text)
	}
	if valid {
		expected = ""
	}
	return kind, normal, expected
}

func bits(flagType string) int {
	if n, err := strconv.Atoi(strings.TrimLeft(flagType, "uintfloa")); err == nil {
		return n
	}
	return 64
}

func (p *parser) mistyped(given Given, part setting.Origin, expected string) *setting.Setting {
	p.facts.Add("mistypedFlags", part).With("name", given.Flag.Name).With("value", part.Value.String()).With("expected", expected)
	return &setting.Setting{Origin: part}
}

// allowed returns the value, or an unknown one if the flag takes only others.
// A flag that has a field is judged as that field, however it is given.
func (p *parser) allowed(given Given, value *setting.Setting) *setting.Setting {
	if given.Allowed == nil || given.Field != "" || !value.Known() || value.Text == "" && !p.usesGoFlags() || slices.Contains(given.Allowed, value.Text) {
		return value
	}
	p.facts.Add("disallowedValues", value.Origin).With("name", given.Flag.Name).With("value", value.Text).
		WithList("allowed", given.Allowed).Suggesting(value.Text, slices.Values(given.Allowed))
	return &setting.Setting{Origin: value.Origin}
}

// part returns the origin of one member of a flag's value.
func part(given Given, key, value source.Text) setting.Origin {
	origin := given.Origin
	origin.Key, origin.Value = key, value
	return origin
}

func (p *parser) list(given Given) *setting.Setting {
	list := &setting.Setting{Kind: setting.List, Origin: given.Origin, Open: !given.Value.Known()}
	if given.Value.Len() == 0 {
		return list
	}
	items := given.Value.Split(",")
	if strings.ContainsAny(given.Value.String(), "\"\n") {
		record, err := csv.NewReader(strings.NewReader(given.Value.String())).Read()
		if err != nil {
			return p.mistyped(given, given.Origin, "csv")
		}
		items = nil
		for _, field := range record {
			items = append(items, source.Mapped(field, given.Value.Span()))
		}
	}
	for _, item := range items {
		value := setting.Scalar(setting.String, item.String(), part(given, source.Text{}, item))
		list.Items = append(list.Items, p.allowed(given, value))
	}
	return list
}
