package ruby

import (
	"testing"

	"github.com/kubevet/kubevet/engine/internal/testkit/templatetest"
)

// renderAll renders a JSON list of templates as Puppet does, each with variables of its own.
const renderAll = `
require 'erb'
require 'json'
texts = JSON.parse(STDIN.read).map do |template|
  ERB.new(template, trim_mode: '-').result(Object.new.instance_eval { binding })
rescue StandardError, SyntaxError => e
  "Ruby raises #{e.message}"
end
puts JSON.generate(texts)
`

func TestGeneratedTemplatesRenderAsInRuby(t *testing.T) {
	templates := make([]string, 2000)
	for seed := range templates {
		templates[seed] = generate(uint64(seed))
	}
	failures := 0
	for seed, want := range templatetest.ByRuby(t, renderAll, templates) {
		if got := known(t, templates[seed]); got != want {
			t.Errorf("seed %d:\n%s\ngot  %q\nwant %q", seed, templates[seed], got, want)
			if failures++; failures == 5 {
				t.FailNow()
			}
		}
	}
}

func TestExamplesRenderAsInRuby(t *testing.T) {
	templates := make([]string, len(examples))
	for i, example := range examples {
		templates[i] = example.template
	}
	for i, got := range templatetest.ByRuby(t, renderAll, templates) {
		if got != examples[i].want {
			t.Errorf("%s: Ruby gives %q, not %q", templates[i], got, examples[i].want)
		}
	}
}
