package effective

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/literal"
	"github.com/kubevet/kubevet/engine/internal/join/schema"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
)

// convert returns a flag's value in the shape of its field. It is unknown if it has no such shape.
func convert(name string, given *setting.Setting, t *catalog.Type) *setting.Setting {
	value := *given
	value.Overrode = nil
	unknown := &setting.Setting{Text: given.Text, Origin: given.Origin}
	switch {
	case given.Kind == setting.Unknown || t == nil:
		return unknown
	case name == "register-with-taints":
		return listOf(given, ",", taint)
	case name == "vmodule":
		return listOfUses(given, ",", fileVerbosity)
	case name == "reserved-memory":
		return listOfUses(given, ";", memoryReservation)
	case t.Kind == catalog.Any || t.Kind == catalog.Float && given.Kind == setting.Float:
		return &value
	case schema.Zero(t).Kind == given.Kind:
		return &value
	default:
		return unknown
	}
}

// listOf splits a flag's value and converts each part, which gives nil if it is malformed.
func listOf(given *setting.Setting, separator string, item func(text string, origin setting.Origin) *setting.Setting) *setting.Setting {
	list := &setting.Setting{Kind: setting.List, Origin: given.Origin}
	if given.Value.Len() == 0 {
		return list
	}
	for _, part := range given.Value.Split(separator) {
		origin := setting.Origin{Name: given.Name, Value: part, Words: given.Words, Generated: given.Generated}
		converted := item(part.String(), origin)
		if converted == nil {
			return &setting.Setting{Text: given.Text, Origin: given.Origin}
		}
		list.Items = append(list.Items, converted)
	}
	return list
}

// listOfUses is listOf for a flag whose uses add up.
func listOfUses(given *setting.Setting, separator string, item func(text string, origin setting.Origin) *setting.Setting) *setting.Setting {
	list := &setting.Setting{Kind: setting.List, Origin: given.Origin}
	for _, use := range append(slices.Clip(given.Overrode), given) {
		part := listOf(use, separator, item)
		if !use.Known() || part.Kind != setting.List {
			return &setting.Setting{Text: given.Text, Origin: given.Origin}
		}
		list.Items = append(list.Items, part.Items...)
	}
	return list
}

func objectOf(origin setting.Origin, kind setting.Kind, fields map[string]string) *setting.Setting {
	object := &setting.Setting{Kind: kind, Fields: map[string]*setting.Setting{}, Origin: origin}
	for key, text := range fields {
		object.Fields[key] = setting.Scalar(setting.String, text, origin)
	}
	return object
}

// taint reads KEY[=VALUE]:EFFECT.
func taint(text string, origin setting.Origin) *setting.Setting {
	pair, effect, _ := strings.Cut(text, ":")
	key, value, _ := strings.Cut(pair, "=")
	if strings.Count(text, ":") != 1 || strings.Contains(value, "=") {
		return nil
	}
	return objectOf(origin, setting.Object, map[string]string{"key": key, "value": value, "effect": effect})
}

// fileVerbosity reads PATTERN=LEVEL.
func fileVerbosity(text string, origin setting.Origin) *setting.Setting {
	pattern, level, found := strings.Cut(text, "=")
	if !found {
		return nil
	}
	item := objectOf(origin, setting.Object, map[string]string{"filePattern": pattern})
	item.Fields["verbosity"] = setting.Scalar(setting.Int, level, origin)
	return item
}

// memoryReservation reads NODE:RESOURCE=QUANTITY[,RESOURCE=QUANTITY].
func memoryReservation(text string, origin setting.Origin) *setting.Setting {
	node, rest, _ := strings.Cut(text, ":")
	number, err := strconv.Atoi(node)
	if err != nil {
		return nil
	}
	limits := map[string]string{}
	for limit := range strings.SplitSeq(rest, ",") {
		resource, quantity, _ := strings.Cut(limit, "=")
		if !literal.Quantity(quantity) {
			return nil
		}
		limits[resource] = quantity
	}
	reservation := objectOf(origin, setting.Object, nil)
	reservation.Fields["numaNode"] = setting.Scalar(setting.Int, strconv.Itoa(number), origin)
	reservation.Fields["limits"] = objectOf(origin, setting.Map, limits)
	return reservation
}
