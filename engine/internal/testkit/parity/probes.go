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
// fields replace those of the file, and then flags to add. Either may be missing.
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
		end := strings.LastIndexByte(line, '}') + 1
		changed, err := withFields(base.Files[file], line[:end])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", line, err)
		}
		args := slices.Concat(base.Args, strings.Fields(line[end:]))
		trials = append(trials, base.withFile(line, probe, file, changed).withArgs(line, probe, args))
	}
	return trials, nil
}

// withFields gives a document with the fields of a mapping in place of its own.
func withFields(document, mapping string) (string, error) {
	var fields, others object
	if err := yaml.Unmarshal([]byte(document), &fields); err != nil {
		return "", err
	}
	if err := yaml.Unmarshal([]byte(mapping), &others); err != nil {
		return "", err
	}
	maps.Copy(fields, others)
	return formatDocuments([]object{fields})
}
