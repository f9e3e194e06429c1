// Package parity compares kubevet's verdicts with those of real Kubernetes and etcd binaries. It breaks a
// valid configuration one setting at a time and hands each result to both. Its tests drive it; see
// docs/parity.md.
package parity

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kubevet/kubevet/engine/internal/catalog"
)

// configDir is where both the sandbox and kubevet's tree hold a trial's files.
const configDir = "/etc/kubernetes"

// Subject is a valid configuration, and the part of it to mutate.
type Subject struct {
	Name      string
	Component catalog.Component
	// Since and Until bound the minors of the component's product on which the configuration is valid. Zero is no bound.
	Since, Until int
	// Args are runs of words. Flags that a minor lacks are left out there.
	Args []string
	// Mutate is "flags", "gates", "variables" for etcd's flags as variables, or the name of a file that Args names.
	Mutate string
	// Keep lists the flags or fields to leave alone.
	Keep []string
	// Probes names a list of changes to that file and to Args, to try in place of the mutations.
	Probes string
	// Then lists other commands of kubeadm that read the same file, to confirm an error that Args do not get to.
	Then []string
}

// Trial is one configuration for both sides to judge.
type Trial struct {
	Subject   string
	Component catalog.Component
	Release   catalog.Release
	// Setting and Mutation say how the trial differs from its subject. Both are empty if it does not.
	Setting, Mutation string
	Args              []string
	// Files holds the text of each file in configDir, by name.
	Files map[string]string
	// Env holds the variables that the binary is started with.
	Env map[string]string
	// Then holds its subject's other commands.
	Then []string

	changes []change
}

// Trials gives the trials of every subject in fsys that is a part of the release. A subject's
// unchanged configuration comes before its mutations.
func Trials(fsys fs.FS, release catalog.Release) ([]Trial, error) {
	text, err := fs.ReadFile(fsys, "subjects.yaml")
	if err != nil {
		return nil, err
	}
	var subjects []Subject
	if err := yaml.UnmarshalStrict(text, &subjects); err != nil {
		return nil, fmt.Errorf("subjects.yaml: %w", err)
	}
	var trials []Trial
	for _, s := range subjects {
		otherProduct := (s.Component == catalog.Etcd) != (release.Product == catalog.EtcdProduct)
		if otherProduct || release.Minor < s.Since || s.Until != 0 && release.Minor > s.Until {
			continue
		}
		more, err := s.trials(fsys, release)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		trials = append(trials, more...)
	}
	return trials, nil
}

func (s Subject) trials(fsys fs.FS, release catalog.Release) ([]Trial, error) {
	base := Trial{Subject: s.Name, Component: s.Component, Release: release, Args: s.argsOn(release), Then: s.Then}
	files, err := namedFiles(fsys, base.Args, release)
	if err != nil {
		return nil, err
	}
	base.Files = files
	var mutated []Trial
	switch {
	case s.Probes != "":
		mutated, err = probeTrials(fsys, base, s.Probes, s.Mutate)
	case s.Mutate == "flags":
		mutated, err = flagTrials(base, s.Keep)
	case s.Mutate == "variables":
		return variableTrials(base, s.Keep)
	case s.Mutate == "gates":
		mutated, err = gateTrials(base)
	default:
		mutated, err = fieldTrials(base, s.Mutate, s.Keep)
	}
	return append([]Trial{base}, mutated...), err
}

func (s Subject) argsOn(release catalog.Release) []string {
	args := strings.Fields(strings.Join(s.Args, " "))
	if s.Component == catalog.Kubeadm {
		return args
	}
	flags := flagsOf(s.Component, release)
	return slices.DeleteFunc(args, func(arg string) bool {
		_, known := flags[flagName(arg)]
		return !known
	})
}

// namedFiles reads the YAML files that args name, and the kubeconfig, which those files name in turn.
func namedFiles(fsys fs.FS, args []string, release catalog.Release) (map[string]string, error) {
	names := []string{"kubeconfig.yaml"}
	for _, arg := range args {
		if _, value, _ := strings.Cut(arg, "="); path.Ext(value) == ".yaml" {
			names = append(names, path.Base(value))
		}
	}
	files := map[string]string{}
	for _, name := range names {
		text, err := fs.ReadFile(fsys, "files/"+name)
		if err != nil {
			return nil, err
		}
		documents, err := parseDocuments(strings.ReplaceAll(string(text), "$VERSION", release.String()))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, document := range documents {
			prune(document, typeOfDocument(document, release))
		}
		if files[name], err = formatDocuments(documents); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// String names the trial in a report.
func (t Trial) String() string {
	return strings.TrimSpace(fmt.Sprint(t.Release, " ", t.Subject, " ", t.Setting, " ", t.Mutation))
}
