package measure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/inspect"
	"github.com/kubevet/kubevet/cmd/catalog-gen/internal/tables"
)

// helpList is a name set that a binary prints from its registry into the help of a flag.
type helpList struct {
	set, component, flag string
	// lead matches what comes before each of the lists.
	lead string
}

var helpLists = []helpList{
	{set: "admission-plugins", component: inspect.APIServer, flag: "admission-control", lead: `list of: `},
	{set: "default-admission-plugins", component: inspect.APIServer, flag: "enable-admission-plugins", lead: `ones \(`},
	{set: "cipher-suites", component: inspect.APIServer, flag: "tls-cipher-suites", lead: `values: `},
	{set: "tls-versions", component: inspect.APIServer, flag: "tls-min-version", lead: `values: `},
	{set: inspect.Controllers, component: inspect.ControllerManager, flag: "controllers", lead: `All controllers: `},
}

func (l helpList) find(flags []inspect.Flag) []string {
	i := slices.IndexFunc(flags, func(f inspect.Flag) bool { return f.Name == l.flag })
	if i < 0 {
		return nil
	}
	var names []string
	for _, list := range regexp.MustCompile(l.lead+`([\w-]+(?:, ?[\w-]+)*)`).FindAllStringSubmatch(flags[i].Usage, -1) {
		names = append(names, strings.Fields(strings.ReplaceAll(list[1], ",", " "))...)
	}
	return names
}

func (m *measurement) addNames(component string, report inspect.Report) {
	for set, names := range report.Names {
		m.addNameSet(set, names)
	}
	for _, list := range helpLists {
		if list.component != component {
			continue
		}
		names := list.find(report.Flags)
		if len(names) == 0 && m.minor >= tables.OldestTarget {
			m.fail(fmt.Errorf("the help of --%s lists no %s", list.flag, list.set))
		}
		m.addNameSet(list.set, names)
	}
}

func (m *measurement) addNameSet(set string, names []string) {
	for _, name := range names {
		m.set("names/"+set, name, "")
	}
}
