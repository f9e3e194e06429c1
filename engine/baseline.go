package engine

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/present/baseline"
)

// IsBaseline reports whether a file's content is a baseline, and nothing more.
func IsBaseline(content []byte) bool { return baseline.Is(File{Data: content}.decode().Content) }

// Baseline returns a file for [Options.Baseline] that accepts the findings, and what [Options.EarlierBaselines]
// accept in files that were not checked this time. It leaves out the findings that [Finding.HidesOthers].
func (r *Result) Baseline() ([]byte, error) {
	entries := slices.Clone(r.carried)
	for _, f := range r.Findings {
		if !f.HidesOthers() {
			entries = append(entries, baseline.Entry{
				Root: r.baselineRoot, Path: f.Location.Path, Rule: f.Rule, Level: f.Level, Message: f.Message, Fingerprint: f.Fingerprint,
			})
		}
	}
	return baseline.Marshal(entries)
}

// HidesOthers reports whether the finding says that a file was not checked or does not parse.
// To accept it would be to accept whatever is written in that file later.
func (f Finding) HidesOthers() bool { return f.Rule == UncheckedFile || f.Rule == judge.SyntaxError }

func (s *setup) readBaselines() (err error) {
	read := func(file File) ([]baseline.Entry, error) {
		entries, err := baseline.Parse(file.decode().Content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		return entries, nil
	}
	if s.options.Baseline != nil {
		if s.accepted, err = read(*s.options.Baseline); err != nil {
			return err
		}
		s.baseline = baseline.New(s.accepted)
	}
	for _, file := range s.options.EarlierBaselines {
		entries, err := read(file)
		if err != nil {
			return err
		}
		s.earlier = append(s.earlier, entries...)
	}
	return nil
}

// judged reports whether the run would have found a baseline's entry again, had it still been there.
// unread holds the files that were not checked in full.
func (r *run) judged(entry baseline.Entry, unread map[string]bool) bool {
	if entry.Root != r.options.BaselineRoot || !r.selected(entry.Path) || unread[entry.Path] {
		return false
	}
	if len(r.tree.Within(entry.Path)) > 0 {
		return true
	}
	// A file that is there but not in the tree is excluded or ignored.
	_, err := fs.Lstat(r.root, entry.Path)
	return err != nil
}

// carried returns the entries of the earlier baselines that a new one has to keep.
func (r *run) carried(unread map[string]bool) []baseline.Entry {
	return slices.DeleteFunc(slices.Clone(r.earlier), func(entry baseline.Entry) bool {
		return entry.Rule == judge.SyntaxError || r.judged(entry, unread)
	})
}

// staleBaseline tells of accepted findings that are gone, and could come back unseen.
func (r *run) staleBaseline(present, unread map[string]bool) []string {
	stale := 0
	for _, entry := range r.accepted {
		if !present[entry.Fingerprint] && r.judged(entry, unread) {
			stale++
		}
	}
	if stale == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The baseline accepts findings that are gone (%d of %d). Write it again to drop them.", stale, len(r.accepted))}
}
