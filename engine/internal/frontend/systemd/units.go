package systemd

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubevet/kubevet/engine/internal/base/source"
	"github.com/kubevet/kubevet/engine/internal/model"
)

// unit is the files that systemd reads for one service.
type unit struct {
	// name is empty if nothing says which service a drop-in is for.
	name string
	// base is the unit file, and nil if the tree has only drop-ins.
	base    *model.File
	dropIns []*model.File
	// masked are the drop-ins that one of the same name hides.
	masked []*model.File
	// overridden is the unit file in a later folder that base takes the place of.
	overridden *model.File
	// mask is the empty unit file, or the link to /dev/null, that keeps the service from starting.
	mask *model.File
	// dormant says that the files are masked, or have a name that systemd passes over.
	dormant bool
	// misnamed says that the name looks like a mistake, and not like a backup.
	misnamed bool
	// uncertainDropIns says that there are more drop-ins, which may or may not apply.
	uncertainDropIns bool
}

func (u *unit) files() []*model.File {
	if u.base == nil {
		return u.dropIns
	}
	return append([]*model.File{u.base}, u.dropIns...)
}

// unitFolders are where systemd looks, the one that wins first.
var unitFolders = [...]string{
	"/etc/systemd/system", "/run/systemd/system", "/usr/local/lib/systemd/system", "/lib/systemd/system", "/usr/lib/systemd/system",
}

// siteKey names the files that can belong together: those in a machine's unit
// folders, or those in one other folder.
type siteKey struct{ machine, folder string }

type entry struct {
	*model.File
	// unit is the name of a unit file, or that of a drop-in's folder without .d.
	unit   string
	dropIn bool
	// rank is the index among unitFolders.
	rank int
}

func entryOf(file *model.File) (siteKey, entry) {
	folder := path.Dir(cmp.Or(file.Install, file.Path))
	if file.Embedded && file.Install == "" {
		folder = file.Path
	}
	e := entry{File: file}
	if strings.HasSuffix(file.Name, ".service") {
		e.unit = file.Name
	} else if name, ok := strings.CutSuffix(path.Base(folder), ".d"); ok && name != "" {
		e.unit, e.dropIn, folder = name, true, path.Dir(folder)
	}
	if rank := slices.Index(unitFolders[:], folder); rank >= 0 {
		e.rank, folder = rank, ""
	}
	return siteKey{file.Machine, folder}, e
}

// unitsOf sorts unit files and drop-ins into services.
func unitsOf(files []*model.File) []*unit {
	var keys []siteKey
	sites := map[siteKey][]entry{}
	for _, file := range files {
		if file.Format != model.Unit && !file.Masked && !file.Opaque {
			continue
		}
		key, e := entryOf(file)
		if file.Format != model.Unit && !strings.HasSuffix(e.unit, "service") {
			continue
		}
		if sites[key] == nil {
			keys = append(keys, key)
		}
		sites[key] = append(sites[key], e)
	}
	var units []*unit
	for _, key := range keys {
		units = append(units, unitsAt(sites[key], key.folder == "")...)
	}
	return units
}

// site is the unit files and drop-ins of one siteKey.
type site struct {
	names   []string
	bases   map[string][]entry
	dropIns map[string][]entry
	// others are the files that join no service.
	others []*unit
	// loose says that some of them may be drop-ins of any service here.
	loose bool
}

func unitsAt(entries []entry, installed bool) []*unit {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.rank, b.rank) })
	s := site{bases: map[string][]entry{}, dropIns: map[string][]entry{}}
	for _, e := range entries {
		s.add(e, installed)
	}
	var units []*unit
	for _, name := range s.names {
		units = append(units, s.service(name)...)
	}
	return append(units, s.others...)
}

func (s *site) add(e entry, installed bool) {
	known := s.bases[e.unit] != nil || s.dropIns[e.unit] != nil
	switch {
	case e.unit != "" && !e.dropIn:
		s.bases[e.unit] = append(s.bases[e.unit], e)
	case strings.HasSuffix(e.unit, "service") && path.Ext(e.Name) == ".conf" && !isHidden(e.Name):
		s.dropIns[e.unit] = append(s.dropIns[e.unit], e)
	case !e.dropIn && !strings.Contains(e.Name, ".conf"):
		s.others = append(s.others, &unit{name: strings.TrimSuffix(e.Name, path.Ext(e.Name)), base: e.File, dormant: isBackup(e.Name)})
		return
	default:
		u := e.alone(isBackup(e.Name) || e.dropIn && isHidden(e.Name))
		if installed && !u.dormant && !isTemplate(e.Name) {
			u.dormant, u.misnamed = true, true
		}
		s.others, s.loose = append(s.others, u), s.loose || !u.dormant
		return
	}
	if !known && e.unit != "service" && !strings.HasSuffix(e.unit, "-.service") {
		s.names = append(s.names, e.unit)
	}
}

func (e entry) alone(dormant bool) *unit {
	return &unit{name: e.unit, dropIns: []*model.File{e.File}, dormant: dormant}
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func isBackup(name string) bool {
	switch extension := path.Ext(name); extension {
	case ".bak", ".backup", ".old", ".orig", ".save", ".disabled", ".off", ".rpmnew", ".rpmsave":
		return true
	default:
		return strings.HasSuffix(name, "~") || strings.HasPrefix(extension, ".dpkg-")
	}
}

func isTemplate(name string) bool {
	return strings.Contains(name, ".conf.") || slices.Contains([]string{".tpl", ".tmpl", ".template", ".in"}, path.Ext(name))
}

// service returns the unit in force under a name, and one for each file that it hides.
func (s *site) service(name string) []*unit {
	inForce := unit{name: name, uncertainDropIns: s.loose}
	var hidden []*unit
	var last entry
	for _, e := range s.dropInsOf(name) {
		if last.File == nil || last.Name != e.Name {
			inForce.dropIns, last = append(inForce.dropIns, e.File), e
			continue
		}
		// Two texts for one path are alternatives, as when a script writes either.
		alternative := e.rank == last.rank && e.unit == last.unit
		inForce.uncertainDropIns = inForce.uncertainDropIns || alternative
		inForce.masked = append(inForce.masked, e.File)
		hidden = append(hidden, e.alone(!alternative))
	}
	bases := s.bases[name]
	if len(bases) == 0 {
		return append(hidden, &inForce)
	}
	if isMaskingFile(bases[0].File) && len(bases) > 1 && bases[1].rank != bases[0].rank {
		// The masked unit is still joined, as if the mask were not there.
		inForce.mask, bases = bases[0].File, bases[1:]
	}
	if last := bases[len(bases)-1]; last.rank != bases[0].rank {
		inForce.overridden = last.File
	}
	var units []*unit
	for _, e := range bases {
		u := inForce
		if u.base = e.File; u.mask == nil && isMaskingFile(e.File) {
			u.mask = e.File
		}
		if u.dormant = u.mask != nil; e.rank != bases[0].rank {
			u = unit{name: name, base: e.File, dormant: true}
		}
		units = append(units, &u)
	}
	return append(units, hidden...)
}

// isMaskingFile reports whether a unit file is a link to /dev/null or has no bytes. A blank line makes it a unit.
func isMaskingFile(file *model.File) bool {
	return file.Masked || !file.Opaque && file.Caveat != model.Templated && file.Text.Len() == 0 && file.Mark == source.NoMark
}

// dropInsOf lists a service's drop-ins by name. Of equal names, the first wins.
func (s *site) dropInsOf(name string) []entry {
	entries := slices.Clone(s.dropIns[name])
	for i := len(name) - 1; i > 0; i-- {
		if name[i] == '-' {
			entries = append(entries, s.dropIns[name[:i+1]+".service"]...)
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.rank, b.rank) })
	entries = append(entries, s.dropIns["service"]...)
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.Name, b.Name) })
	return entries
}
