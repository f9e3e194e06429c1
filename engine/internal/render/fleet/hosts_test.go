package fleet

import (
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"testing"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
)

func named(pattern Pattern) Hosts { return Hosts{{Fact: HostName, Pattern: pattern}} }

func TestWithin(t *testing.T) {
	role := func(value string, list bool) Hosts { return Hosts{{Fact: "role", Pattern: Literal(value), List: list}} }
	for name, c := range map[string]struct {
		hosts, others Hosts
		want          eval.Truth
	}{
		"a name in a glob":        {named(Literal("prod-1")), named(Glob("prod-[!2]")), eval.Yes},
		"a narrower glob":         {named(Glob("prod-master?")), named(Glob("prod-*")), eval.Yes},
		"a wider glob":            {named(Glob("prod-*")), named(Glob("prod-master*")), eval.Maybe},
		"other ends":              {named(Glob("*.prod")), named(Glob("*.lab")), eval.No},
		"an expression in a glob": {named(Regexp(`^prod-\d+`)), named(Glob("prod*")), eval.Yes},
		"a look-ahead":            {named(Literal("a")), named(Regexp(`^(?!b)`)), eval.Maybe},
		"outside the wider":       {Hosts{named(Glob("prod*"))[0].Negated()}, named(Glob("prod-1*")), eval.No},
		"another value":           {role("master", false), role("worker", false), eval.No},
		"another item":            {role("master", true), role("worker", true), eval.Maybe},
		"another fact":            {role("master", false), named(Literal("a")), eval.Maybe},
	} {
		if got := c.hosts.Within(c.others); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

// A sure answer about two sets of hosts holds for every name.
func TestWithinAgreesWithEveryName(t *testing.T) {
	names := []string{""}
	for i := 0; len(names[i]) < 5; i++ {
		names = append(names, names[i]+"a", names[i]+"b")
	}
	random := rand.New(rand.NewPCG(1, 2))
	draw := func() (Test, func(string) bool) {
		parts, isGlob, text := []string{"a", "b", "a", ".", ".*", "[ab]", "b?", "$", "|"}, random.IntN(2) == 0, "^"
		if isGlob {
			parts, text = []string{"a", "b", "a", "b", "*", "?", "[ab]"}, ""
		}
		for range 1 + random.IntN(3) {
			text += parts[random.IntN(len(parts))]
		}
		test := Test{Fact: HostName, Pattern: Regexp(text), Not: random.IntN(4) == 0}
		if isGlob {
			test.Pattern = Glob(text)
			return test, func(name string) bool { matches, _ := path.Match(text, name); return matches != test.Not }
		}
		pattern := regexp.MustCompile(text)
		return test, func(name string) bool { return pattern.MatchString(name) != test.Not }
	}
	for range 5000 {
		a, inA := draw()
		b, inB := draw()
		truth := Hosts{a}.Within(Hosts{b})
		if at := slices.IndexFunc(names, func(name string) bool { return inA(name) && inB(name) != (truth == eval.Yes) }); truth != eval.Maybe && at >= 0 {
			t.Fatalf("%+v within %+v gives %d, but not for %q", a, b, truth, names[at])
		}
	}
}

func TestKindOf(t *testing.T) {
	for fact, want := range map[string]Kind{
		"k8s_cluster": OfCluster, "cluster_name": OfCluster, "cluster_role": OfGroup, "trusted.extensions.pp_environment": OfEnvironment,
		"dc": OfPlace, "os.family": OfPlatform, "operatingsystem": OfPlatform, "hostname": OfHost,
	} {
		if got := KindOf(fact); got != want {
			t.Errorf("%s is of kind %d, want %d", fact, got, want)
		}
	}
}

func TestAPathTellsItsFacts(t *testing.T) {
	level := NewPath([]string{"data/", "-", ".yaml"}, []string{"cluster", "role"})
	if hosts, ok := level.Match("data/prod-worker.yaml"); !ok || hosts.Key() != (Hosts{Is("role", "worker"), Is("cluster", "prod")}).Key() {
		t.Errorf("got %+v", hosts)
	}
	for _, name := range []string{"data/eu-prod-worker.yaml", "data/old/prod-worker.yaml"} {
		if hosts, ok := level.Match(name); ok {
			t.Errorf("%s gives %+v", name, hosts)
		}
	}
}
