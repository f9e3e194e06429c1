package stated

import (
	"slices"

	"github.com/kubevet/kubevet/engine/internal/base/memo"
)

// flow follows values back from their uses, through the definitions of a tree.
type flow struct {
	definitions map[variableIn][]*definition
	files       map[*definition]*reading
	// sites holds the weightiest site that each definition's value reaches, and nearSites the same within its own file.
	sites, nearSites map[*definition]site
	// named holds the definitions whose values reach a variable that is named as the version.
	named map[*definition]bool
	// sources holds the handles of the variables whose values reach each one, itself among them.
	sources memo.Map[variableIn, map[string]bool]
}

// variableIn is a variable of one file, or without a file, of all.
type variableIn struct {
	file   *reading
	handle string
}

func newFlow(readings []*reading) *flow {
	f := &flow{
		definitions: map[variableIn][]*definition{}, files: map[*definition]*reading{},
		sites: map[*definition]site{}, nearSites: map[*definition]site{}, named: map[*definition]bool{},
	}
	for _, r := range readings {
		for i := range r.definitions {
			d := &r.definitions[i]
			f.files[d] = r
			for _, key := range []variableIn{{r, handle(d.name)}, {nil, handle(d.name)}} {
				f.definitions[key] = append(f.definitions[key], d)
			}
		}
	}
	for _, s := range []site{ofOtherTool, ofEKS, ofKind, ofCluster} {
		far, near := map[variableIn]bool{}, map[variableIn]bool{}
		for _, r := range readings {
			for _, u := range r.uses {
				if u.site == s {
					f.follow(r, u.String(), true, far, func(d *definition) { f.sites[d] = s })
					f.follow(r, u.String(), false, near, func(d *definition) { f.nearSites[d] = s })
				}
			}
		}
	}
	seen := map[variableIn]bool{}
	for d, r := range f.files {
		if Names(d.name) && !isOtherBlock(d.name) {
			f.follow(r, d.value.String(), true, seen, func(d *definition) { f.named[d] = true })
		}
	}
	return f
}

// variableFrom returns what a name in a file stands for. If it may go far, that is the variable of any file, unless the name says too little for that.
func variableFrom(r *reading, handle string, goesFar bool) variableIn {
	if goesFar && !saysLittle(handle) {
		return variableIn{handle: handle}
	}
	return variableIn{r, handle}
}

// follow visits the definitions that an expression reads, and those that they read. It passes over the variables that were seen.
func (f *flow) follow(from *reading, expression string, goesFar bool, seen map[variableIn]bool, visit func(*definition)) {
	for _, handle := range readsOf(expression) {
		f.followVariable(variableFrom(from, handle, goesFar), goesFar, seen, visit)
	}
}

func (f *flow) followVariable(variable variableIn, goesFar bool, seen map[variableIn]bool, visit func(*definition)) {
	if seen[variable] {
		return
	}
	seen[variable] = true
	for _, d := range f.definitions[variable] {
		visit(d)
		f.follow(f.files[d], d.value.String(), goesFar, seen, visit)
	}
}

// feeds reports whether a variable's value reaches a use in a file.
func (f *flow) feeds(r *reading) func(handle string) bool {
	var sources []map[string]bool
	seen := map[variableIn]bool{}
	for _, u := range r.uses {
		for _, read := range readsOf(u.String()) {
			if key := variableFrom(r, read, true); u.site != ofOtherTool && !seen[key] {
				seen[key], sources = true, append(sources, f.sources.Get(key, func() map[string]bool {
					handles := map[string]bool{}
					f.followVariable(key, true, map[variableIn]bool{}, func(d *definition) { handles[handle(d.name)] = true })
					return handles
				}))
			}
		}
	}
	return func(handle string) bool {
		return slices.ContainsFunc(sources, func(handles map[string]bool) bool { return handles[handle] })
	}
}
