package rules

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
)

// Precompiled names the file, at the top of the built-in rules, that holds what Precompile gives.
const Precompiled = "precompiled.zip"

// Precompile compiles built-in rules ahead of time, since compiling would take most of a short run.
// The result only saves time: a rule that is not in it, or has changed since, is compiled when it is
// needed. Only the same version of this package can read it.
func Precompile(builtIn fs.FS) ([]byte, error) {
	set, err := Load(builtIn)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	writer, names := zip.NewWriter(&out), archive{libraries: digestLibraries(builtIn)}
	for _, rule := range set.All() {
		if err := names.add(writer, rule.file); err != nil {
			return nil, fmt.Errorf("rule %s: %w", rule.ID, err)
		}
	}
	err = writer.Close()
	return out.Bytes(), err
}

// archive holds compiled rules. Each is named after all the text that it was compiled from.
type archive struct {
	entries   map[string]*zip.File
	libraries []byte // their digest
}

// openArchive gives an empty archive if the folder has none.
func openArchive(fsys fs.FS) archive {
	// The file is embedded, so it needs no closing, and is read in place.
	file, _ := fsys.Open(Precompiled)
	data, ok := file.(io.ReaderAt)
	info, err := fs.Stat(fsys, Precompiled)
	if !ok || err != nil {
		return archive{}
	}
	reader, err := zip.NewReader(data, info.Size())
	if err != nil {
		return archive{}
	}
	a := archive{entries: make(map[string]*zip.File, len(reader.File)), libraries: digestLibraries(fsys)}
	for _, entry := range reader.File {
		a.entries[entry.Name] = entry
	}
	return a
}

func digestLibraries(fsys fs.FS) []byte {
	digest := sha256.New()
	names, _ := fs.Glob(fsys, path.Join(libFolder, "*"+regoSuffix))
	for _, name := range names {
		// A library that cannot be read fails the rules that import it.
		text, _ := fs.ReadFile(fsys, name)
		digest.Write([]byte(strings.ReplaceAll(string(text), "\r\n", "\n")))
	}
	return digest.Sum(nil)
}

func (a archive) name(f file) string {
	source := []byte(f.text)
	if f.isRego() {
		source = append(source, a.libraries...)
	}
	digest := sha256.Sum256(source)
	return fmt.Sprintf("%s.%x", f.path, digest[:8])
}

func (a archive) add(writer *zip.Writer, f file) error {
	compiled, err := f.compile()
	if err != nil {
		return err
	}
	encoded, err := compiled.Encode()
	if err != nil {
		return err
	}
	entry, err := writer.CreateHeader(&zip.FileHeader{Name: a.name(f), Method: zip.Store})
	if err == nil {
		_, err = entry.Write(encoded)
	}
	return err
}

func (a archive) find(f file) ([]byte, bool) {
	entry, ok := a.entries[a.name(f)]
	if !ok {
		return nil, false
	}
	content, err := entry.OpenRaw()
	if err != nil {
		return nil, false
	}
	encoded := make([]byte, entry.UncompressedSize64)
	_, err = io.ReadFull(content, encoded)
	return encoded, err == nil
}
