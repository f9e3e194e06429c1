package effective

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// portableFacts are the kinds of fact that hold on Windows too, since flags and documents are parsed alike there.
var portableFacts = []string{
	"unknownFlags", "removedFlags", "mistypedFlags", "valuelessFlags", "unknownGates", "removedGates", "lockedGates",
	"mistypedFields", "unknownKinds", "unknownAPIVersions", "unknownNames", "wrongDocuments", "podFaults",
}

// PlatformDoubt says why a finding that blames a setting may not hold on the
// component's operating system. It is zero if there is no such reason.
func (c *Component) PlatformDoubt(blamed []string) model.Doubt {
	if !c.onWindows || len(blamed) > 1 && blamed[0] == Facts && slices.Contains(portableFacts, blamed[1]) {
		return model.Doubt{}
	}
	return model.Doubt{Kind: model.OnWindows}
}

var (
	// windowsPath matches a named pipe or a drive letter at the start of a value.
	windowsPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^["']?(npipe:|[A-Za-z]:(\\|/[^/]))`) })
	// pathSetting matches the names of the flags and fields that take a path.
	pathSetting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(dir|file|path|conf|config|endpoint|manifests)$`)
	})
)

func isWindowsPath(setting, value string) bool {
	return strings.Contains(value, ":") && windowsPath().MatchString(value) && pathSetting().MatchString(setting)
}

func hasWindowsPath(key string, node *yaml.Node) bool {
	return isWindowsPath(key, node.String()) || slices.ContainsFunc(node.Members(), func(entry yaml.Entry) bool {
		return hasWindowsPath(entry.Key.String(), entry.Value)
	})
}

// isForLinux reports whether a launch comes from files that only Linux has.
func isForLinux(launch *model.Launch) bool {
	folder := path.Dir(launch.From.Install)
	return launch.Traits.Linux || folder == "/etc/default" || folder == "/etc/sysconfig"
}

// linuxArgs notes whether the launch is for Windows, and returns its arguments. Flags that only
// Windows has are marked as explained, so that they are not reported as unknown.
func (j *joiner) linuxArgs() []model.Arg {
	if j.Name.Descriptor().Role != catalog.NodeDaemon || isForLinux(j.Launch) {
		return j.Launch.Args
	}
	for _, document := range j.Launch.Config {
		j.onWindows = j.onWindows || hasWindowsPath("", document.Node)
	}
	args := slices.Clone(j.Launch.Args)
	for i, arg := range args {
		name, value, joined := strings.Cut(arg.String(), "=")
		if !joined && i+1 < len(args) {
			value = args[i+1].String()
		}
		flag, isFlag := strings.CutPrefix(name, "--")
		only := isFlag && slices.Contains(catalog.WindowsFlags(j.Name, j.Minor), flag)
		j.onWindows = j.onWindows || only || isWindowsPath(name, value)
		args[i].Explained = args[i].Explained || only
	}
	return args
}
