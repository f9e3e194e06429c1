package parity

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/rules"
)

// Borders finds the trials that test the minors at which a rule begins or ends.
type Borders struct {
	Rules *rules.Set
	// Subjects is what [Trials] reads.
	Subjects fs.FS
	// refused says for each trial of a release, by its change, whether kubevet has an error.
	refused map[catalog.Release]map[string]bool
}

// Of keeps the trials on which kubevet's verdict is another on the minor before or after.
func (b *Borders) Of(ctx context.Context, trials []Trial) ([]Trial, error) {
	release := trials[0].Release
	minors := catalog.Range{From: catalog.Oldest(), To: catalog.Newest()}
	if release.Product == catalog.EtcdProduct {
		minors = catalog.EtcdMinors()
	}
	var near []map[string]bool
	for minor := max(release.Minor-1, int(minors.From)); minor <= min(release.Minor+1, int(minors.To)); minor++ {
		refused, err := b.verdicts(ctx, catalog.Release{Product: release.Product, Minor: minor})
		if err != nil {
			return nil, err
		}
		near = append(near, refused)
	}
	return slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool {
		return !slices.ContainsFunc(near, func(there map[string]bool) bool {
			refused, exists := there[t.withoutRelease()]
			return exists && refused != b.refused[release][t.withoutRelease()]
		})
	}), nil
}

func (b *Borders) verdicts(ctx context.Context, release catalog.Release) (map[string]bool, error) {
	if known, ok := b.refused[release]; ok {
		return known, nil
	}
	trials, err := Trials(b.Subjects, release)
	if err != nil {
		return nil, err
	}
	refused := map[string]bool{}
	for _, t := range trials {
		found, err := Check(ctx, b.Rules, t)
		if err != nil {
			return nil, err
		}
		refused[t.withoutRelease()] = len(found) > 0
	}
	if b.refused == nil {
		b.refused = map[catalog.Release]map[string]bool{}
	}
	b.refused[release] = refused
	return refused, nil
}

func (t Trial) withoutRelease() string {
	_, name, _ := strings.Cut(t.String(), " ")
	return name
}
