package measure

import (
	"fmt"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/sandbox"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// The kinds whose readers judge the API version. The verdict holds for the other kinds of that version too.
const (
	clusterKind   = "ClusterConfiguration"
	schedulerKind = "KubeSchedulerConfiguration"
)

// standing is what a component thinks of an API version that it has types for.
type standing struct{ refused, deprecated, experimental bool }

func (m *measurement) addKinds(component string, kinds []inspect.Kind) {
	standings := map[string]standing{}
	for _, kind := range kinds {
		if kind.Name == clusterKind || kind.Name == schedulerKind {
			standings[kind.APIVersion] = m.standingOf(component, kind)
		}
	}
	for _, kind := range kinds {
		s := standings[kind.APIVersion]
		if s.refused {
			continue
		}
		m.set("kinds", kind.Name+" "+kind.APIVersion, string(tables.Attributes("").
			Mark("deprecated", s.deprecated || kind.DeprecatedIn != 0 && kind.DeprecatedIn <= m.minor).
			Mark("experimental", s.experimental)))
		table := kind.Name + "." + strings.ReplaceAll(kind.APIVersion, "/", ".")
		for path, fieldType := range kind.Fields {
			m.set("fields/"+table, path, fieldType)
		}
		for path, value := range kind.Defaults {
			m.set("defaults/"+table, path, value)
		}
	}
}

func (m *measurement) standingOf(component string, kind inspect.Kind) standing {
	result := m.readDocument(component, kind.APIVersion, kind.Name, "")
	s := readStanding(result.Stderr, kind.APIVersion)
	if result.Failed && !s.refused && !s.experimental {
		m.fail(fmt.Errorf("an empty %s of %s fails: %s", kind.Name, kind.APIVersion, result.Stderr))
	}
	return s
}

func readStanding(log, apiVersion string) standing {
	var s standing
	_, version, _ := strings.Cut(apiVersion, "/")
	for line := range strings.Lines(log) {
		if strings.Contains(line, version) {
			s.deprecated = s.deprecated || strings.Contains(line, "deprecated")
			s.experimental = s.experimental || strings.Contains(line, "experimental API")
			s.refused = s.refused || strings.Contains(line, "old API spec")
		}
	}
	return s
}

// readDocument gives a component a config file.
func (m *measurement) readDocument(component, apiVersion, kind, body string) sandbox.Result {
	document := fmt.Sprintf("apiVersion: %s\nkind: %s\n%s\n", apiVersion, kind, body)
	if component == inspect.Kubeadm {
		document += "kubernetesVersion: v" + m.facts.Release() + "\n" // or it would look one up
	}
	return m.validate(component, document, "--config="+sandbox.Input)
}
