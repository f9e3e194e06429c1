package taskfile

import (
	"slices"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

func TestRecipes(t *testing.T) {
	for name, c := range map[string]struct {
		language language
		text     string
		want     []string
	}{
		"make": {
			makeLanguage(),
			"A := a # note\nB = $(A)/b \\\n  c\nTWICE ?= 1\nTWICE = 2\nLOOP = $(LOOP)\n\none: two\n\t@run $(B) ${A} \\\n\t  -x $$HOME\n# note\n\t-next $(TWICE)\ntwo:\r\n\trun $(LOOP)\r\n",
			[]string{"run a/b  c a \\\n\t  -x $HOME\n# note\nnext ${TWICE}\n", "run ${LOOP}\n\n"},
		},
		"just": {
			justLanguage(),
			"a := 'x'\nb := a / \"y\"\n\n[private]\none name:\n    @run {{a}} {{ b }} {{ name }} $HOME",
			[]string{"run x ${b} ${name} $HOME\n"},
		},
	} {
		file := taskFile{language: c.language, values: map[string]source.Text{}}
		file.split(source.NewFile(name, []byte(c.text)).Text())
		var got []string
		for _, recipe := range file.recipes {
			got = append(got, source.Display(file.expand(recipe, 0).String()))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
