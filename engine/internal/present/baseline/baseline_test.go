package baseline

import (
	"bytes"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/rules"
)

func TestRoundTrip(t *testing.T) {
	a, b := Entry{Path: "a", Level: rules.Warning, Fingerprint: "1"}, Entry{Path: "b", Level: rules.Error, Fingerprint: "2"}
	data, err := Marshal([]Entry{a, b})
	if err != nil {
		t.Fatal(err)
	}
	if reversed, _ := Marshal([]Entry{b, a}); !bytes.Equal(data, reversed) {
		t.Error("the file depends on the order of the findings")
	}
	entries, err := Parse(string(data))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		fingerprint string
		level       rules.Level
		want        bool
	}{{"1", rules.Warning, true}, {"1", rules.Error, false}, {"2", rules.Note, true}, {"3", rules.Note, false}} {
		if got := New(entries).Accepts(c.fingerprint, c.level); got != c.want {
			t.Errorf("Accepts(%s, %s) = %t", c.fingerprint, c.level, got)
		}
	}
}

func TestOtherFiles(t *testing.T) {
	for content, want := range map[string]string{
		``:                                     "not a baseline",
		"{\n<<<<<<< HEAD\n":                    "line 2 is not JSON",
		`[]`:                                   "not a baseline",
		`{"findings": []}`:                     "no schemaVersion",
		`{"schemaVersion": 2, "findings": {}}`: "needs a newer kubevet",
		`{"schemaVersion": 1, "findings": [{"level": "fatal"}]}`: "fatal",
	} {
		if _, err := Parse(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}
