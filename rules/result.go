package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/rules/internal/metadata"
)

// Result is one finding of a rule.
type Result struct {
	Message string // {NAME} stands for the blamed setting of that Name, as the user spelt it
	Level   Level
	Blame   []Setting
	Fix     *Fix // nil if the rule asks for none
}

// Setting names a place in the input.
type Setting struct {
	Name string   // as the rule wrote it; the items of a list are joined by dots
	Path []string // "--x" is ["flags", "x"]; an index is decimal
}

// Fix is a rule's request to mend a finding.
type Fix struct {
	Safe  bool // whether the edits leave the behaviour of a running component as it is
	Edits []Edit
}

// Op is a kind of edit.
type Op string

// The kinds of edit.
const (
	OpRemove Op = "remove" // delete the setting
	OpRename Op = "rename" // call it To, where it stands
	OpSet    Op = "set"    // give it Value, adding it if need be
	OpMove   Op = "move"   // delete it, and give its value to the setting named To
)

// Edit is a change to one setting.
type Edit struct {
	Op      Op
	Setting Setting
	To      string
	Value   any // of one of the types that NewInput takes
}

func decodeResults(findings []any, level Level) ([]Result, error) {
	var results []Result
	for _, finding := range findings {
		result, err := decodeResult(finding, level)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	// Equal messages keep the order that the rule gave them, which is the same on every run.
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(a.Message, b.Message) })
	return results, nil
}

func decodeResult(finding any, level Level) (Result, error) {
	fields, err := object("a finding", finding, "message", "blame", "level", "fix")
	if err != nil {
		return Result{}, err
	}
	result := Result{Level: level}
	if result.Message, _ = fields["message"].(string); result.Message == "" {
		return Result{}, errors.New("a finding needs a message, as a string")
	}
	if name, ok := fields["level"]; ok {
		if result.Level, err = ParseLevel(fmt.Sprint(name)); err != nil {
			return Result{}, err
		}
	}
	blame, ok := fields["blame"].([]any)
	if !ok {
		return Result{}, errors.New("a finding needs a blame, as a list of settings")
	}
	if result.Blame, err = decodeEach(blame, decodeSetting); err != nil {
		return Result{}, err
	}
	if fix := fields["fix"]; fix != nil {
		result.Fix, err = decodeFix(fix)
	}
	return result, err
}

func decodeFix(value any) (*Fix, error) {
	fields, err := object("a fix", value, "safe", "edits")
	if err != nil {
		return nil, err
	}
	safe, ok := fields["safe"].(bool)
	if !ok && fields["safe"] != nil {
		return nil, errors.New("a fix's safe must be true or false")
	}
	list, ok := fields["edits"].([]any)
	if !ok {
		return nil, errors.New("a fix needs edits, as a list")
	}
	edits, err := decodeEach(list, decodeEdit)
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	return &Fix{Safe: safe, Edits: edits}, nil
}

func decodeEdit(value any) (Edit, error) {
	fields, err := object("an edit", value, "op", "setting", "to", "value")
	if err != nil {
		return Edit{}, err
	}
	edit := Edit{Op: Op(fmt.Sprint(fields["op"])), Value: fields["value"]}
	edit.To, _ = fields["to"].(string)
	switch {
	case !slices.Contains([]Op{OpRemove, OpRename, OpSet, OpMove}, edit.Op):
		return Edit{}, fmt.Errorf("an edit's op %q is not remove, rename, set or move", edit.Op)
	case (edit.Op == OpRename || edit.Op == OpMove) && edit.To == "":
		return Edit{}, fmt.Errorf("a %s edit needs a to, as a string", edit.Op)
	case edit.Op == OpSet && edit.Value == nil:
		return Edit{}, errors.New("a set edit needs a value")
	}
	edit.Setting, err = decodeSetting(fields["setting"])
	return edit, err
}

// decodeSetting reads a name, or a list of a setting and the keys and indexes below it.
func decodeSetting(value any) (Setting, error) {
	if name, ok := value.(string); ok && name != "" {
		if flag, ok := strings.CutPrefix(name, "--"); ok {
			return Setting{Name: name, Path: []string{"flags", flag}}, nil
		}
		path := strings.Split(name, ".")
		if err := metadata.CheckInputKey(path[0]); err != nil {
			return Setting{}, fmt.Errorf("%s is not a setting, such as --max-pods or config.maxPods: %w", name, err)
		}
		return Setting{Name: name, Path: path}, nil
	}
	list, _ := value.([]any)
	if len(list) == 0 {
		return Setting{}, fmt.Errorf("a setting is a name or a list that starts with one, not %#v", value)
	}
	setting, err := decodeSetting(list[0])
	if err != nil {
		return Setting{}, err
	}
	for _, item := range list[1:] {
		key, ok := item.(string)
		if index, isIndex := item.(int64); isIndex {
			key = strconv.FormatInt(index, 10)
		} else if !ok {
			return Setting{}, fmt.Errorf("below %s, %v is neither a key nor an index", setting.Name, item)
		}
		setting.Name += "." + key
		setting.Path = append(setting.Path, key)
	}
	return setting, nil
}

func decodeEach[T any](values []any, decode func(any) (T, error)) ([]T, error) {
	items := make([]T, len(values))
	for i, value := range values {
		var err error
		if items[i], err = decode(value); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func object(what string, value any, keys ...string) (map[string]any, error) {
	fields, ok := value.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("%s must be an object with the keys %s", what, strings.Join(keys, ", "))
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(keys, key) {
			return nil, fmt.Errorf("%s has the key %q, which is not one of %s", what, key, strings.Join(keys, ", "))
		}
	}
	return fields, nil
}
