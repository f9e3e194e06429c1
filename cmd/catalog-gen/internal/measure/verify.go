package measure

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// Verdict is how the catalog compares with one release.
type Verdict struct {
	// Checked counts the facts that were put to the binaries.
	Checked int
	// Wrong describes each one that they contradict.
	Wrong []string
}

type verification struct {
	runner
	Verdict
	facts tables.Facts
	// neighbours are the minors before and after. What only they have must be refused here.
	neighbours []tables.Facts
	// refusedGates holds the settings that some component has refused. All share the code that does
	// so, and older ones report one fault a run, so the others are not asked again.
	refusedGates map[string]bool
}

// Verify checks the catalog's names, locks and removals from the outside: it gives them to the
// binaries on the command line, and reads nothing from their memory.
func Verify(ctx context.Context, box sandbox.Sandbox, c tables.Catalog, minor int) (Verdict, error) {
	v := verification{
		runner:       runner{ctx: ctx, box: box, minor: minor},
		facts:        c[minor],
		neighbours:   []tables.Facts{c[minor-1], c[minor+1]},
		refusedGates: map[string]bool{},
	}
	// The first to be asked gets most of the runs, and kube-proxy starts fastest.
	for _, component := range []string{inspect.KubeProxy, inspect.Kubelet, inspect.Scheduler, inspect.ControllerManager, inspect.APIServer} {
		v.flags(component)
		v.gates(component)
	}
	v.names(inspect.APIServer, "admission-plugins", "--enable-admission-plugins", "")
	v.names(inspect.APIServer, inspect.APIGroupVersions, "--runtime-config", "/v1")
	var gates []string
	if minor <= inspect.LastGatedControllers {
		gates = []string{inspect.AllAlphaGates}
	}
	v.names(inspect.ControllerManager, inspect.Controllers, "--controllers", "", gates...)
	v.names(inspect.Kubelet, "cipher-suites", "--tls-cipher-suites", "")
	return v.Verdict, v.err
}

func (v *verification) expect(holds bool, format string, args ...any) {
	v.Checked++
	if !holds {
		v.Wrong = append(v.Wrong, fmt.Sprintf(format, args...))
	}
}

// absent lists the keys of a table that only the neighbours have.
func (v *verification) absent(table string) []string {
	keys := map[string]string{}
	for _, neighbour := range v.neighbours {
		maps.Copy(keys, neighbour.Table(table))
	}
	maps.DeleteFunc(keys, func(key, _ string) bool {
		_, here := v.facts[tables.Cell{Table: table, Key: key}]
		return here
	})
	return slices.Sorted(maps.Keys(keys))
}

var (
	flagInHelp  = regexp.MustCompile(`(?m)^(?:  -\w, |      )--([\w-]+)`)
	flagRefused = regexp.MustCompile(`invalid argument .* for \\?"(?:-\w, )?--([\w-]+)|unknown flag: --([\w-]+)`)
)

func (v *verification) flags(component string) {
	table := "flags/" + component
	flags := v.facts.Table(table)
	v.parseAll(component, flags)
	help := v.run(component, "", "--help")
	for _, listed := range flagInHelp.FindAllStringSubmatch(help.Stdout+help.Stderr, -1) {
		_, known := flags[listed[1]]
		v.expect(known, "%s lists --%s", component, listed[1])
	}
	for _, name := range v.absent(table) {
		if _, respelled := flags[strings.ReplaceAll(name, "_", "-")]; !respelled {
			log := v.run(component, "", "--"+name+"=1", "--"+nonsense).Stderr
			v.expect(strings.Contains(log, "unknown flag: --"+name), "%s takes --%s", component, name)
		}
	}
}

// parseAll gives a component all of its flags, and then --help. Parsing stops at a flag that cannot
// read its own default back, which has still shown that it exists, and is left out of the next try.
func (v *verification) parseAll(component string, flags map[string]string) {
	names := slices.Sorted(maps.Keys(flags))
	for v.err == nil {
		var args []string
		for _, name := range names {
			args = append(args, "--"+name+"="+strings.Trim(tables.Attributes(flags[name]).Parts()["default"], "[]"))
		}
		result := v.run(component, "", append(args, "--help")...)
		log := result.Stderr + result.Stdout
		stop := flagRefused.FindStringSubmatch(log)
		if stop == nil {
			for _, name := range names {
				_, deprecated := tables.Attributes(flags[name]).Parts()["deprecated"]
				v.expect(strings.Contains(log, "Flag --"+name+" has been deprecated") == deprecated,
					"%s differs on whether --%s is deprecated", component, name)
			}
			return
		}
		i := slices.Index(names, stop[1]+stop[2])
		v.expect(stop[1] != "" && i >= 0, "%s stops with %s", component, stop[0])
		if i < 0 {
			return
		}
		names = slices.Delete(names, i, i+1)
	}
}

var gateInHelp = regexp.MustCompile(`(?m)^ +(?:kube:)?(\w+)=true\|false \((\w+) - default=(\w+)\)`)

func (v *verification) gates(component string) {
	table := "gates/" + component
	gates := v.facts.Table(table)
	takes, locked, unknown := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for name, value := range gates {
		parts := tables.Attributes(value).Parts()
		_, on := parts["on"]
		takes[name] = !on
		if _, isLocked := parts["locked"]; isLocked {
			takes[name], locked[name] = on, !on
		}
	}
	// An unknown gate shows that a run gets as far as the gates.
	log := v.setGates(component, map[string]bool{nonsense: true})
	v.expect(gateUnknown.MatchString(log), "%s does not judge its gates", component)
	log = v.setGates(component, takes)
	refused := slices.Concat(gatesNamed(gateUnknown, log), gatesNamed(gateLocked, log))
	for name, on := range takes {
		v.expect(!slices.Contains(refused, name), "%s refuses %s=%t", component, name, on)
	}
	for _, name := range v.absent(table) {
		unknown[name] = true
	}
	v.refusesAll(component, locked, gateLocked)
	v.refusesAll(component, unknown, gateUnknown)

	help := v.run(component, "", "--help")
	for _, listed := range gateInHelp.FindAllStringSubmatch(help.Stdout+help.Stderr, -1) {
		parts := tables.Attributes(gates[listed[1]]).Parts()
		_, on := parts["on"]
		v.expect(strings.EqualFold(parts["stage"], listed[2]) && strconv.FormatBool(on) == listed[3], "%s lists %s", component, listed[0])
	}
}

// refusesAll sets gates, and strikes out those that are refused, until none are left.
func (v *verification) refusesAll(component string, gates map[string]bool, refusal *regexp.Regexp) {
	maps.DeleteFunc(gates, func(name string, _ bool) bool { return v.refusedGates[name+refusal.String()] })
	for left := -1; len(gates) > 0 && len(gates) != left; {
		left = len(gates)
		for _, name := range gatesNamed(refusal, v.setGates(component, gates)) {
			if _, pending := gates[name]; pending {
				v.Checked++
				v.refusedGates[name+refusal.String()] = true
				delete(gates, name)
			}
		}
	}
	for name, on := range gates {
		v.expect(false, "%s takes %s=%t", component, name, on)
	}
}

// names gives a flag a whole name set and then nonsense. Only the nonsense may be refused.
func (v *verification) names(component, set, flag, suffix string, others ...string) {
	names := slices.Sorted(maps.Keys(v.facts.Table("names/" + set)))
	log := withoutHelp(v.validate(component, "", append(others, flag+"="+strings.Join(append(names, nonsense+suffix), ","))...).Stderr)
	v.expect(strings.Contains(log, nonsense), "%s does not judge %s", component, flag)
	for _, name := range names {
		complaint := regexp.MustCompile(`[" ]` + regexp.QuoteMeta(name) + `\\?"? (is unknown|is not in|not supported|has not been registered)`)
		v.expect(!complaint.MatchString(log), "%s refuses %s=%s", component, flag, name)
	}
}
