package measure

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
)

func TestChoices(t *testing.T) {
	const refusal = `no such speed; valid values: "fast", "slow" or "gone"`
	taking := func(values ...string) func(string) string {
		return func(value string) string {
			if slices.Contains(values, value) {
				return "no etcd"
			}
			return refusal
		}
	}
	flag := inspect.Flag{Default: "slow", Usage: "Try 'hidden' or 'wrong'."}
	for name, test := range map[string]struct {
		log  func(string) string
		want []string
	}{
		"each word is tried":      {taking("fast", "slow", "hidden"), []string{"fast", "hidden", "slow"}},
		"anything is taken":       {func(string) string { return "no etcd" }, nil},
		"the list is in help":     {func(string) string { return "  --speed " + refusal }, nil},
		"another flag is wrong":   {taking(), nil},
		"the case does not count": {func(value string) string { return taking("fast", "slow")(strings.ToLower(value)) }, nil},
	} {
		if got := choices(flag, test.log); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestReplacement(t *testing.T) {
	all := []inspect.Flag{{Name: "old"}, {Name: "new-one"}, {Name: "config"}}
	for notice, want := range map[string]string{
		"--old goes soon, so take --new-one.":   "new-one",
		"dropped in favor of 'new-one'":         "new-one",
		"set it in the file named by --config.": "",
		"use --elsewhere":                       "",
	} {
		if got := replacement(inspect.Flag{Name: "old", Deprecation: notice}, all); got != want {
			t.Errorf("%q gives %q, want %q", notice, got, want)
		}
	}
}

func TestReadStanding(t *testing.T) {
	for log, want := range map[string]standing{
		"g/v1beta3 is deprecated":            {deprecated: true},
		"g/v1beta3 is an experimental API":   {experimental: true},
		"g/v1beta3 is an old API spec":       {refused: true},
		"--flag is deprecated\nread v1beta3": {},
	} {
		if got := readStanding(log, "g/v1beta3"); got != want {
			t.Errorf("%q gives %+v, want %+v", log, got, want)
		}
	}
}

func TestHelpListJoinsItsLists(t *testing.T) {
	flags := []inspect.Flag{{Name: "suites", Usage: "Good values: A_1, B. Bad values: C,D."}}
	if got := (helpList{flag: "suites", lead: "values: "}).find(flags); !slices.Equal(got, []string{"A_1", "B", "C", "D"}) {
		t.Errorf("got %q", got)
	}
}

func TestBlamedFieldIsSpeltAsInTheFile(t *testing.T) {
	log := `err="KubeProxyConfiguration.Logging.Format: Invalid value: \"odd\""`
	fields := inspect.Fields{"logging.format": "string"}
	if got := blamedField(log, "odd", fields); got != "logging.format" {
		t.Errorf("got %q", got)
	}
	if got := blamedField(log, "other", fields); got != "" {
		t.Errorf("another value is blamed on %q", got)
	}
}

func TestAWrittenConfigurationMayHaveLogLines(t *testing.T) {
	if got := string(asJSON("I0101 00:00:00.0 2 a.go:1] a: b: c\nmode: ipvs\n")); got != `{"mode":"ipvs"}` {
		t.Errorf("got %s", got)
	}
}
