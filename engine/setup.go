package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/input/settings"
	"github.com/kubevet/kubevet/engine/internal/input/tree"
	"github.com/kubevet/kubevet/engine/internal/input/workspace"
	"github.com/kubevet/kubevet/engine/internal/present/baseline"
	"github.com/kubevet/kubevet/engine/internal/present/secret"
	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/policies"
	"github.com/kubevet/kubevet/rules"
)

// setup is the options and the settings, read and found sound.
type setup struct {
	options  Options
	settings *settings.Settings
	rules    *rules.Set
	version  catalog.Range
	vars     template.Vars
	// root is the file system, without any link that leads out of it.
	root fs.FS
	// accepted holds the entries of Options.Baseline, and earlier those of Options.EarlierBaselines.
	accepted, earlier []baseline.Entry
	baseline          baseline.Baseline
}

func newSetup(fsys fs.FS, o Options) (*setup, error) {
	// The settings are among the checked files, so their paths must not lead outside either.
	s := &setup{options: o, settings: &settings.Settings{}, root: tree.Confine(fsys)}
	for _, step := range []func(fs.FS) error{s.readSettings, s.readRules, s.readVars} {
		if err := step(s.root); err != nil {
			return nil, err
		}
	}
	var err error
	if o.KubeVersion != "" {
		if s.version, err = catalog.ParseRange(o.KubeVersion); err != nil {
			return nil, err
		}
	}
	if err := s.readBaselines(); err != nil {
		return nil, err
	}
	return s, nil
}

func (f File) decode() *source.File { return source.NewFile(f.Name, f.Data) }

// maskSecrets hides the secrets of a span's file in a message about it.
func maskSecrets(message string, at source.Span) string {
	return secret.NewMasker([]*source.File{at.File}, nil).Message(message, at)
}

func (s *setup) readSettings(root fs.FS) (err error) {
	var file *source.File
	if s.options.Settings != nil {
		file = s.options.Settings.decode()
	} else if file, err = tree.ReadFile(root, workspace.SettingsFile); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %w", workspace.SettingsFile, err)
	}
	s.settings, err = settings.Parse(file, maskSecrets)
	return err
}

func (s *setup) readRules(root fs.FS) error {
	var sources []rules.Source
	for _, name := range s.settings.Policies {
		folder, err := fs.Sub(root, name.String())
		if info, missing := fs.Stat(root, name.String()); err != nil || missing != nil || !info.IsDir() {
			return settings.ErrorAt(name.Span(), fmt.Sprintf("the root has no folder %s", name))
		}
		sources = append(sources, rules.Source{Name: name.String(), FS: folder})
	}
	for _, given := range s.options.Policies {
		if !slices.ContainsFunc(sources, func(other rules.Source) bool { return sameFolder(other.FS, given.FS) }) {
			sources = append(sources, given)
		}
	}
	var err error
	if s.rules, err = rules.Load(policies.FS, sources...); err != nil {
		return err
	}
	for _, own := range ownRules() {
		if taken := s.rules.Get(own.ID); taken != nil {
			return fmt.Errorf("%s: the id %s is kubevet's own; rename the file", taken.Path, own.ID)
		}
	}
	for _, profile := range s.options.Profiles {
		s.settings.AddProfile(profile)
	}
	return s.settings.CheckNames(s.ruleIDs(), s.profiles())
}

// sameFolder lets the settings and the options name one folder on disk, each in its own way.
func sameFolder(a, b fs.FS) bool {
	first, errFirst := fs.Stat(a, ".")
	second, errSecond := fs.Stat(b, ".")
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func (s *setup) readVars(root fs.FS) error {
	s.vars.Values = s.options.Vars
	for _, name := range s.settings.VarFiles {
		file, err := tree.ReadFile(root, name.String())
		if err != nil {
			return settings.ErrorAt(name.Span(), fmt.Sprintf("%s: %v", name, err))
		}
		s.vars.Files = append(s.vars.Files, file)
	}
	if s.settings.Vars != nil {
		s.vars.Files = append(s.vars.Files, s.settings.Vars)
	}
	for _, file := range s.options.VarFiles {
		s.vars.Files = append(s.vars.Files, file.decode())
	}
	for _, file := range s.vars.Files {
		if err := settings.CheckVars(file, maskSecrets); err != nil {
			return err
		}
	}
	return nil
}

// target gives the version that the user set for a file.
func (s *setup) target(path string) catalog.Range {
	if !s.version.IsZero() {
		return s.version
	}
	return s.settings.Version(path)
}
