package measure

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// VerifyCommands checks the tables of kubeadm's command lines from the outside.
func VerifyCommands(ctx context.Context, box sandbox.Sandbox, c tables.Catalog, minor int) (Verdict, error) {
	v := verification{runner: runner{ctx: ctx, box: box}, facts: c[minor], neighbours: []tables.Facts{c[minor-1], c[minor+1]}}
	commands, flags := v.facts.Table(commandsTable), v.facts.Table(commandFlagsTable)
	for _, command := range slices.Sorted(maps.Keys(commands)) {
		row, own := tables.Attributes(commands[command]).Parts(), flagsOfCommand(flags, command)
		v.commandHelp(command, commands, own)
		v.commandLine(command, row, own)
		v.phases(command, row["phases"], own)
	}
	for _, command := range v.absent(commandsTable) {
		v.expect(!isUsageOf(command, v.kubeadm(command, "--help")), "there is a command %s", command)
	}
	for _, key := range v.absent(commandFlagsTable) {
		command, name, _ := strings.Cut(key, " --")
		_, exists := commands[command]
		if _, inherited := flagsOfCommand(flags, command)[name]; exists && !inherited {
			v.expect(strings.Contains(v.kubeadm(command, neverRun, "--"+name+"="), "unknown flag: --"+name), "there is a flag %s", key)
		}
	}
	return v.Verdict, v.err
}

// flagsOfCommand gives the attributes of a command's own flags, and of those that the commands above it share.
func flagsOfCommand(table map[string]string, command string) map[string]map[string]string {
	flags := map[string]map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		owner, name, _ := strings.Cut(key, " --")
		if owner != command && !strings.HasPrefix(command, owner+" ") {
			continue
		}
		if row := tables.Attributes(table[key]).Parts(); owner == command || has(row, "shared") {
			flags[name] = row
		}
	}
	return flags
}

func has(row map[string]string, attribute string) bool {
	_, found := row[attribute]
	return found
}

func isUsageOf(command, help string) bool { return strings.Contains(help, "\n  "+command+" ") }

var (
	commandsInHelp = regexp.MustCompile(`(?s)Available Commands:\n(.*?)\n\n`)
	phasesInHelp   = regexp.MustCompile("(?s)executes the following phases:\n```\n(.*?)```")
)

// commandHelp checks that the tables have all that a command's help lists.
func (v *verification) commandHelp(command string, commands map[string]string, flags map[string]map[string]string) {
	help := v.kubeadm(command, "--help")
	for _, listed := range flagInHelp.FindAllStringSubmatch(help, -1) {
		v.expect(flags[listed[1]] != nil || listed[1] == "help", "%s lists --%s", command, listed[1])
	}
	for _, list := range commandsInHelp.FindAllStringSubmatch(help, -1) {
		for line := range strings.Lines(list[1]) {
			below := command + " " + strings.Fields(line)[0]
			_, known := commands[below]
			v.expect(known || onlyTells(below), "%s is listed", below)
		}
	}
	phases, above := strings.Split(tables.Attributes(commands[command]).Parts()["phases"], ","), ""
	for _, list := range phasesInHelp.FindAllStringSubmatch(help, -1) {
		for line := range strings.Lines(list[1]) {
			phase := strings.Fields(line)[0]
			if strings.HasPrefix(phase, "/") {
				phase = above + phase
			} else {
				above = phase
			}
			v.expect(slices.Contains(phases, phase), "%s lists the phase %s", command, phase)
		}
	}
}

// commandLine gives a command all its flags and as many operands as it takes, and then the same beside --config.
func (v *verification) commandLine(command string, row map[string]string, flags map[string]map[string]string) {
	var all []inspect.Flag
	var args, unmixed []string
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		flag := inspect.Flag{Name: name, Type: flags[name]["type"], Default: flags[name]["default"]}
		all, args = append(all, flag), append(args, "--"+name+"="+harmlessValue(flag))
		if has(row, "unmixed") && has(flags[name], "unmixed") {
			unmixed = append(unmixed, name)
		}
	}
	most, err := strconv.Atoi(row["operands"])
	output := v.kubeadm(command, slices.Concat(args, []string{neverRun}, slices.Repeat([]string{"a"}, most))...)
	v.expect(!flagRefused.MatchString(output) && !operandsRefused.MatchString(output), "%s refuses its flags or operands: %.200s", command, output)
	for _, flag := range all {
		v.expect(strings.Contains(output, "Flag --"+flag.Name+" has been deprecated") == has(flags[flag.Name], "deprecated"), "%s --%s is deprecated, or is not", command, flag.Name)
	}
	if has(row, "group") {
		return
	}
	output = v.kubeadm(command, append(slices.Repeat([]string{"a"}, most+1), neverRun)...)
	v.expect(operandsRefused.MatchString(output) == (err == nil), "%s takes other than %s operands", command, row["operands"])
	refused := v.refusedBesideConfig(command, all)
	slices.Sort(refused)
	v.expect(slices.Equal(refused, unmixed), "%s refuses %v beside --config, and not %v", command, refused, unmixed)
}

// phases has kubeadm init skip all its phases, and then one more. The other commands need a cluster before they look at theirs.
func (v *verification) phases(command, phases string, flags map[string]map[string]string) {
	if command != "kubeadm init" || flags["skip-phases"] == nil {
		return
	}
	output := v.kubeadm(command, "--kubernetes-version=v"+v.facts.Release(), "--apiserver-advertise-address=192.0.2.1", "--skip-phases="+phases+",no-such-phase")
	v.expect(strings.Contains(output, "invalid phase name: no-such-phase"), "%s has other phases: %.200s", command, output)
}
