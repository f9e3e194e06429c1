package gotemplate

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/render/template"
)

// MaxActions bounds the actions of one file, and with them how deeply Go's parser calls itself.
const MaxActions = 50_000

// fileName is what the parser calls the text. No define can have it.
const fileName = "\x00"

// Parse reads a template. Its functions need not be known.
func Parse(text source.Text) (*File, *source.Error) {
	if strings.Count(text.String(), "{{") > MaxActions {
		return nil, &source.Error{Span: text.Slice(0, 0).Span(), Message: fmt.Sprintf("the template has more than %d actions", MaxActions), Limit: true}
	}
	tree, trees := parse.New(fileName), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text.String(), "", "", trees); err != nil {
		return nil, locate(text, err.Error())
	}
	return compile(text, tree, trees)
}

// Unreadable words why a "template" or a "value" is not checked.
func Unreadable(what string, fault *source.Error) source.Error {
	return template.Unreadable(what, "a Go template", fault)
}

var (
	// parserError captures the line and the message of an error, and the line where its action starts.
	parserError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^template: \x00:(\d+): (.*?)(?:(?: in action)? started at \x00:(\d+))?$`)
	})
	// blockAction captures the keyword of an action that opens or ends a block, and passes over comments.
	blockAction = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\{\{-?\s*(?:/\*.*?\*/|(if|range|with|define|block|end)\b)`)
	})
)

// locate puts an error of the parser on its line.
func locate(text source.Text, message string) *source.Error {
	match := parserError().FindStringSubmatch(message)
	if match == nil {
		return &source.Error{Span: text.Slice(0, 0).Span(), Message: message}
	}
	number, _ := strconv.Atoi(match[1])
	if match[3] != "" {
		number, _ = strconv.Atoi(match[3])
	}
	lines := text.Split("\n")
	fault := &source.Error{Span: lines[min(max(number, 1), len(lines))-1].TrimSpace().Span(), Message: strings.ReplaceAll(match[2], "template: ", "")}
	fault.Limit = strings.Contains(fault.Message, "max expression depth")
	if opener := unclosed(text); fault.Message == "unexpected EOF" && opener.Len() > 0 {
		fault.Span, fault.Message = opener.Span(), "this block, or one within it, has no {{ end }}"
	}
	return fault
}

// unclosed returns the start of the last action whose block is still open at the end.
func unclosed(text source.Text) source.Text {
	var open []source.Text
	for _, at := range blockAction().FindAllStringSubmatchIndex(text.String(), -1) {
		switch {
		case at[2] < 0:
		case text.String()[at[2]:at[3]] != "end":
			open = append(open, text.Slice(at[0], at[1]))
		case len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return source.Text{}
	}
	return open[len(open)-1]
}
