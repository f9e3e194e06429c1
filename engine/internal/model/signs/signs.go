// Package signs answers "is this file about a component?" without parsing it.
//
// Each front end declares the [Signs] of its files, and one [Filter] is built from them all. A file
// that the filter passes over is never read and never reported, so every test here errs towards yes.
package signs

import (
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/syntax/encoded"
)

// Signs are the marks by which the files of one front end are known.
type Signs struct {
	// Words are texts of three bytes or more. A file with none of them, in its path or its content, is not opened.
	Words []string
	// Encoded are texts of three bytes or more that stand with encoded content, which may hide the words. They open a file too.
	Encoded []string
	// Paths are parts of a path that are reason enough to open a file.
	Paths []string
	// Folders are where its files are installed, each between slashes. The part of a path above one is a machine.
	Folders []string
	// Names say that a template configures a component, whatever it looks like. One with a
	// slash is a part of the installed path, and any other is the start of the installed name.
	Names []string
	// Groups are the ends of API groups, each with its slash. A template that has one on a line is rendered.
	Groups []string
	// Keys are YAML keys that hold a component's settings, at whatever depth they stand.
	Keys []string
	// Sections are pairs such as machine.kubelet: a key at the top of a document, and one below it. A template that has one is rendered.
	Sections []string
	// Lines are other texts for which a template is rendered, though they do not make its faults a component's.
	Lines []string
	// Nested are other texts that make a document of another program worth searching.
	Nested []string
	// Commands are texts that make a script worth following, besides a component's own command line.
	Commands []string
	// Variables are those of Ansible roles that the front end reads in place of the role.
	Variables []string
	// Topics are words in lower case that are too common to open a file for, but show what a template of settings is about.
	Topics []string
	// Code lists the extensions or the names of the source files that the front end reads, and CodeWords the words that open only those.
	Code, CodeWords []string
}

// Filter applies the signs of all front ends.
type Filter struct {
	all Signs
	// words has the words, and openers the signs of encoded content besides.
	words, openers *wordSet
}

// NewFilter merges signs. Of two folders that a path has, the earlier one counts.
func NewFilter(list ...Signs) *Filter {
	var all Signs
	for _, s := range list {
		all = Signs{
			Words: append(all.Words, s.Words...), Paths: append(all.Paths, s.Paths...), Folders: append(all.Folders, s.Folders...),
			Names: append(all.Names, s.Names...), Groups: append(all.Groups, s.Groups...), Keys: append(all.Keys, s.Keys...),
			Nested: append(all.Nested, s.Nested...), Commands: append(all.Commands, s.Commands...), Topics: append(all.Topics, s.Topics...),
			Variables: append(all.Variables, s.Variables...), Sections: append(all.Sections, s.Sections...), Lines: append(all.Lines, s.Lines...),
			Code: append(all.Code, s.Code...), CodeWords: append(all.CodeWords, s.CodeWords...), Encoded: append(all.Encoded, s.Encoded...),
		}
	}
	return &Filter{all: all, words: newWordSet(all.Words), openers: newWordSet(slices.Concat(all.Words, all.Encoded))}
}

// Mentions reports whether a text holds one of the words.
func (f *Filter) Mentions(text string) bool { return f.words.occursIn(text) }

// MayMention reports whether a text holds one of the words, or encoded content that may.
func (f *Filter) MayMention(text string) bool {
	return f.openers.occursIn(text) || encoded.IsGzip(text)
}

// Variables lists those of all front ends.
func (f *Filter) Variables() []string { return f.all.Variables }

// ContainsAny reports whether a text holds one of some parts.
func ContainsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
