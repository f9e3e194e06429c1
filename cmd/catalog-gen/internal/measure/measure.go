// Package measure turns the binaries of one release into the catalog's facts. Most come from
// package inspect; those that only behaviour shows come from running the binaries.
package measure

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// InspectCommand is the argument that makes this program call Inspect.
const InspectCommand = "inspect"

// Inspect is the part of Release that runs inside the sandbox. Request and report are JSON.
func Inspect(request string, report io.Writer) error {
	var r inspect.Request
	if err := json.Unmarshal([]byte(request), &r); err != nil {
		return err
	}
	found, err := inspect.Run(r)
	if err != nil {
		return err
	}
	return json.NewEncoder(report).Encode(found)
}

type measurement struct {
	runner
	facts tables.Facts
}

// Release measures the binaries of one minor.
func Release(ctx context.Context, box sandbox.Sandbox, minor int) (tables.Facts, error) {
	m := measurement{runner: runner{ctx: ctx, box: box, minor: minor}, facts: tables.Facts{}}
	m.facts.SetRelease(m.release())
	for _, component := range inspect.Components() {
		if minor < tables.OldestTarget && !box.Has(component) {
			continue
		}
		m.component(component)
		if m.err != nil {
			return nil, fmt.Errorf("%s 1.%d: %w", component, minor, m.err)
		}
	}
	return m.facts, m.err
}

func (m *measurement) release() string {
	output := m.run(inspect.Kubelet, "", "--version").Stdout
	release := regexp.MustCompile(fmt.Sprintf(`v1\.%d\.\d+`, m.minor)).FindString(output)
	if release == "" {
		m.fail(fmt.Errorf("its version is %q", strings.TrimSpace(output)))
	}
	return strings.TrimPrefix(release, "v")
}

func (m *measurement) component(component string) {
	report := m.inspect(component)
	m.addKinds(component, report.Kinds)
	m.addNames(component, report)
	if component == inspect.Kubeadm {
		report.Gates = m.usableKubeadmGates(report.Gates)
	} else {
		m.addFlags(component, report)
		if m.minor >= tables.OldestTarget {
			m.markOwnLocks(component, report.Gates)
		}
	}
	m.addGates(component, report.Gates)
}

func (m *measurement) inspect(component string) inspect.Report {
	return m.report(inspect.Request{
		Binary:    path.Join(sandbox.Binaries, component),
		Minor:     m.minor,
		NamesOnly: m.minor < tables.OldestTarget,
	})
}

func (m *measurement) report(r inspect.Request) inspect.Report {
	request, err := json.Marshal(r)
	m.fail(err)
	result := m.command(sandbox.Command{Path: sandbox.Self, Args: []string{InspectCommand, string(request)}})
	if result.Failed {
		m.fail(errors.New(strings.TrimSpace(result.Stderr)))
	}
	var report inspect.Report
	m.fail(json.Unmarshal([]byte(result.Stdout), &report))
	return report
}

func (m *measurement) set(table, key, value string) {
	m.facts[tables.Cell{Table: table, Key: key}] = value
}
