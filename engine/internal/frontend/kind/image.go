package kind

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/catalog"
	"github.com/kubevet/kubevet/engine/internal/frontend"
	"github.com/kubevet/kubevet/engine/internal/frontend/distribution"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/syntax/shell"
	"github.com/kubevet/kubevet/engine/internal/syntax/yaml"
)

// This file finds the image that a command or a step of CI gives a cluster, and so its version.

var (
	createCommands = []string{"kind create", "KIND create", "KIND) create", "KIND} create", `KIND" create`, `KIND}" create`}
	actions        = []string{"helm/kind-action", "engineerd/setup-kind", "container-tools/kind-action"} //nolint:misspell // an account's name
)

var creations = &frontend.Limit{Max: 200, Reason: "it creates more than %d clusters of kind"}

// defaultMinors has the Kubernetes version of the default image of each release of kind, from v0.7.
// Source: pkg/apis/config/defaults/image.go at each tag.
var defaultMinors = []catalog.Minor{
	7: 17, 18, 19, 20, 21, 23, 24, 24, 25, 25, 25, 26, 27, 27, 29, 29, 30, 31, 31, 32, 32, 33, 33, 34, 35, 36,
}

// nodeImageVersion reads the tag of an image such as kindest/node:v1.33.4@sha256:....
func nodeImageVersion(image source.Text) source.Text {
	name, tag, _ := image.Cut(":v1.")
	if !strings.HasSuffix(name.String(), "node") {
		return source.Text{}
	}
	tag, _, _ = tag.Cut("@")
	if !tag.Known() || tag.Len() == 0 {
		return source.Text{}
	}
	return image.Slice(name.Len()+1, name.Len()+len(":v1.")+tag.Len())
}

// defaultVersion returns the version that a release of kind, such as v0.20.0, starts by default.
func defaultVersion(release source.Text) source.Text {
	number, _, _ := strings.Cut(strings.TrimPrefix(release.String(), "v0."), ".")
	if at, err := strconv.Atoi(number); err == nil && at >= 0 && at < len(defaultMinors) && defaultMinors[at] != 0 {
		return source.Mapped(defaultMinors[at].String(), release.Span())
	}
	return source.Text{}
}

// keepCreation keeps a creation of a cluster for planVersions, as a launch whose arguments are the configuration's path and the image.
func keepCreation(r *frontend.Reader, from *model.File, config, image, release source.Text) {
	if config.Len() == 0 || !r.Spend(creations, 1, config.Span()) {
		return
	}
	for _, image := range filled(image, from.Documents) {
		r.Set.Launches = append(r.Set.Launches, &model.Launch{
			Component: program, From: from, Args: model.Args([]source.Text{config, image}), Version: defaultVersion(release),
		})
	}
}

// maxImages is how many values of one variable are followed.
const maxImages = 20

// filled returns an image with each value that a workflow gives the expression in it, such as ${{ matrix.version }}. Without any, it returns the image.
func filled(image source.Text, documents []model.Document) (images []source.Text) {
	start, end := source.FindHole(image.String())
	if start < 0 || image.Slice(start, end).Span().IsZero() {
		return []source.Text{image}
	}
	written := image.Slice(start, end).Span().String()
	key := strings.Trim(written[strings.LastIndexByte(written, '.')+1:], `${} "`)
	for _, document := range documents {
		for _, value := range valuesOf(document.Node, key) {
			if whole := source.Concat(image.Slice(0, start), value.Value, image.From(end)); nodeImageVersion(whole).Len() > 0 && len(images) < maxImages {
				images = append(images, whole)
			}
		}
	}
	if len(images) == 0 {
		return []source.Text{image}
	}
	return images
}

// valuesOf returns what a key has at any depth: its value, the items of its list, or its default.
func valuesOf(node *yaml.Node, key string) (values []*yaml.Node) {
	if value := node.Get(key); value != nil {
		values = append([]*yaml.Node{cmp.Or(value.Get("default"), value)}, value.Items...)
	}
	for _, entry := range node.Members() {
		values = append(values, valuesOf(entry.Value, key)...)
	}
	for _, item := range node.Elements() {
		values = append(values, valuesOf(item, key)...)
	}
	return values
}

// readScript finds kind create cluster. That alone does not make a script a component's.
func readScript(m *frontend.Machine, script shell.Script) bool {
	for _, call := range script.Calls {
		at := slices.IndexFunc(call.Words, func(word source.Text) bool { return word.String() == "create" })
		if at > 0 && strings.Contains(strings.ToLower(path.Base(source.Display(call.Words[at-1].String()))), program) {
			keepCreation(m.Reader, m.Outer, distribution.LastOption(call.Words, "--config").Value, distribution.LastOption(call.Words, "--image").Value, source.Text{})
		}
	}
	return false
}

// readStep finds a step of GitHub Actions that creates a cluster.
func readStep(d *frontend.Documents, step *yaml.Node) bool {
	if action, _, _ := strings.Cut(step.Get("uses").String(), "@"); slices.Contains(actions, action) {
		inputs := step.Get("with")
		image := source.Concat(inputs.Get("node_image").Text(), inputs.Get("image").Text())
		keepCreation(d.Reader, d.File, inputs.Get("config").Text(), image, inputs.Get("version").Text())
	}
	return false
}

// planVersions gives each node one plan for each version that the tree creates it with.
func planVersions(site *frontend.Site) {
	taken := site.Take(program)
	if len(taken) == 0 {
		return
	}
	var files []string
	for _, plan := range site.Plans {
		if plan.From.Install == configPath && !slices.Contains(files, plan.From.Path) {
			files = append(files, plan.From.Path)
		}
	}
	byFile := map[string][]*model.Launch{}
	for _, creation := range taken {
		file := configFile(creation, files)
		byFile[file] = append(byFile[file], creation)
	}
	var plans []*model.Plan
	for _, plan := range site.Plans {
		if own := byFile[plan.From.Path]; len(own) > 0 && plan.From.Install == configPath {
			plans = append(plans, asCreated(plan, own)...)
		} else {
			plans = append(plans, plan)
		}
	}
	site.Plans = plans
}

// configFile returns the one of some files that holds the configuration of a creation, or "".
func configFile(creation *model.Launch, files []string) string {
	written := path.Clean(creation.Args[0].String())
	if written == "-" || written == "/dev/stdin" {
		return creation.From.Path
	}
	for _, exact := range []string{path.Join(path.Dir(creation.From.Path), written), written} {
		if slices.Contains(files, exact) {
			return exact
		}
	}
	// A script may start the path with a folder that it works out.
	literals := source.Literals(written)
	suffix := "/" + strings.TrimLeft(literals[len(literals)-1], "./")
	found := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		return !strings.HasSuffix("/"+file, suffix) && !strings.HasSuffix("/"+file, "/."+suffix[1:])
	})
	if beside := path.Join(path.Dir(creation.From.Path), suffix); slices.Contains(found, beside) {
		return beside
	}
	if len(found) == 1 {
		return found[0]
	}
	return ""
}

// asCreated returns a plan for each version. The option --image goes before a node's own image, and that before kind's default.
func asCreated(plan *model.Plan, own []*model.Launch) (plans []*model.Plan) {
	seen := map[catalog.Minor]bool{}
	for _, creation := range own {
		image, version := creation.Args[1].Text, plan.Node.Version
		if tagged := nodeImageVersion(image); tagged.Len() > 0 {
			version = tagged
		} else if image.Len() == 0 && version.Len() == 0 {
			version = creation.Version
		}
		minor := catalog.MinorIn(version.String())
		if seen[minor] {
			continue
		}
		created, node := *plan, *plan.Node
		seen[minor], node.Version, created.Node = true, version, &node
		created.Launches = func(minor catalog.Minor, folders model.Folders) []*model.Launch {
			launches := plan.Launches(minor, folders)
			for _, launch := range launches {
				if launch.Node = &node; launch.Disk != nil && image.Known() && !isStock(image) {
					launch.Disk = &model.Disk{Paths: launch.Disk.Paths, Likely: true}
				}
			}
			return launches
		}
		plans = append(plans, &created)
	}
	// A creation that states no version adds nothing to those that do.
	if len(plans) > 1 {
		plans = slices.DeleteFunc(plans, func(p *model.Plan) bool { return p.Node.Version.Len() == 0 })
	}
	return plans
}
