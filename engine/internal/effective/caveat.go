package effective

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/fragment"
)

// Caveat returns the strongest caveat of the component's files.
func (c *Component) Caveat() fragment.Caveat {
	caveat := fragment.NoCaveat
	for _, file := range c.Files {
		caveat = max(caveat, file.Caveat)
	}
	return caveat
}

// Doubt says why no finding about the component is certain. It is empty if there is no such reason.
func (c *Component) Doubt() string {
	switch {
	case c.Launch.Dormant:
		return "this command line is not in force"
	case c.Caveat() == fragment.Unused:
		return "nothing uses this text"
	case c.Caveat() == fragment.Templated:
		return "the template's control flow is not evaluated"
	case c.onWindows:
		return "this looks like a Windows node, and the catalog describes Linux"
	default:
		return ""
	}
}

// windowsSign matches a named pipe or a drive letter at the start of a value.
var windowsSign = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|=|: )["']?(npipe:|[A-Za-z]:(\\|/[^/]))`)
})

func showsWindows(text string) bool {
	return (strings.Contains(text, "npipe:") || strings.Contains(text, `:\`) || strings.Contains(text, "C:/") || strings.Contains(text, "c:/")) &&
		windowsSign().MatchString(text)
}

// isWindowsFlag knows the flags that only Windows builds have, which no Linux binary can tell the catalog.
func isWindowsFlag(component catalog.Component, arg fragment.Arg) bool {
	switch name, _, _ := strings.Cut(arg.String(), "="); name {
	case "--windows-service", "--windows-priorityclass":
		return component == catalog.Kubelet || component == catalog.KubeProxy
	case "--enable-dsr", "--network-name", "--source-vip", "--root-hnsendpoint-name", "--forward-healthcheck-vip":
		return component == catalog.KubeProxy
	}
	return false
}

// linuxArgs notes whether the launch is for Windows, and returns its arguments with those of Windows explained.
func (j *joiner) linuxArgs() []fragment.Arg {
	if j.Name != catalog.Kubelet && j.Name != catalog.KubeProxy {
		return j.Launch.Args
	}
	for _, document := range j.Launch.Config {
		j.onWindows = j.onWindows || document.Node != nil && showsWindows(document.Node.Raw.String())
	}
	args := slices.Clone(j.Launch.Args)
	for i, arg := range args {
		only := isWindowsFlag(j.Name, arg)
		j.onWindows = j.onWindows || only || showsWindows(arg.String())
		args[i].Explained = args[i].Explained || only
	}
	return args
}
