package braces

import (
	"path"
	"strings"
)

// Language is what the scanner must know of one.
type Language struct {
	Name string
	// comments start a comment that ends with its line. blockComments says that /* starts one too.
	comments      []string
	blockComments bool
	// quotes are tried in order, so a longer opener stands before one that it starts with.
	quotes []quote
	// inWord are the characters of a name besides letters, digits and the underscore.
	inWord string
	// assigns are the characters that part a key from its value.
	assigns string
	// locals are the keywords after which a semicolon does not end an expression.
	locals []string
	// lineEnds says that a line's end parts members, and tables that [a.b] at the top starts a map.
	lineEnds, tables bool
	// spacedLists says that blanks part the items of a list.
	spacedLists bool
	// formats says that a string may have verbs such as %s, which are filled in later.
	formats bool
}

// quote is one way to write a string.
type quote struct {
	open, close string
	// escape gives the character after it another meaning. kept are texts that start like the closer and are none.
	escape string
	kept   []string
	// splice starts an expression inside the string. It ends in an opening bracket.
	splice string
	// oneLine says that the string cannot run past its line.
	oneLine bool
}

// The languages.
var (
	Nix = &Language{
		Name: "Nix", comments: []string{"#"}, blockComments: true, inWord: "-'", assigns: "=", locals: []string{"let", "with", "assert"}, spacedLists: true,
		quotes: []quote{{open: `"`, close: `"`, escape: `\`, splice: "${"}, {open: "''", close: "''", escape: `''\`, kept: []string{"'''", "''$"}, splice: "${"}},
	}
	CUE = &Language{
		Name: "CUE", comments: []string{"//"}, inWord: "#$", assigns: ":=", lineEnds: true,
		quotes: []quote{
			{open: `##"""`, close: `"""##`, splice: `\##(`},
			{open: `#"""`, close: `"""#`, splice: `\#(`},
			{open: `#"`, close: `"#`, splice: `\#(`, oneLine: true},
			{open: `"""`, close: `"""`, escape: `\`, splice: `\(`},
			{open: `'''`, close: `'''`, escape: `\`, splice: `\(`},
			{open: `"`, close: `"`, escape: `\`, splice: `\(`, oneLine: true},
			{open: `'`, close: `'`, escape: `\`, splice: `\(`, oneLine: true},
		},
	}
	Jsonnet = &Language{
		Name: "Jsonnet", comments: []string{"//", "#"}, blockComments: true, inWord: "$", assigns: ":=", locals: []string{"local", "assert"}, formats: true,
		quotes: []quote{
			{open: "|||", close: "|||"},
			{open: `@"`, close: `"`, kept: []string{`""`}},
			{open: `@'`, close: `'`, kept: []string{`''`}},
			{open: `"`, close: `"`, escape: `\`},
			{open: `'`, close: `'`, escape: `\`},
		},
	}
	TOML = &Language{
		Name: "TOML", comments: []string{"#"}, inWord: "-", assigns: "=", lineEnds: true, tables: true,
		quotes: []quote{
			{open: `"""`, close: `"""`, escape: `\`},
			{open: `'''`, close: `'''`},
			{open: `"`, close: `"`, escape: `\`, oneLine: true},
			{open: `'`, close: `'`, oneLine: true},
		},
	}
)

// ByExtension holds the language of each extension, in lower case.
var ByExtension = map[string]*Language{".nix": Nix, ".cue": CUE, ".jsonnet": Jsonnet, ".libsonnet": Jsonnet, ".toml": TOML}

// Of returns the language that a file's name shows, or nil.
func Of(name string) *Language { return ByExtension[strings.ToLower(path.Ext(name))] }
