package engine

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/judge"
	"github.com/kubevet/kubevet/engine/internal/present/baseline"
)

const (
	// maxFingerprinted is how much of a finding's text enters its fingerprint, in bytes.
	maxFingerprinted = 1024
	fingerprintBytes = 16
	// maxSilencedTwins is how many twins in a row a baseline may lack, and still be searched for the next.
	maxSilencedTwins = 2
)

// fingerprint hashes what a finding is about, and not where on a line or in a
// file it stands. Baselines store it, so what enters it must never change.
// Call it once for each finding, in order of position.
func (p *presenter) fingerprint(f judge.Finding) string {
	identity := p.identity(f)
	p.twins[identity]++
	fingerprint := hash(identity, p.twins[identity])
	p.fingerprints[p.stored(fingerprint)] = true
	return fingerprint
}

// stored returns what the baseline has for a fingerprint, if its secrets were masked otherwise when that was written.
func (p *presenter) stored(fingerprint string) string {
	if former, differs := p.former[fingerprint]; differs {
		return former
	}
	return fingerprint
}

// formerFingerprints finds, for the findings that a baseline lacks, the entries
// that differ only in what was masked. Which text is a secret depends on the release and on the other files.
func (p *presenter) formerFingerprints(findings []judge.Finding, accepted baseline.Baseline) map[string]string {
	if len(accepted) == 0 {
		return nil
	}
	type lacking struct {
		judge.Finding
		fingerprint string
	}
	var lacked []lacking
	unclaimed, twins, claimed := maps.Clone(accepted), map[string]int{}, map[string]int{}
	for _, i := range inOrder(findings) {
		identity := p.identity(findings[i])
		twins[identity]++
		fingerprint := hash(identity, twins[identity])
		if _, found := accepted[fingerprint]; found {
			claimed[identity] = twins[identity]
			delete(unclaimed, fingerprint)
		} else {
			lacked = append(lacked, lacking{findings[i], fingerprint})
		}
	}
	claim := func(f lacking) (string, bool) {
		settings := [][]string{p.maskedSettings(f.Finding), settingsOf(f.Finding)}
		for text := range p.masker.Maskings(fingerprinted(f.Finding)) {
			for _, names := range slices.CompactFunc(slices.Clone(settings), slices.Equal) {
				identity := identityOf(f.Finding, text, names)
				for twin := claimed[identity] + 1; twin <= claimed[identity]+1+maxSilencedTwins; twin++ {
					if _, found := unclaimed[hash(identity, twin)]; found {
						claimed[identity] = twin
						return hash(identity, twin), true
					}
				}
			}
		}
		return "", false
	}
	former := map[string]string{}
	for _, f := range lacked {
		if len(former) == len(unclaimed) {
			break
		}
		if fingerprint, found := claim(f); found {
			former[f.fingerprint] = fingerprint
		}
	}
	return former
}

func (p *presenter) identity(f judge.Finding) string {
	return identityOf(f, p.masker.Span(fingerprinted(f)), p.maskedSettings(f))
}

func identityOf(f judge.Finding, text string, settings []string) string {
	text = strings.Join(strings.Fields(text), " ")
	return strings.Join(append([]string{f.Rule, f.Span.File.Path, string(f.Component), text}, settings...), "\x00")
}

func hash(identity string, twin int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", identity, twin))
	return fmt.Sprintf("%x", sum[:fingerprintBytes])
}

func fingerprinted(f judge.Finding) source.Span {
	span := f.Span
	span.End = min(span.End, span.Start+maxFingerprinted)
	return span
}

func (p *presenter) maskedSettings(f judge.Finding) []string {
	names := settingsOf(f)
	for i, name := range names {
		names[i] = p.masker.Message(name, f.Span)
	}
	return names
}

// settingsOf drops the numbers from the names of a finding's settings, as they shift when a list grows.
func settingsOf(f judge.Finding) []string {
	names := make([]string, len(f.Settings))
	for i, name := range f.Settings {
		parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
		names[i] = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.Trim(part, "0123456789") == "" }), ".")
	}
	return names
}
