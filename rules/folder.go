package rules

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubevet/kubevet/rules/internal/metadata"
	"github.com/kubevet/kubevet/rules/internal/precompiled"
	"github.com/kubevet/kubevet/rules/internal/regorule"
)

const (
	builtInName = "policies" // the built-in rules' folder, as errors name it
	regoSuffix  = ".rego"
	celSuffix   = ".cel.yaml"
	libFolder   = "lib" // the folder of Rego modules that rules import
	idLetters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
)

type folder struct {
	Source
	builtIn     bool
	libraries   *regorule.Libraries
	precompiled fs.FS // nil in a user's folder
}

type file struct {
	folder folder
	path   string // as errors name it
	text   string
}

func loadFolder(f folder) ([]*Rule, error) {
	f.libraries = &regorule.Libraries{Read: f.library}
	if f.builtIn {
		f.precompiled = openPrecompiled(f.FS)
	}
	var rules []*Rule
	err := fs.WalkDir(f.FS, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", f.Name, err)
		case entry.IsDir() && (name == libFolder || name != "." && strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case entry.IsDir() && f.builtIn && name == precompiled.Folder:
			return fs.SkipDir
		case entry.IsDir() || !isRuleFile(name):
			return nil
		}
		rule, err := f.load(name)
		rules = append(rules, rule)
		return err
	})
	if err == nil && len(rules) == 0 {
		err = fmt.Errorf("%s holds no rule: no file is named *%s or *%s", f.Name, regoSuffix, celSuffix)
	}
	return rules, err
}

func isRuleFile(name string) bool {
	return strings.HasSuffix(name, celSuffix) ||
		strings.HasSuffix(name, regoSuffix) && !strings.HasSuffix(name, "_test"+regoSuffix)
}

func (f folder) read(name string) (file, error) {
	shown := path.Join(f.Name, name)
	data, err := fs.ReadFile(f.FS, name)
	if err == nil && !f.builtIn {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return file{}, fmt.Errorf("%s: %w", f.Name, err)
	}
	return file{folder: f, path: shown, text: strings.ReplaceAll(string(data), "\r\n", "\n")}, nil
}

func (f folder) load(name string) (*Rule, error) {
	source, err := f.read(name)
	if err != nil {
		return nil, err
	}
	rule := &Rule{Path: source.path, Language: "cel", BuiltIn: f.builtIn, file: source}
	if source.isRego() {
		rule.Language = "rego"
	}
	rule.ID = strings.TrimSuffix(strings.TrimSuffix(path.Base(name), regoSuffix), celSuffix)
	if rule.ID == "" || strings.Trim(rule.ID, idLetters) != "" {
		return nil, fmt.Errorf("%s: a rule's id is its file name, and may hold only letters, digits, dashes, underscores and dots", rule.Path)
	}
	if f.builtIn {
		header, ok := precompiled.ReadHeader(f.precompiled, rule.ID)
		if ok && header.SourceHash == source.hashWith(header.Libraries) {
			rule.isPrecompiled = true
			return rule, rule.setRouting(header.Routing)
		}
	}
	routing, err := source.parseRouting()
	if err != nil {
		return nil, err
	}
	if err := rule.setRouting(routing); err != nil || f.builtIn {
		return rule, err
	}
	return rule, rule.compile()
}

func (r *Rule) setRouting(to metadata.Routing) (err error) {
	r.Components, r.Since, r.Until, r.Triggers, r.Profile = to.Components, to.Since, to.Until, to.Triggers, to.Profile
	if r.Level, err = ParseLevel(to.Level); err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	return nil
}

func (f file) isRego() bool { return strings.HasSuffix(f.path, regoSuffix) }

func (f file) forMetadata() metadata.File {
	return metadata.File{Path: f.path, Text: f.text, Rego: f.isRego()}
}

func (f file) parseRouting() (metadata.Routing, error) {
	m, err := metadata.Parse(f.forMetadata())
	return m.Routing, err
}

func (f folder) library(name string) (regorule.Module, error) {
	source, err := f.read(path.Join(libFolder, name+regoSuffix))
	return regorule.Module{Path: source.path, Text: source.text}, err
}
