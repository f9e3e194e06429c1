package model

import "testing"

func TestAnd(t *testing.T) {
	set, changed := Atom{Subject: "a", Relation: "is set"}, Atom{Subject: "mode", Relation: Changed}
	for want, c := range map[string][2]Condition{
		"a is set":                     {{set}, {set}},
		"mode == 'x'":                  {{{"mode", NotEqual, "'y'"}}, {{"mode", Equal, "'x'"}}},
		"mode != 'y' and other == 'x'": {{{"mode", NotEqual, "'y'"}}, {{"other", Equal, "'x'"}}},
		"a is set and mode.size > 1":   {{changed, set}, {{"mode.size", ">", "1"}}},
		"mode is changed and a is set": {{changed}, {changed, set}},
		"`a and b` holds and `a and c` holds": {
			{{Subject: "`a and b`", Relation: "holds"}}, {{Subject: "`a and c`", Relation: "holds"}},
		},
	} {
		if got := c[0].And(c[1]).String(); got != want {
			t.Errorf("%q and %q give %q, want %q", c[0], c[1], got, want)
		}
	}
}
