// Package systemd works out the command lines of the components that run on a
// host: from systemd units with their drop-ins and environment files, and from
// environment files, flag files and scripts that stand alone.
package systemd

import (
	"github.com/kubevet/kubevet/engine/internal/base/parallel"
	"github.com/kubevet/kubevet/engine/internal/model"
	"github.com/kubevet/kubevet/engine/internal/model/locate"
)

// Join returns the launches that the files describe, and what could not be read.
func Join(files []*model.File, index *locate.Index) model.Set {
	var set model.Set
	readers := newReaders()
	for _, s := range parallel.Map(unitsOf(files), func(u *unit) outcome { return u.start(index) }) {
		set.Add(s.Set)
		set.Launches = append(set.Launches, s.kubeadm...)
		readers.add(s)
	}
	for _, lone := range parallel.Map(files, readers.alone) {
		set.Add(lone)
	}
	return set
}
