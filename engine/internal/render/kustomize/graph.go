package kustomize

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/template"
	"github.com/kubevet/kubevet/engine/internal/syntax/skim"
)

// graph says which kustomization takes in which files, as far as their lines show without parsing. Its nodes are the paths
// of files, and of the folders that are built.
type graph struct {
	tree Tree
	// kustomizations holds the path of each, by its folder.
	kustomizations map[string]string
	// deploys holds the files that may have objects of Flux or Argo CD.
	deploys map[string]bool
	edges   map[string][]string
	// reaches holds the nodes that lead to a file which is about a component.
	reaches map[string]bool
	// visited holds the nodes that some build has taken in.
	visited map[string]bool
}

// IsKustomization reports whether a file has one of the names that kustomize looks for.
func IsKustomization(name string) bool {
	base := path.Base(name)
	return base == "kustomization.yaml" || base == "kustomization.yml" || base == "Kustomization"
}

// Listed returns the paths that a kustomization may name. It errs towards more, and works on a file that does not parse.
func Listed(name, content string) (paths []string) {
	for _, written := range valuesIn(content, func(key string) bool { return key == "" || key == "path" || key == "env" }) {
		paths = append(paths, path.Join(path.Dir(name), written[strings.IndexByte(written, '=')+1:]))
	}
	return paths
}

// valuesIn returns the values of some keys, and the items of lists as those of the key "".
func valuesIn(content string, wanted func(key string) bool) (values []string) {
	for line := range skim.ContentLines(content) {
		line, _, _ = strings.Cut(line, " #")
		for part := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune("[]{},", c) }) {
			key, value, isKey := skim.KeyOf(strings.TrimLeft(part, " \t-"))
			if !isKey {
				value = strings.Trim(strings.TrimPrefix(strings.TrimSpace(part), "- "), " \t\"'")
			}
			if value != "" && wanted(key) {
				values = append(values, value)
			}
		}
	}
	return values
}

func newGraph(tree Tree, deploying []string) *graph {
	g := &graph{tree: tree, kustomizations: map[string]string{}, deploys: map[string]bool{}, edges: map[string][]string{}, visited: map[string]bool{}}
	for _, name := range tree.Paths() {
		if IsKustomization(name) {
			g.kustomizations[path.Dir(name)] = name
		}
	}
	for folder, name := range g.kustomizations {
		isNode := func(listed string) bool { return listed != folder && (g.has(listed) || g.kustomizations[listed] != "") }
		g.edges[folder] = append(slices.DeleteFunc(Listed(name, g.content(name)), func(listed string) bool { return !isNode(listed) }), name)
	}
	for _, name := range deploying {
		g.deploys[name] = true
		for _, written := range valuesIn(g.content(name), func(key string) bool { return key == "path" }) {
			if folder := g.deployed(name, written); folder != "" {
				if g.edges[name] = append(g.edges[name], folder); g.edges[folder] == nil {
					g.edges[folder] = g.entries(folder)
				}
			}
		}
	}
	users := map[string][]string{}
	var bearing []string
	for from, all := range g.edges {
		for _, to := range all {
			if users[to] = append(users[to], from); tree.Bears(to) {
				bearing = append(bearing, to)
			}
		}
	}
	g.reaches = template.Reachable(bearing, users)
	return g
}

func (g *graph) content(name string) string {
	file, err := g.tree.Read(name)
	if err != nil {
		return ""
	}
	return file.Content
}

func (g *graph) has(name string) bool { return template.Has(g.tree, name) }

func (g *graph) hasFolder(folder string) bool { return len(template.Below(g.tree, folder)) > 0 }

// entries lists what Flux takes from a folder without a kustomization: each YAML file at any depth, and the folders that have one.
func (g *graph) entries(folder string) (entries []string) {
	for _, name := range template.Below(g.tree, folder) {
		entry := name
		for above := path.Dir(name); above != folder && above != "."; above = path.Dir(above) {
			if g.kustomizations[above] != "" {
				entry = above
			}
		}
		if extension := path.Ext(name); entry != name || extension == ".yaml" || extension == ".yml" {
			entries = append(entries, entry)
		}
	}
	return slices.Compact(entries)
}

// starts lists the kustomizations and the deploying files that lead to a component. Each comes before those that it takes in, unless
// they take it in too.
func (g *graph) starts() (order []string) {
	seen := map[string]bool{}
	var visit func(node string)
	visit = func(node string) {
		if seen[node] || !g.reaches[node] {
			return
		}
		seen[node] = true
		for _, next := range g.edges[node] {
			visit(next)
		}
		if g.kustomizations[node] != "" || g.deploys[node] {
			order = append(order, node)
		}
	}
	for _, node := range slices.Backward(slices.Sorted(maps.Keys(g.edges))) {
		visit(node)
	}
	slices.Reverse(order)
	return order
}
