// Package parity compares kubevet's verdicts with those of real Kubernetes binaries. It breaks a
// valid configuration one setting at a time and hands each result to both. Its tests drive it; see
// docs/parity.md.
package parity

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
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
	// Since and Until bound the minors on which the configuration is valid. Zero is no bound.
	Since, Until catalog.Minor
	// Args are runs of words. Flags that a minor lacks are left out there.
	Args []string
	// Mutate is "flags", "gates", or the name of a file that Args names.
	Mutate string
	// Keep lists the fields to leave alone.
	Keep []string
	// Probes names a list of changes to that file and to Args, to try in place of the mutations.
	Probes string
}

// Trial is one configuration for both sides to judge.
type Trial struct {
	Subject   string
	Component catalog.Component
	Minor     catalog.Minor
	// Setting and Mutation say how the trial differs from its subject. Both are empty if it does not.
	Setting, Mutation string
	Args              []string
	// Files holds the text of each file in configDir, by name.
	Files map[string]string
	// Env holds the variables that the binary is started with.
	Env map[string]string
	// Patient lets the binary run on for longer after it seems to have started.
	Patient bool
}

// Trials gives the trials of every subject in fsys on m. A subject's unchanged configuration comes
// before its mutations.
func Trials(fsys fs.FS, m catalog.Minor) ([]Trial, error) {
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
		if m < s.Since || s.Until != 0 && m > s.Until {
			continue
		}
		more, err := s.trials(fsys, m)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		trials = append(trials, more...)
	}
	return trials, nil
}

func (s Subject) trials(fsys fs.FS, m catalog.Minor) ([]Trial, error) {
	base := Trial{Subject: s.Name, Component: s.Component, Minor: m, Args: s.argsOn(m)}
	files, err := namedFiles(fsys, base.Args, m)
	if err != nil {
		return nil, err
	}
	base.Files = files
	var mutated []Trial
	switch {
	case s.Probes != "":
		mutated, err = probeTrials(fsys, base, s.Probes, s.Mutate)
	case s.Mutate == "flags":
		mutated = flagTrials(base)
	case s.Mutate == "gates":
		mutated = gateTrials(base)
	default:
		mutated, err = fieldTrials(base, s.Mutate, s.Keep)
	}
	return append([]Trial{base}, mutated...), err
}

func (s Subject) argsOn(m catalog.Minor) []string {
	args := strings.Fields(strings.Join(s.Args, " "))
	if s.Component == catalog.Kubeadm {
		return args
	}
	flags := catalog.Flags(s.Component, m)
	return slices.DeleteFunc(args, func(arg string) bool {
		_, known := flags[flagName(arg)]
		return !known
	})
}

// namedFiles reads the YAML files that args name, and the kubeconfig, which those files name in turn.
func namedFiles(fsys fs.FS, args []string, m catalog.Minor) (map[string]string, error) {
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
		documents, err := parseDocuments(strings.ReplaceAll(string(text), "$VERSION", m.String()))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, document := range documents {
			prune(document, typeOfDocument(document, m))
		}
		if files[name], err = formatDocuments(documents); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// String names the trial in a report.
func (t Trial) String() string {
	return strings.TrimSpace(fmt.Sprint(t.Minor, " ", t.Subject, " ", t.Setting, " ", t.Mutation))
}

// Tree gives the trial as a repository would hold it: its files, and a unit that runs the component.
func (t Trial) Tree() map[string]string {
	tree := map[string]string{}
	for name, text := range t.Files {
		tree[path.Join(configDir, name)[1:]] = text
	}
	if t.Component == catalog.Kubeadm {
		return tree
	}
	words := []string{"/usr/bin/" + string(t.Component)}
	for _, arg := range t.Args {
		words = append(words, strconv.Quote(strings.ReplaceAll(arg, "%", "%%")))
	}
	lines := []string{"[Service]"}
	for _, name := range slices.Sorted(maps.Keys(t.Env)) {
		lines = append(lines, "Environment="+strconv.Quote(name+"="+t.Env[name]))
	}
	tree["etc/systemd/system/"+string(t.Component)+".service"] = strings.Join(lines, "\n") + "\nExecStart=" + strings.Join(words, " \\\n  ") + "\n"
	return tree
}

func (t Trial) withArgs(setting, mutation string, args []string) Trial {
	t.Setting, t.Mutation, t.Args = setting, mutation, args
	return t
}

func (t Trial) withFile(setting, mutation, name, text string) Trial {
	t.Setting, t.Mutation, t.Files = setting, mutation, maps.Clone(t.Files)
	t.Files[name] = text
	return t
}
