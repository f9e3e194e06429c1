package kubecel

import (
	"os"
	"strings"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
)

// TestMeasuredVerdicts compares Check with what Kubernetes' own compilers said of each expression.
func TestMeasuredVerdicts(t *testing.T) {
	table, err := os.ReadFile("data/verdicts.tsv")
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for r := range rows(string(table)) {
		parts := strings.SplitN(r.key, " ", 3)
		x := Expression{Variable: parts[0], Result: parts[1], Text: parts[2]}
		for minor := r.from; minor <= r.to; minor++ {
			v, err := x.Check(minor)
			got := "refused"
			if v.Problem == "" {
				got = strings.Join(append([]string{"accepted"}, v.Gates...), " ")
			}
			if compared++; err != nil || got != r.value {
				t.Errorf("1.%d: %s is %s, but got %+v, %v", minor, r.key, r.value, v, err)
			}
		}
	}
	if oldest, newest := measuredMinors(); compared < 400*(newest-oldest+1) {
		t.Errorf("only %d verdicts are measured", compared)
	}
}

func TestCheck(t *testing.T) {
	long := "claims.a in [" + strings.Repeat("'some-group', ", 2000)
	for _, test := range []struct {
		text, variable string
		minor          int
		problem        string
		since          int
	}{
		{"request.user", "request", 34, "it gives string", 0},
		{"claims.a", "claims", 34, "no fixed type", 0},
		{"claims.sub == ''", "user", 34, "undeclared reference to 'claims'", 0},
		{"claims.`a-b` == 1", "claims", 34, "unsupported syntax", 37},
		{"user.groups.first().hasValue()", "user", 31, "undeclared reference to 'first'", 33},
		{"user.uid.find('(') == ''", "user", 34, "error parsing regexp", 0},
		{"isIP(user.uid)", "user", 28, "undeclared reference to 'isIP'", 30},
		{"isIP(user.uid)", "user", 99, "", 0},
		{long + "'a']", "claims", 34, "", 0},
		{long + "claim.b]", "claims", 37, "undeclared reference to 'claim'", 0},
		{"'" + strings.Repeat("a", 100_000) + "' == ''", "claims", 37, "exceeds limit", 0},
	} {
		v, err := Expression{Text: test.text, Variable: test.variable, Result: "bool"}.Check(test.minor)
		if err != nil || !strings.Contains(v.Problem, test.problem) || test.problem == "" && v.Problem != "" || v.Since != test.since {
			t.Errorf("%.60s on 1.%d gives %+v, %v", test.text, test.minor, v, err)
		}
	}
}

func TestTooManyOperationsAreAnError(t *testing.T) {
	x := Expression{Text: strings.Repeat("1<2||", maxOperations) + "true", Variable: "user", Result: "bool"}
	if v, err := x.Check(34); err == nil {
		t.Errorf("got %+v", v)
	}
}

// A type whose name is not known would be taken for a type parameter, and so match anything.
func TestTypesOfTheTableAreKnown(t *testing.T) {
	for r := range rows(environmentTable) {
		for overload := range strings.SplitSeq(r.value, "\t") {
			words := strings.Fields(overload)
			switch kind, _, _ := strings.Cut(r.key, " "); kind {
			case "function":
				words = words[2:]
			case "pattern":
				continue
			}
			for _, word := range words {
				if parameters(parseType(word)) != strings.Count(word, "~") {
					t.Errorf("%s: %s is misread", r.key, word)
				}
			}
		}
	}
}

func parameters(t *cel.Type) int {
	if t.Kind() == types.TypeParamKind {
		return 1
	}
	n := 0
	for _, inner := range t.Parameters() {
		n += parameters(inner)
	}
	return n
}

func BenchmarkEnvironment(b *testing.B) {
	for b.Loop() {
		if _, err := (scope{minor: 34, variable: "claims"}).build(); err != nil {
			b.Fatal(err)
		}
	}
}
