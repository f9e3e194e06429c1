// Package tables reads and writes the catalog's data folder. The folder is the generator's only
// state: it holds all that was measured, so a release is added without the binaries of the others.
package tables

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// OldestTarget is the first minor that kubevet checks against. Older ones only date removals.
const OldestTarget = 17

const (
	extension     = ".tsv"
	releasesTable = "releases"
	measuredKey   = "measured"
)

// Cell names one fact: a key in a table.
type Cell struct{ Table, Key string }

// Facts is what was measured on one minor.
type Facts map[Cell]string

// SetRelease records the patch release that the facts come from.
func (f Facts) SetRelease(release string) { f[Cell{releasesTable, measuredKey}] = release }

// Release gives the patch release that the facts come from.
func (f Facts) Release() string { return f[Cell{releasesTable, measuredKey}] }

// Table gives the facts of one table, by key.
func (f Facts) Table(name string) map[string]string {
	values := map[string]string{}
	for cell, value := range f {
		if cell.Table == name {
			values[cell.Key] = value
		}
	}
	return values
}

// Catalog holds the facts of each measured minor.
type Catalog map[int]Facts

// Read gives the measured facts of a data folder. What only bridges a gap between them is left out.
func Read(folder fs.FS) (Catalog, error) {
	c := Catalog{}
	err := fs.WalkDir(folder, ".", func(path string, _ fs.DirEntry, err error) error {
		table, isTable := strings.CutSuffix(path, extension)
		if err != nil || !isTable {
			return err
		}
		text, err := fs.ReadFile(folder, path)
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(text)) {
			if err := c.addRow(table, strings.TrimRight(line, "\r\n")); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
		return nil
	})
	maps.DeleteFunc(c, func(_ int, facts Facts) bool { return facts.Release() == "" })
	return c, err
}

func (c Catalog) addRow(table, line string) error {
	key, rest, _ := strings.Cut(line, "\t")
	minors, value, _ := strings.Cut(rest, "\t")
	ends := strings.Split(minors, "-")
	from, fromErr := strconv.Atoi(ends[0])
	to, toErr := strconv.Atoi(ends[len(ends)-1])
	if fromErr != nil || toErr != nil {
		return fmt.Errorf("the row of %q has no run of minors", key)
	}
	if table == releasesTable && key != measuredKey {
		return nil
	}
	for minor := from; minor <= to; minor++ {
		if c[minor] == nil {
			c[minor] = Facts{}
		}
		c[minor][Cell{table, key}] = value
	}
	return nil
}

// Minors lists the measured minors, in order.
func (c Catalog) Minors() []int { return slices.Sorted(maps.Keys(c)) }

// Newest gives the last target.
func (c Catalog) Newest() int { return slices.Max(c.Minors()) }

// Files gives the text of each table, by its path.
func (c Catalog) Files() (map[string]string, error) {
	minors := c.Minors()
	for i, minor := range minors[1:] {
		if before := minors[i]; before >= OldestTarget && minor > before+1 {
			return nil, fmt.Errorf("1.%d must be measured before 1.%d", before+1, minor)
		}
	}
	keys := map[string][]string{}
	for _, facts := range c {
		for cell, value := range facts {
			if strings.ContainsAny(cell.Key, "\t\r\n") || strings.ContainsAny(value, "\r\n") {
				return nil, fmt.Errorf("%s: %q does not fit on a row", cell.Table, cell.Key)
			}
			keys[cell.Table] = append(keys[cell.Table], cell.Key)
		}
	}
	files := map[string]string{}
	for table, names := range keys {
		slices.Sort(names)
		var text strings.Builder
		for _, key := range slices.Compact(names) {
			for _, r := range c.runs(Cell{table, key}, minors) {
				text.WriteString(r.row(key))
			}
		}
		files[table+extension] = text.String()
	}
	// The minors of etcd 3 are all lower, and each is a target.
	if c.Newest() >= OldestTarget {
		files[releasesTable+extension] += run{from: OldestTarget, to: c.Newest()}.row("target")
	}
	return files, nil
}

// Write replaces the tables in a folder.
func (c Catalog) Write(folder string) error {
	files, err := c.Files()
	if err != nil {
		return err
	}
	stale, err := filepath.Glob(filepath.Join(folder, "*", "*"+extension))
	if err != nil {
		return err
	}
	for _, path := range stale {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
