package kubespray

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

func allSettings() (all []setting) {
	for _, rows := range settings() {
		all = append(all, rows...)
	}
	return all
}

// mayHold reports whether a condition's minors and releases allow a minor.
func mayHold(c condition, minor catalog.Minor) bool {
	return slices.ContainsFunc(releases(), func(r release) bool {
		return r.minors.has(int(minor)) && !slices.ContainsFunc(c, func(terms []term) bool {
			only := terms[0]
			return len(terms) == 1 && (only.test == onMinor && !runOf(only.object).has(int(minor)) || only.test == onRelease && !runOf(only.object).has(int(r.Release)))
		})
	})
}

func TestEveryFlagAndFieldIsInTheCatalog(t *testing.T) {
	for _, row := range allSettings() {
		at := slices.IndexFunc(documents(), func(d document) bool { return d.name == row.target })
		var exists func(catalog.Minor) bool
		switch {
		case row.name == commandLine:
			exists = func(catalog.Minor) bool { return catalog.Component(row.target).Descriptor().IsDaemon() }
		case row.isFlag():
			exists = func(minor catalog.Minor) bool {
				_, found := catalog.Flags(catalog.Component(row.target), min(minor, catalog.Component(row.target).Minors().To))[strings.TrimPrefix(row.name, commandLine)]
				return found
			}
		case at < 0:
			t.Fatalf("%s %s is in no document", row.target, row.name)
		default:
			exists = func(minor catalog.Minor) bool { return hasField(documents()[at].kind, row.name, minor) }
		}
		found := false
		for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
			found = found || mayHold(row.when, minor) && exists(minor)
		}
		if !found {
			t.Errorf("%s has no %s on any minor that the row is for", row.target, row.name)
		}
	}
}

func hasField(kind, path string, minor catalog.Minor) bool {
	if path == "." {
		return true
	}
	path = strings.NewReplacer(".0", "[]", ".1", "[]", "${kube_encryption_algorithm}", "secretbox").Replace(path)
	return slices.ContainsFunc(catalog.APIVersions(kind), func(apiVersion string) bool {
		_, served := catalog.KindAt(apiVersion, kind, minor)
		// The keys of a map, such as kubeReserved, are not in the catalog.
		return served && slices.ContainsFunc(catalog.FieldPaths(apiVersion, kind), func(known string) bool {
			return known == path || known == strings.TrimSuffix(path, "[]") || strings.HasSuffix(known, "Reserved") && strings.HasPrefix(path, known+".")
		})
	})
}

// namesIn returns what a row refers to, and fails the test if a term is malformed.
func namesIn(t *testing.T, c condition, texts []string) (names []string) {
	t.Helper()
	for _, match := range reference.FindAllStringSubmatch(strings.ReplaceAll(strings.Join(texts, " "), unknownValue, ""), -1) {
		names = append(names, match[1])
	}
	for _, term := range slices.Concat(c...) {
		if term.subject != "" {
			names = append(names, term.subject)
		} else if term.test == inGroup && oldNames[term.object] == "" || term.test != inGroup && runOf(term.object).isZero() {
			t.Errorf("the term %s is malformed", term.at)
		}
	}
	return names
}

func TestTheTablesReferToEachOther(t *testing.T) {
	used := map[string]bool{"kubeadm_patches_dir": true}
	use := func(c condition, texts ...string) {
		for _, name := range namesIn(t, c, texts) {
			name, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimSuffix(name, folderSuffix), "!"), ".")
			if used[name] = true; variables()[name] == nil {
				t.Errorf("%s is not in variables.tsv", name)
			}
		}
		for _, text := range texts {
			if _, fault := yaml.Parse(source.Plain(text)); text != "" && isData(text) && fault != nil {
				t.Errorf("%s: %v", text, fault)
			}
		}
	}
	for _, row := range allSettings() {
		if use(row.when, row.name, row.value); forms[row.form].write == nil {
			t.Errorf("%s has the form %q", row.name, row.form)
		}
	}
	for _, d := range documents() {
		use(d.when, d.apiVersion, d.path)
	}
	for _, m := range mounts() {
		use(m.when, m.name, m.host, m.path)
	}
	for _, rows := range variables() {
		for _, row := range rows {
			use(row.when, row.value)
		}
	}
	for name := range variables() {
		if !used[name] {
			t.Errorf("nothing uses %s", name)
		}
	}
}

func TestSomeReleaseInstallsEachMinor(t *testing.T) {
	for minor := catalog.Oldest(); minor <= catalog.Newest(); minor++ {
		if !mayHold(nil, minor) {
			t.Errorf("no release installs %s", minor)
		}
	}
}
