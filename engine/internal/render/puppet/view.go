package puppet

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/render/eval"
	"github.com/kubevet/kubevet/engine/internal/render/fleet"
)

// view is a deployment as some hosts see it.
type view struct {
	*deployment
	hosts fleet.Hosts
	// facts are those that their code is given.
	facts fleet.Hosts
	// files are the data that surely apply to them.
	files []*dataFile
	// classes is nil if the tree does not tell what they get.
	classes *classification
}

// viewOf leaves the hosts' names unknown to their classes, so that hosts with equal values are evaluated once.
func (d *deployment) viewOf(hosts fleet.Hosts, classes *classification) *view {
	v := &view{deployment: d, hosts: hosts, classes: classes}
	v.facts = slices.DeleteFunc(hosts.Values(), func(t fleet.Test) bool { return strings.Contains(t.Fact, " ") || t.Fact == domain })
	for _, h := range d.hierarchies {
		for _, i := range h.byHosts.Around(hosts) {
			v.files = append(v.files, h.files[i])
		}
	}
	return v
}

// key is equal for hosts that get the same.
func (v *view) key(jobs []fleet.Job) string {
	var gets []eval.Truth
	for _, job := range jobs {
		gets = append(gets, job.Gets)
	}
	if v.classes != nil {
		for _, d := range v.deciders() {
			gets = append(gets, v.classes.gets(d))
		}
	}
	parts := []string{v.facts.Key(), fmt.Sprintf("%d %t", gets, v.classes.isClosed())}
	for _, file := range v.files {
		if !file.common {
			parts = append(parts, file.path)
		}
	}
	return strings.Join(parts, "\n")
}

type hierarchyKey struct {
	hierarchy *hierarchy
	key       string
}

// filesWith returns the files that may give the hosts a key, strongest first, with whether they surely apply.
// Those of other groups are not among them.
func (v *view) filesWith(m *module, key string) iter.Seq2[*dataFile, eval.Truth] {
	return func(yield func(*dataFile, eval.Truth) bool) {
		for _, h := range v.hierarchies {
			if !m.sees(h, m.home(key)) {
				continue
			}
			files := slices.Clone(v.ungrouped.Get(hierarchyKey{h, key}, func() []*dataFile {
				return slices.DeleteFunc(slices.Clone(h.mentions.of(key)), func(file *dataFile) bool { return v.grouped[file] })
			}))
			for _, file := range v.files {
				if file.hierarchy == h && v.grouped[file] {
					files = append(files, file)
				}
			}
			slices.SortFunc(files, func(a, b *dataFile) int { return a.rank - b.rank })
			for _, file := range files {
				if truth := v.hosts.Within(file.hosts); truth != eval.No && !yield(file, truth) {
					return
				}
			}
		}
	}
}
