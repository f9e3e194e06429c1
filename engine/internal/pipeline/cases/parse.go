// Package cases reads and judges the txtar files of broken and mended trees that test rules.
// docs/writing-rules.md describes the format.
package cases

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/rules"
)

const (
	wantMark     = "# want:"
	sharedFolder = "both"
)

// Case is a txtar file.
type Case struct {
	// Rule is the id that the header gives, if any.
	Rule  string
	Trees []*Tree
	// Fine holds the words that no warning on a good tree may hold.
	Fine []string
}

// Tree is one broken or mended tree of a case.
type Tree struct {
	Name   string // its top folder, with any version
	Bad    bool
	Target catalog.Range
	Files  txtar.Archive
	wants  []want
}

// want asks for a finding.
type want struct {
	level  rules.Level
	places []place
	words  []string
	// marked says that it comes from a mark in a file, and not from the header.
	marked bool
}

type place struct {
	path        string
	first, last int
}

// Parse reads a case.
func Parse(text string) (*Case, error) {
	if strings.Contains(text, " --\r\n") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	archive := txtar.Parse([]byte(text))
	c := &Case{}
	if err := c.readTrees(archive.Files); err != nil {
		return nil, err
	}
	number := 0
	for line := range strings.Lines(string(archive.Comment)) {
		number++
		key, value, _ := strings.Cut(line, ":")
		if err := c.readHeader(key, strings.TrimSpace(value)); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return c, nil
}

func (c *Case) readTrees(files []txtar.File) error {
	for _, file := range files {
		top, _, _ := strings.Cut(file.Name, "/")
		if top != sharedFolder && !slices.ContainsFunc(c.Trees, func(t *Tree) bool { return t.Name == top }) {
			if err := c.addTree(top); err != nil {
				return fmt.Errorf("%s: %w", file.Name, err)
			}
		}
	}
	if len(files) == 0 {
		return errors.New("it holds no file; each starts with a line such as -- bad/kubelet.yaml --")
	}
	if !c.Has(false) && slices.ContainsFunc(files, isShared) {
		c.Trees = append(c.Trees, &Tree{Name: "good"})
	}
	for _, tree := range c.Trees {
		for _, file := range files {
			if top, path, _ := strings.Cut(file.Name, "/"); top == tree.Name || top == sharedFolder {
				if err := tree.addFile(path, string(file.Data)); err != nil {
					return fmt.Errorf("%s: %w", file.Name, err)
				}
			}
		}
	}
	return nil
}

func isShared(file txtar.File) bool { return strings.HasPrefix(file.Name, sharedFolder+"/") }

// Has reports whether the case has a bad tree, or a good one.
func (c *Case) Has(bad bool) bool {
	return slices.ContainsFunc(c.Trees, func(t *Tree) bool { return t.Bad == bad })
}

func (c *Case) addTree(name string) (err error) {
	tree := &Tree{Name: name, Bad: strings.HasPrefix(name, "bad")}
	if !tree.Bad && !strings.HasPrefix(name, "good") {
		return errors.New("a file's top folder is both, or starts with bad or good")
	}
	if _, version, ok := strings.Cut(name, "@"); ok {
		tree.Target, err = catalog.ParseRange(version)
	}
	c.Trees = append(c.Trees, tree)
	return err
}

// addFile cuts the marks out of a file. They count only in a bad tree.
func (t *Tree) addFile(path, text string) error {
	if path == "" {
		return errors.New("a file needs a name below its tree's folder")
	}
	var data []byte
	number := 0
	for line := range strings.Lines(text) {
		number++
		parts := strings.Split(line, wantMark)
		if len(parts) > 1 {
			line = strings.TrimRight(parts[0], " \t") + "\n"
		}
		data = append(data, line...)
		for _, mark := range parts[1:] {
			name, words, _ := strings.Cut(strings.TrimSpace(mark), " ")
			level, err := rules.ParseLevel(name)
			if err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
			t.wants = append(t.wants, want{level, []place{{path, number, number}}, strings.Split(words, "|"), true})
		}
	}
	t.Files.Files = append(t.Files.Files, txtar.File{Name: path, Data: data})
	return nil
}

func (c *Case) readHeader(key, value string) error {
	switch verb, name, _ := strings.Cut(key, " "); {
	case key == "rule":
		c.Rule = value
	case key == "version":
		target, err := catalog.ParseRange(value)
		for _, tree := range c.Trees {
			if tree.Target.IsZero() {
				tree.Target = target
			}
		}
		return err
	case key == "expect" && (value == "clean" || strings.HasPrefix(value, "clean ")):
		if _, words, ok := strings.Cut(value, " "); ok {
			c.Fine = strings.Split(words, "|")
		}
	case key == "expect":
		return c.expect("bad", value)
	case verb == "expect":
		return c.expect(name, value)
	}
	return nil
}

func (c *Case) expect(name, value string) error {
	i := slices.IndexFunc(c.Trees, func(t *Tree) bool { return t.Name == name || strings.HasPrefix(t.Name, name+"@") })
	if i < 0 || !c.Trees[i].Bad {
		return fmt.Errorf("there is no bad tree named %s", name)
	}
	fields := strings.SplitN(value, " ", 3)
	if len(fields) < 3 {
		return errors.New("expect takes a level, places and words, such as: error kubelet.yaml:3 maxPods")
	}
	level, err := rules.ParseLevel(fields[0])
	if err != nil {
		return err
	}
	w := want{level: level, words: strings.Split(fields[2], "|")}
	for text := range strings.SplitSeq(fields[1], "|") {
		p, err := parsePlace(text)
		if err != nil {
			return err
		}
		w.places = append(w.places, p)
	}
	c.Trees[i].wants = append(c.Trees[i].wants, w)
	return nil
}

func parsePlace(text string) (place, error) {
	colon := strings.LastIndexByte(text, ':')
	from, to, isRange := strings.Cut(text[colon+1:], "-")
	if !isRange {
		to = from
	}
	first, errFirst := strconv.Atoi(from)
	last, errLast := strconv.Atoi(to)
	if colon < 0 || errFirst != nil || errLast != nil {
		return place{}, fmt.Errorf("%q is not a place, such as kubelet.yaml:3 or kubelet.yaml:3-5", text)
	}
	return place{text[:colon], first, last}, nil
}
