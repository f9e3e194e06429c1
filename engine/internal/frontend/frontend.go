// Package frontend turns files into clusters, nodes and launches.
//
// A front end is what kubevet knows of one way to start components: systemd, static pods,
// kubeadm, k3s. Each lies in a folder below this one and is described by a [FrontEnd], and
// package all lists them. This package holds what they share, and names none of them.
//
// The work has three steps.
//
// Filtering. Each front end declares, as data, the signs by which its files are known. The
// signs of all make up one filter (package signs), and a file that shows none is never parsed.
//
// Reading. A [Reader] takes one file at a time, so files are read in parallel, and the output of
// a template is read once however many variants share it. The reader tells the file's format, turns
// placeholders into holes, and offers the file to the front ends. If none takes it whole and
// it is YAML, each document goes to the first [Shape] that its header matches. A front end that
// finds files inside a file, as cloud-init's does, puts them on a [Machine], which hands them
// back to the reader. So every front end works inside every other.
//
// Steps. A script or a list of commands hands its writes and edits to its machine in order, and each file is read as
// they leave it. What other files of the [Tree] do to it is unknown. Of a file that is not in view, [FrontEnd.ReadAdded]
// checks what a step adds.
//
// Planning. What takes several files, such as a unit with its drop-ins, is joined in
// [FrontEnd.Plan], once all files that exist together are read. The front ends plan in the order
// of the list, and each sees what those before it have added.
//
// The result is a [model.Set]. A launch is a command line that is the same on every release. A
// plan gives launches for each release, for a tool that generates command lines.
package frontend

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
	"github.com/kubevet/kubevet/engine/internal/model/signs"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// FrontEnd describes one way to start components. Each of its functions may be nil.
type FrontEnd struct {
	Signs signs.Signs

	// Takes reports whether the front end reads a file as a whole, which ReadFile then does.
	// The file has its format, but its placeholders are not yet holes.
	Takes func(*model.File) bool
	// ReadFile reports whether the file is about a component.
	ReadFile func(*Reader, *model.File) bool

	// ReadAdded is offered the lines that a step adds to a file that is not in view, as [step.Step.Added] describes
	// them. It reports whether such a file is the front end's. If so, it leaves what it can check in the file.
	ReadAdded func(*Reader, *model.File) bool

	// Shapes are the sorts of YAML document that it reads.
	Shapes []*Shape
	// Parser says how its program parses a file whose documents have these headers, if the file is for that program.
	Parser func(file *model.File, headers []Header) (yaml.Reader, bool)
	// ReadOther is offered each document that has no shape, and reports whether it is about a component.
	ReadOther func(*Documents, *yaml.Node) bool
	// ReadInner does the same for each map without a shape, and each JSON patch, inside another program's document.
	ReadInner func(*Documents, *yaml.Node) bool
	// ShowsInner guesses whether a document without a shape, which does not parse, holds what ReadInner would read.
	ShowsInner func(h Header, content string) bool
	// AfterDocuments is called when each document of a file has been read.
	AfterDocuments func(*Documents)

	// ReadScript is shown each shell script that holds one of Signs.Commands, and reports whether it starts a component.
	ReadScript func(*Machine, shell.Script) bool

	// Overwritten returns the files that a command writes anew, whatever they held, and how a message names the command.
	Overwritten func(words []source.Text) (installs []string, by string)

	// Plan joins files that were read one by one. It changes the site's set, and nothing that the set points to.
	Plan func(*Site)
}

// Shape is a sort of YAML document.
type Shape struct {
	Match func(Header) bool
	// Read reports whether a document is about a component. If it is nil, every document of the shape is.
	Read func(*Documents, *yaml.Node) bool
	// ReadNested is Read for an object that lies inside another program's document. If it is nil, such an object is not read.
	ReadNested func(*Documents, *yaml.Node) bool
	// LooksOurs guesses whether a document that cannot be parsed is about a component.
	// If it is nil, one that shows a command line or a configuration is.
	LooksOurs func(h Header, content string) bool
	// ForeignStatements counts the statements of a template that a document hands to other programs.
	// If it is nil, all that stand in its strings count.
	ForeignStatements func(*List, *yaml.Node) int
	// Bears reports whether what stands at a path of keys may bear on a component. If it is set, a
	// template's blocks of whole entries are cut out, and the rest of the document is as sure as any other.
	Bears func(keys []string) bool
	Use   Use
	// ReadsAll says that its program reads the documents that follow too, and refuses the file if one does not parse.
	ReadsAll bool
}

// Use says how the documents of a shape relate to components.
type Use uint8

// The uses.
const (
	// Setup is a document that describes machines or clusters.
	Setup Use = iota
	// Configuration is a component's own. Every other document of its file is parsed too.
	Configuration
	// General is for a shape that mostly serves other programs. A document is parsed only if it names a component.
	General
	// Auxiliary is for a document that components read, but other programs too. It is at fault only if a component names it.
	Auxiliary
)

// Always is the [Shape.LooksOurs] of a shape that serves components alone.
func Always(Header, string) bool { return true }

// Never is the [Shape.LooksOurs] of a shape whose syntax is no concern of kubevet's.
func Never(Header, string) bool { return false }

// noShape stands for the documents that no front end knows.
var noShape = &Shape{LooksOurs: Never}

// Site is a set of files that exist together, for front ends to plan from.
type Site struct {
	model.Set
	Index *locate.Index
	// Claimed reports whether a component outside the set reads a file.
	Claimed func(*model.File) bool
}

// Take returns the launches of some components, and takes them out of the site. The list is copied, as other sites may share it.
func (s *Site) Take(components ...catalog.Component) (taken []*model.Launch) {
	isWanted := func(launch *model.Launch) bool { return slices.Contains(components, launch.Component) }
	for _, launch := range s.Launches {
		if isWanted(launch) {
			taken = append(taken, launch)
		}
	}
	if len(taken) > 0 {
		s.Launches = slices.DeleteFunc(slices.Clone(s.Launches), isWanted)
	}
	return taken
}

// List is some front ends in order, with the filter that their signs make.
type List struct {
	*signs.Filter
	frontEnds []*FrontEnd
	shapes    []*Shape
	// tree is nil unless [List.In] has given one.
	tree Tree
}

// NewList combines front ends. Where two would take the same file or document, the earlier one does.
func NewList(frontEnds ...*FrontEnd) *List {
	l := &List{frontEnds: frontEnds}
	var all []signs.Signs
	for _, f := range frontEnds {
		all, l.shapes = append(all, f.Signs), append(l.shapes, f.Shapes...)
	}
	l.Filter = signs.NewFilter(all...)
	return l
}

// Plan returns a site's set with the launches and plans that take several files.
func (l *List) Plan(site Site) model.Set {
	for _, f := range l.frontEnds {
		if f.Plan != nil {
			f.Plan(&site)
		}
	}
	return site.Set
}

// ShapeOf returns the shape of the documents that have a header. It is never nil.
func (l *List) ShapeOf(h Header) *Shape {
	for _, shape := range l.shapes {
		if shape.Match(h) {
			return shape
		}
	}
	return noShape
}

// HasShape reports whether a front end knows the documents that have a header.
func (l *List) HasShape(h Header) bool { return l.ShapeOf(h) != noShape }

func (l *List) takerOf(file *model.File) *FrontEnd {
	for _, f := range l.frontEnds {
		if f.Takes != nil && f.Takes(file) {
			return f
		}
	}
	return nil
}

// looksOurs guesses whether a document that cannot be parsed is about a component.
func (l *List) looksOurs(h Header, content string) bool {
	if guess := l.ShapeOf(h).LooksOurs; guess != nil {
		return guess(h, content)
	}
	return l.ShowsConfiguration(content) || signs.ShowsLaunch(content) || l.ShowsEncodedFile(content)
}
