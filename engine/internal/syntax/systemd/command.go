package systemd

import (
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

// Command is one command of an Exec setting, before variables are expanded.
type Command struct {
	// Key is the setting's name.
	Key     source.Text
	Program source.Text
	Args    []source.Text
	// Verbatim says that the : prefix turns expansion off.
	Verbatim bool
	Origin
}

// commands applies an Exec setting to a list.
func (s *Service) commands(list *[]Command, key, value source.Text) *Fault {
	if value.Len() == 0 {
		*list = nil
	}
	for value.Len() > 0 {
		first, rest, fault := nextWord(value, lenientEscapes)
		if fault != nil {
			s.drop(fault.Cause, fault.Text, key.String())
			return nil
		}
		if value = rest; first.String() == ";" {
			continue
		}
		prefixes := prefixesOf(first.String())
		c := Command{Key: key, Verbatim: strings.Contains(prefixes, ":"), Origin: s.at}
		if c.Program, fault = program(first.From(len(prefixes))); fault == nil {
			c.Args, value, fault = arguments(rest)
		}
		if fault == nil && strings.Contains(prefixes, "@") {
			if len(c.Args) == 0 {
				fault = &Fault{Cause: BadProgram, Text: first}
			} else {
				c.Args = c.Args[1:]
			}
		}
		if fault != nil {
			return s.refuse(fault, key, prefixes)
		}
		*list = append(*list, c)
	}
	return nil
}

// refuse handles a fault in a command. With the "-" prefix, which ignores failures, only the command is dropped.
// Otherwise the fault is returned, and stops the reading of the file.
func (s *Service) refuse(fault *Fault, key source.Text, prefixes string) *Fault {
	fault.Name = key.String()
	if !strings.Contains(prefixes, "-") {
		return fault
	}
	s.Faults = append(s.Faults, *fault)
	return nil
}

// prefixesOf returns the characters before a program that change how it is run.
func prefixesOf(word string) string {
	for i := range len(word) {
		seen := word[:i]
		switch c := word[i]; {
		case (c == '-' || c == '@' || c == ':') && strings.IndexByte(seen, c) < 0:
		case c == '+' && !strings.ContainsAny(seen, "+!"):
		case c == '!' && !strings.Contains(seen, "+") && strings.Count(seen, "!") < 2:
		default:
			return seen
		}
	}
	return word
}

func program(word source.Text) (source.Text, *Fault) {
	path, fault := resolve(word)
	if fault != nil {
		return path, fault
	}
	if s := path.String(); s == "" || s == "." || s == ".." || strings.Contains(s, "/") && isRelative(s) || !isSafe(s) || strings.HasSuffix(s, "/") {
		return path, &Fault{Cause: BadProgram, Text: word}
	}
	return path, nil
}

// isRelative reports whether a path surely does not start at the root. A first
// element such as BIN_DIR or ${dir} may be a placeholder.
func isRelative(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return first != "" && strings.Trim(first, `abcdefghijklmnopqrstuvwxyz0123456789.-~"' `) == ""
}

// arguments reads words up to a lone semicolon.
func arguments(text source.Text) (args []source.Text, rest source.Text, fault *Fault) {
	for text.Len() > 0 {
		switch ahead := text.String(); firstWord(ahead[:min(3, len(ahead))]) {
		case ";":
			return args, trimLeft(text.From(1)), nil
		case `\;`:
			args, text = append(args, text.Slice(1, 2)), trimLeft(text.From(2))
			continue
		}
		var word source.Text
		if word, text, fault = nextWord(text, lenientEscapes); fault == nil {
			word, fault = resolve(word)
		}
		if fault != nil {
			return nil, text, fault
		}
		args = append(args, word)
	}
	return args, text, nil
}
