package jinja_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/template/jinja"
	"github.com/kubevet/kubevet/engine/internal/template/templatetest"
)

const renderInPython = `
import json, sys, jinja2
values = json.loads(sys.argv[1])
json.dump([
    jinja2.Environment(
        trim_blocks=case["Trim"], lstrip_blocks=case["Strip"], keep_trailing_newline=True,
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
    ).from_string(case["Source"]).render(values)
    for case in json.load(sys.stdin)
], sys.stdout)
`

func TestTextEqualsJinja2s(t *testing.T) {
	type sample struct {
		Source      string
		Trim, Strip bool
	}
	python := exec.CommandContext(t.Context(), templatetest.Oracle(t, "python3"), "-c", renderInPython, values)
	random := rand.New(rand.NewPCG(5, 5))
	samples := make([]sample, 1000)
	for i := range samples {
		samples[i] = sample{Source: generate(random, "body", 4) + generate(random, "body", 4), Trim: i%2 == 0, Strip: i%3 == 0}
	}
	input, err := json.Marshal(samples)
	if err != nil {
		t.Fatal(err)
	}
	python.Stdin, python.Stderr = bytes.NewReader(input), os.Stderr
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	if err := json.Unmarshal(output, &want); err != nil {
		t.Fatal(err)
	}
	for i, s := range samples {
		if got := render(t, s.Source, jinja.Options{TrimBlocks: s.Trim, StripBlocks: s.Strip}); got != want[i] {
			t.Errorf("%+v\n got %q\nwant %q", s, got, want[i])
		}
	}
}
