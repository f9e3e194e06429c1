package parity

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

// probe is the mutation of a trial that was written down, and not generated.
const probe = "probe"

// probeTrials makes a trial of each line in a list of probes. A line holds a YAML mapping, whose
// fields replace those of the file, and then flags and variables to add. Either may be missing.
func probeTrials(fsys fs.FS, base Trial, list, file string) ([]Trial, error) {
	text, err := fs.ReadFile(fsys, "probes/"+list)
	if err != nil {
		return nil, err
	}
	var trials []Trial
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		changes, err := probeChanges(line, file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", line, err)
		}
		trial, err := base.with(line, probe, changes...)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial)
	}
	return trials, nil
}

func probeChanges(line, file string) ([]change, error) {
	end := strings.LastIndexByte(line, '}') + 1
	var fields object
	if err := yaml.Unmarshal([]byte(line[:end]), &fields); err != nil {
		return nil, err
	}
	var changes []change
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		changes = append(changes, change{name: key, file: file, path: []any{0, key}, value: fields[key]})
	}
	for word := range strings.FieldsSeq(line[end:]) {
		if name, _, assigns := strings.Cut(word, "="); assigns && name == strings.ToUpper(name) {
			changes = append(changes, change{name: name, variable: word})
		} else {
			changes = append(changes, change{name: name, arg: word})
		}
	}
	return changes, nil
}
