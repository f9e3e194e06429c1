package effective

import (
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/join/setting"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// noteMount records whether the component's container can reach a path.
func (j *joiner) noteMount(named namedFile, fact setting.Fact) {
	container, target := j.Launch.Container, named.path
	if named.use == catalog.DialsSocket {
		target = strings.TrimPrefix(target, "unix://")
	}
	// A relative path depends on the image's working folder, and an abstract socket is no file.
	if container == nil || !path.IsAbs(target) && startsLiterally(target) || strings.HasPrefix(target, "/@") {
		return
	}
	mount, sure := mountOf(container, target)
	if !sure {
		return
	}
	fact.WithBool("mounted", mount != nil)
	if mount != nil {
		fact.WithBool("readOnly", mount.ReadOnly)
	}
	if named.use == catalog.StoresData {
		// Whether the data must outlive the container is for a rule to say.
		var writable []string
		for _, other := range container.Mounts {
			if !other.ReadOnly {
				writable = append(writable, source.Display(other.Path.String()))
			}
		}
		fact.WithList("writable", writable)
		return
	}
	problem := func(kind string) setting.Fact {
		return j.facts.Add(kind, named.value.Origin).With("setting", named.value.Name).With("path", target).With("use", string(named.use))
	}
	if mount == nil {
		if missing := problem("unmountedFiles"); container.MountsLikely {
			missing.Certainty = setting.Probable
		}
		return
	}
	if point := containerPath(mount.Path.String()); mount.HostType.Known() {
		kind, itself := mount.HostType.String(), point == containerPath(target)
		if strings.HasPrefix(kind, "Directory") && itself && named.use == catalog.ReadsFile && len(named.kinds) > 0 || strings.HasPrefix(kind, "File") && !itself {
			problem("mismountedFiles").With("type", kind).Relating(mount.HostType.Span(), "the volume's type")
		}
	}
	if mount.ReadOnly && named.use == catalog.WritesFile {
		problem("readOnlyFiles").Relating(mount.Span, "this mount is read-only")
	}
}

// noteAbsent records a file that the component reads from a machine which does not have it.
func (j *joiner) noteAbsent(named namedFile) {
	disk, onMachine := j.Launch.Disk, path.Clean(named.path)
	if disk == nil || named.use != catalog.ReadsFile || !named.value.Written() {
		return
	}
	if container := j.Launch.Container; container != nil {
		mount, _ := mountOf(container, onMachine)
		if mount == nil || mount.Host == "" || container.MountsOpen {
			return
		}
		onMachine = path.Join(mount.Host, strings.TrimPrefix(containerPath(onMachine), containerPath(mount.Path.String())))
	}
	isThere := func(p string) bool { return within(onMachine, p) || within(p, onMachine) }
	if path.IsAbs(onMachine) && !source.HasHole(onMachine) && !slices.ContainsFunc(disk.Paths, isThere) {
		j.facts.Add("absentFiles", named.value.Origin).With("setting", named.value.Name).With("path", onMachine).WithBool("stock", !disk.Likely)
	}
}

// noteDisplaced reports whether a path lay in a mount that another of its name has displaced. It records the first such path of each.
func (j *joiner) noteDisplaced(named namedFile) bool {
	container := j.Launch.Container
	if container == nil || len(container.Displaced) == 0 {
		return false
	}
	if mount, sure := mountOf(container, named.path); mount != nil || !sure {
		return false
	}
	for _, lost := range container.Displaced {
		if !within(containerPath(named.path), containerPath(lost.Path.String())) {
			continue
		}
		if !slices.ContainsFunc(j.facts.Get("displacedMounts").Elements(), func(fact *setting.Setting) bool { return fact.Place() == lost.Span }) {
			j.facts.Add("displacedMounts", setting.At(lost.Span)).With("mountPath", lost.Path.String()).With("setting", named.name).With("path", named.path)
		}
		return true
	}
	return false
}

// mountOf returns the innermost mount that holds a path, or nil. It is not sure
// if holes, the image or the container runtime could make it otherwise.
func mountOf(container *model.Container, target string) (found *model.Mount, sure bool) {
	target = containerPath(target)
	longest, maybe := -1, container.MountsOpen || !startsLiterally(target) || provided(target, container.InCluster)
	for i := range container.Mounts {
		point := containerPath(container.Mounts[i].Path.String())
		switch {
		case !within(target, point):
			maybe = maybe || couldBeWithin(target, point)
		case len(point) > longest:
			found, longest = &container.Mounts[i], len(point)
		}
	}
	return found, found != nil || !maybe
}

// containerPath cleans a path. In every image /var/run is a link to /run.
func containerPath(p string) string {
	if p = path.Clean(p); within(p, "/var/run") {
		return strings.TrimPrefix(p, "/var")
	}
	return p
}

func within(p, folder string) bool {
	rest, ok := strings.CutPrefix(p, folder)
	return ok && (rest == "" || rest[0] == '/' || folder == "/")
}

// couldBeWithin compares what comes before the first hole of each path.
func couldBeWithin(p, folder string) bool {
	start := func(s string) string { return source.Literals(s)[0] }
	return source.HasHole(folder) && strings.HasPrefix(start(p), start(folder)) ||
		source.HasHole(p) && strings.HasPrefix(start(folder), start(p))
}

// provided reports whether the image or the runtime supplies a path without a mount.
func provided(p string, inCluster bool) bool {
	folders := []string{"/dev", "/proc", "/sys", "/etc/ssl/certs/ca-certificates.crt"}
	if inCluster {
		folders = append(folders, "/run/secrets/kubernetes.io/serviceaccount")
	}
	return slices.ContainsFunc(folders, func(folder string) bool { return within(p, folder) })
}

func startsLiterally(p string) bool { return !source.StartsWithHole(p) }
