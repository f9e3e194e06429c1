package glob

import "testing"

func TestCovers(t *testing.T) {
	tests := []struct {
		pattern, file string
		want          bool
	}{
		{"*.yaml", "a/b.yaml", true},
		{"*.{yaml,yml}", "a/b.yml", true},
		{"/b.yaml", "a/b.yaml", false},
		{"./a", "a/b.yaml", true},
		{"a", "x/a/b.yaml", true},
		{"a/", "a", false},
		{"a/*.yaml", "x/a/b.yaml", false},
		{"a/**", "a/b/c", true},
		{"a/**", "a", false},
		{"**/b", "b", true},
		{"a/**/b", "a/b", true},
		{`\*`, "*", true},
		{"node?", "node1/etc/x", true},
	}
	for _, test := range tests {
		set, err := CompileAll([]string{test.pattern})
		if err != nil || set.Covers(test.file) != test.want {
			t.Errorf("%s on %s: want %v (error: %v)", test.pattern, test.file, test.want, err)
		}
	}
}

func TestInvalid(t *testing.T) {
	for _, pattern := range []string{"", "/", "[a", "{a,b"} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%q compiled", pattern)
		}
	}
}
