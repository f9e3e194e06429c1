package setting

import (
	"maps"
	"strconv"
)

// Plain returns the value as rules see it. What is unknown is left out of a
// map, and is nil in a list.
func (s *Setting) Plain() any {
	switch s.Kind {
	case Bool:
		return s.Text == "true"
	case Int:
		if n, err := strconv.ParseInt(s.Text, 10, 64); err == nil {
			return n
		}
		fallthrough // a uint64 past the range of int64
	case Float:
		f, _ := strconv.ParseFloat(s.Text, 64)
		return f
	case String:
		return s.Text
	case List:
		items := make([]any, len(s.Items))
		for i, item := range s.Items {
			items[i] = item.Plain()
		}
		return items
	case Map, Object:
		return s.Over(nil)
	default:
		return nil
	}
}

// Over returns the fields as rules see them, laid over defaults, which it does not change.
func (s *Setting) Over(defaults map[string]any) map[string]any {
	inherits := defaults != nil && !s.Open && s.Certainty != Uncertain
	if inherits && len(s.Fields) == 0 {
		return defaults
	}
	var plain map[string]any
	if inherits {
		plain = maps.Clone(defaults)
	} else {
		plain = make(map[string]any, len(s.Fields))
	}
	for key, field := range s.Fields {
		switch {
		case field.Kind == Unknown:
			delete(plain, key)
		case field.Kind == Object && s.Certainty != Uncertain:
			inner, _ := defaults[key].(map[string]any)
			plain[key] = field.Over(inner)
		default:
			plain[key] = field.Plain()
		}
	}
	return plain
}
