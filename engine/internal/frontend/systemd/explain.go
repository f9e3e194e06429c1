package systemd

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/systemd"
)

const (
	typographicQuotes = "“”„‘’«»"
	typographicDashes = "–—−"
)

// misreading is a run of words that systemd does not read as a shell, or its author, would.
type misreading struct {
	cause, name string
	length      int
	// fatal says that the run always produces a stray argument, whatever comes before it.
	fatal bool
}

// explain turns the words that systemd passes into arguments, and adds a remark for each that is surely a mistake, such
// as a comment or a shell operator.
func explain(words []source.Text, env *environment, component catalog.Component, joined map[string]systemd.Reference) ([]model.Arg, remarks) {
	args := model.Args(words)
	for i := range args {
		args[i].Text = env.withHoles(words[i])
	}
	var found remarks
	for i := 0; i < len(args); i++ {
		word := args[i].Text
		if r, ok := joined[word.String()]; ok && isFlag(word) && strings.Contains(word.String(), " -") {
			found.add(misreadWords, "joined", r.Name, r.Text, note(word, "the flags that become one argument"))
			continue
		} else if ok && word.Len() == 0 && component == catalog.Kubelet && isStray(args, i) {
			found.add(strayWords, "empty", r.Name, r.Text)
			args[i].Explained = true
			continue
		}
		m := misread(args[i:])
		if m.cause == "" {
			continue
		}
		kind := misreadWords
		if m.fatal || isStray(args, i) {
			kind = strayWords
			for j := range m.length {
				args[i+j].Explained = args[i+j].Explained || j > 0 || !isFlag(word)
			}
		}
		found.add(kind, m.cause, m.name, word)
		i += m.length - 1
	}
	return args, found
}

// isStray reports whether a word is surely neither a flag nor a flag's value.
func isStray(args []model.Arg, i int) bool {
	if isFlag(args[i].Text) || source.StartsWithHole(args[i].String()) {
		return false
	}
	if i == 0 {
		return true
	}
	before := args[i-1].String()
	return !source.StartsWithHole(before) && (!isFlag(args[i-1].Text) || strings.Contains(before, "="))
}

// misread returns the misreading that starts at the first word. Its cause is empty if there is none.
func misread(args []model.Arg) misreading {
	word := args[0].String()
	switch {
	case strings.HasSuffix(word, `\`) || strings.HasPrefix(word, `\ `) || strings.HasPrefix(word, "\\\t"):
		return misreading{cause: "backslash", length: 1 + upToFlag(args[1:])}
	case strings.HasPrefix(word, "#"):
		return misreading{cause: "comment", length: 1 + upToFlag(args[1:])}
	case isOperator(word):
		return misreading{cause: "operator", length: len(args)}
	case systemd.LooksLikeSetting(word) && !strings.Contains(word, "=true") && !strings.Contains(word, "=false") && startsLine(args[0].Text):
		name, _, _ := strings.Cut(word, "=")
		return misreading{cause: "setting", name: name, length: 1 + upToFlag(args[1:])}
	case strings.Contains(word, "$("):
		return substitution(args, strings.Count(word, "(") <= strings.Count(word, ")"), ")")
	case strings.Contains(word, "`"):
		return substitution(args, strings.Count(word, "`")%2 == 0, "`")
	case strings.ContainsAny(word, typographicQuotes):
		return misreading{cause: "quotes", length: 1}
	case strings.IndexAny(strings.TrimPrefix(word, "-"), typographicDashes) == 0:
		return misreading{cause: "dash", length: 1}
	}
	for _, r := range systemd.References(args[0].Text) {
		return misreading{cause: "variable", name: r.Name, length: 1}
	}
	return misreading{}
}

func substitution(args []model.Arg, closed bool, closer string) misreading {
	if closed {
		return misreading{cause: "command", length: 1}
	}
	last := slices.IndexFunc(args[1:], func(a model.Arg) bool { return strings.Contains(a.String(), closer) })
	if last < 0 {
		return misreading{cause: "command", length: len(args)}
	}
	// The word that closes the substitution cannot be a flag's name, and it can be a value only if a flag comes right
	// before it.
	return misreading{cause: "command", length: last + 2, fatal: last == 0 && args[1].Known() && !strings.Contains(args[1].String(), "=") && strings.Contains(args[0].String(), "=") ||
		last > 0 && isStray(args, 1)}
}

func upToFlag(args []model.Arg) int {
	if at := slices.IndexFunc(args, func(a model.Arg) bool { return isFlag(a.Text) }); at >= 0 {
		return at
	}
	return len(args)
}

func isOperator(word string) bool {
	return word == "|" || word == "||" || word == "&" || word == "&&" || strings.HasPrefix(strings.TrimLeft(word, "12&"), ">")
}

// startsLine reports whether nothing but indentation stands before a word in its file.
func startsLine(word source.Text) bool {
	span := word.Span()
	if span.IsZero() {
		return false
	}
	return strings.HasSuffix(strings.TrimRight(span.File.Content[:span.Start], " \t"), "\n")
}
