package parity

import (
	"maps"
	"slices"
	"strings"
)

// change is one edit of a trial: of a flag, a variable or a field.
type change struct {
	// name is what a message would call the setting: a flag with its dashes, a gate, a variable or a field's last key.
	name string
	// replaces says that the flag's earlier values go, and arg is the word to add, if any.
	replaces bool
	arg      string
	// variable is NAME=VALUE.
	variable string
	// file and path lead to a field, which gets value, or goes if that is nil. A path holds the
	// index of a document, and then keys and indexes.
	file  string
	path  []any
	value any
	// made is the number of steps at the end of path below the first field that the change has to add.
	made int
}

// with gives a copy of the trial with more changes, under another name.
func (t Trial) with(setting, mutation string, changes ...change) (Trial, error) {
	t.Setting, t.Mutation, t.changes = setting, mutation, slices.Concat(t.changes, changes)
	t.Args, t.Files, t.Env = slices.Clone(t.Args), maps.Clone(t.Files), maps.Clone(t.Env)
	for _, c := range changes {
		if c.replaces {
			t.Args = slices.DeleteFunc(t.Args, func(arg string) bool { return "--"+flagName(arg) == c.name })
		}
		if c.arg != "" {
			t.Args = append(t.Args, c.arg)
		}
		if name, value, ok := strings.Cut(c.variable, "="); ok {
			if t.Env == nil {
				t.Env = map[string]string{}
			}
			t.Env[name] = value
		}
		if c.file != "" {
			documents, err := parseDocuments(t.Files[c.file])
			if err != nil {
				return Trial{}, err
			}
			index, _ := c.path[0].(int)
			documents[index], _ = put(documents[index], c.path[1:], c.value).(object)
			if t.Files[c.file], err = formatDocuments(documents); err != nil {
				return Trial{}, err
			}
		}
	}
	return t, nil
}

// put gives data with value at the end of path, and makes the objects and lists that lead there.
func put(data any, path []any, value any) any {
	if len(path) == 0 {
		return value
	}
	if key, ok := path[0].(string); ok {
		fields, _ := data.(object)
		if fields == nil {
			fields = object{}
		}
		if fields[key] = put(fields[key], path[1:], value); fields[key] == nil {
			delete(fields, key)
		}
		return fields
	}
	i, _ := path[0].(int)
	items, _ := data.([]any)
	if len(items) == 0 {
		items = []any{nil}
	}
	if items[i] = put(items[i], path[1:], value); items[i] == nil {
		return slices.Delete(items, i, i+1)
	}
	return items
}

// clashes reports whether a change of one trial would undo or displace one of the other.
func (t Trial) clashes(other Trial) bool {
	return slices.ContainsFunc(t.changes, func(c change) bool { return slices.ContainsFunc(other.changes, c.clashes) })
}

func (c change) clashes(other change) bool {
	if c.file == "" || other.file == "" {
		return c.name == other.name
	}
	a, b := c.reach(), other.reach()
	shared := min(len(a), len(b))
	return c.file == other.file && slices.Equal(a[:shared], b[:shared])
}

// reach is the path of all that the change moves: without an item, the rest of its list shifts.
func (c change) reach() []any {
	if _, isItem := c.path[len(c.path)-1].(int); isItem && c.value == nil {
		return c.path[:len(c.path)-1]
	}
	return c.path
}
