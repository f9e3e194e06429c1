package measure

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// The tables of kubeadm's command lines. A key of the second is a command and a flag, as in "kubeadm init --token".
const (
	commandsTable     = "commands"
	commandFlagsTable = "flags"
)

// neverRun stops kubeadm after cobra has checked the flags and counted the operands, and before the command does anything.
const neverRun = "--rootfs=/missing"

// Commands measures kubeadm's commands and their flags on one minor.
func Commands(ctx context.Context, box sandbox.Sandbox, minor int) (tables.Facts, error) {
	m := measurement{runner: runner{ctx: ctx, box: box, minor: minor}, facts: tables.Facts{}}
	m.facts.SetRelease(m.release())
	commands := m.report(inspect.Request{Binary: sandbox.Binaries + "/" + inspect.Kubeadm, Commands: true}).Commands
	commands = slices.DeleteFunc(commands, func(c inspect.Command) bool { return onlyTells(c.Path) })
	shared := map[string][]inspect.Flag{}
	// unmixed has each flag that a command refuses beside --config. kubeadm goes by the name alone.
	unmixed := map[string]bool{}
	operands := map[uint64]string{}
	for _, c := range commands {
		shared[c.Path] = slices.Concat(shared[parentOf(c.Path)], c.Shared)
		row := tables.Attributes("").WithList("aliases", c.Aliases).Mark("group", !c.Runs).Mark("hidden", c.Hidden).
			Mark("deprecated", c.Deprecated).WithList("phases", c.Phases)
		if c.Runs {
			refused := m.refusedBesideConfig(c.Path, slices.Concat(shared[c.Path], c.Flags))
			for _, name := range refused {
				unmixed[name] = true
			}
			if operands[c.OperandTest] == "" {
				operands[c.OperandTest] = m.mostOperands(c.Path)
			}
			row = row.With("operands", operands[c.OperandTest]).Mark("unmixed", len(refused) > 0)
		}
		m.set(commandsTable, c.Path, string(row))
	}
	for _, c := range commands {
		for i, flag := range slices.Concat(c.Flags, c.Shared) {
			m.set(commandFlagsTable, c.Path+" --"+flag.Name, string(tables.Attributes("").
				With("type", flag.Type).With("shorthand", flag.Shorthand).With("default", flag.Default).With("bare", flag.Bare).
				Mark("deprecated", flag.Deprecation != "").Mark("hidden", flag.Hidden).With("replacement", replacement(flag, c.Flags)).
				Mark("shared", i >= len(c.Flags)).Mark("unmixed", unmixed[flag.Name])))
		}
	}
	return m.facts, m.err
}

// onlyTells reports whether a command is one that cobra adds, for help and for the shell's completion.
func onlyTells(command string) bool {
	return strings.HasPrefix(command, "kubeadm help") || strings.HasPrefix(command, "kubeadm __")
}

func parentOf(command string) string { return command[:max(0, strings.LastIndexByte(command, ' '))] }

// kubeadm runs a command, and gives all that it prints.
func (r *runner) kubeadm(command string, args ...string) string {
	result := r.run(inspect.Kubeadm, "", append(strings.Fields(command)[1:], args...)...)
	return result.Stdout + result.Stderr
}

var (
	mixRefused      = regexp.MustCompile(`can not mix '--config' with arguments \[(.*)\]`)
	operandsRefused = regexp.MustCompile(`unknown command "|accepts at most (\d+) arg`)
)

// refusedBesideConfig gives a command all its flags, and a configuration file that is not there, which ends it if the mix does not.
func (r *runner) refusedBesideConfig(command string, flags []inspect.Flag) []string {
	if !slices.ContainsFunc(flags, func(flag inspect.Flag) bool { return flag.Name == "config" }) {
		return nil
	}
	var args []string
	for _, flag := range flags {
		args = append(args, "--"+flag.Name+"="+harmlessValue(flag))
	}
	output := r.kubeadm(command, args...)
	if flagRefused.MatchString(output) {
		r.fail(fmt.Errorf("%s: %s", command, output))
	}
	if match := mixRefused.FindStringSubmatch(output); match != nil {
		return strings.Fields(match[1])
	}
	return nil
}

// harmlessValue gives a value that a flag takes, and with which kubeadm looks up no version.
func harmlessValue(flag inspect.Flag) string {
	switch {
	case flag.Name == "config":
		return "/missing"
	case flag.Name == "kubernetes-version":
		return "v1.0.0"
	case strings.HasSuffix(flag.Name, "-extra-args"):
		return "v=1"
	case flag.Type == "traceLocation":
		return "a.go:1"
	}
	return strings.Trim(flag.Default, "[]")
}

// mostOperands gives the number of words other than flags that cobra lets through to a command, or "any".
func (r *runner) mostOperands(command string) string {
	match := operandsRefused.FindStringSubmatch(r.kubeadm(command, neverRun, "a", "b", "c"))
	if match == nil {
		return "any"
	}
	most, _ := strconv.Atoi(match[1])
	return strconv.Itoa(most)
}
