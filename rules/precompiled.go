package rules

import (
	"archive/zip"
	"bytes"
	"fmt"
	"hash/crc32"
	"io/fs"
	"strconv"

	"github.com/kubevet/kubevet/rules/internal/precompiled"
	"github.com/kubevet/kubevet/rules/internal/regorule"
)

// Precompiled names the file, at the top of the built-in rules, that holds what Precompile gives.
// If there is no such file, Load looks for the archive's contents, unpacked in the same place.
const Precompiled = "precompiled.zip"

// Precompile compiles built-in rules ahead of time, since compiling would take most of a short run.
// It gives a zip archive with a file precompiled/ID.bin for each rule, which depends only on that rule
// and the libraries that it imports.
//
// The result only saves time: a rule that is not in it, or has changed since, is compiled when it is
// needed. Only the same version of this package can read it.
func Precompile(builtIn fs.FS) ([]byte, error) {
	// Loaded as a user's, the rules are checked in full and compiled from their source.
	set, err := Load(nil, Source{Name: builtInName, FS: builtIn})
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, rule := range set.All() {
		if err := addToArchive(archive, rule); err != nil {
			return nil, fmt.Errorf("rule %s: %w", rule.ID, err)
		}
	}
	err = archive.Close()
	return out.Bytes(), err
}

func addToArchive(archive *zip.Writer, rule *Rule) error {
	routing, err := rule.file.parseRouting()
	if err != nil {
		return err
	}
	header := precompiled.Header{Routing: routing}
	if rego, ok := rule.program.(*regorule.Rule); ok {
		header.Libraries = rego.Libraries()
	}
	header.SourceHash = rule.file.hashWith(header.Libraries)
	code, err := rule.program.Encode()
	if err != nil {
		return err
	}
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: precompiled.Path(rule.ID), Method: zip.Store})
	if err != nil {
		return err
	}
	return precompiled.Write(entry, header, code)
}

// openPrecompiled gives the archive among the built-in rules, or else the rules' own file system.
func openPrecompiled(builtIn fs.FS) fs.FS {
	if data, err := fs.ReadFile(builtIn, Precompiled); err == nil {
		if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
			return archive
		}
	}
	return builtIn
}

// hashWith covers all that a rule is compiled from. The list of libraries may be an old one: it cannot
// change unless the rule or a library on the list does. A checksum is enough, since built-in rules are
// trusted, and every run hashes them all.
func (f file) hashWith(libraries []string) string {
	hash := crc32.Update(crc32.ChecksumIEEE([]byte(f.path)), crc32.IEEETable, []byte(f.text))
	for _, name := range libraries {
		hash = crc32.Update(hash, crc32.IEEETable, f.folder.libraries.Text(name))
	}
	return strconv.FormatUint(uint64(hash), 16)
}
