// Package precompiled reads and writes the generated file of a built-in rule: a header, a NUL byte,
// and the rule's compiled code. The header has a line for each field, and tabs between a list's items.
package precompiled

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/kubevet/kubevet/rules/internal/metadata"
)

// Folder holds the files, at the top of the built-in rules.
const Folder = "precompiled"

// Header is what a run needs of every rule, whether or not it evaluates it.
type Header struct {
	SourceHash string   // of the rule and its Libraries, when they were compiled
	Libraries  []string // those that it imports, directly or through others
	metadata.Routing
}

// Path names the file of the rule with an ID.
func Path(id string) string { return Folder + "/" + id + ".bin" }

// Write writes a rule's file.
func Write(w io.Writer, h Header, code []byte) error {
	lines := []string{
		h.SourceHash, h.Level, h.Profile, strconv.Itoa(h.Since), strconv.Itoa(h.Until),
		strings.Join(h.Libraries, "\t"), strings.Join(h.Components, "\t"), strings.Join(h.Triggers, "\t"),
	}
	_, err := fmt.Fprintf(w, "%s\x00%s", strings.Join(lines, "\n"), code)
	return err
}

// ReadHeader reads the start of a rule's file. It gives false if the file is missing or has no header.
func ReadHeader(fsys fs.FS, id string) (Header, bool) {
	file, err := fsys.Open(Path(id))
	if err != nil {
		return Header{}, false
	}
	defer file.Close()
	const usualSize = 256
	text, err := bufio.NewReaderSize(file, usualSize).ReadString(0)
	lines := strings.Split(strings.TrimSuffix(text, "\x00"), "\n")
	if err != nil || len(lines) != 8 {
		return Header{}, false
	}
	since, sinceErr := strconv.Atoi(lines[3])
	until, untilErr := strconv.Atoi(lines[4])
	routing := metadata.Routing{Level: lines[1], Profile: lines[2], Since: since, Until: until, Components: list(lines[6]), Triggers: list(lines[7])}
	return Header{SourceHash: lines[0], Libraries: list(lines[5]), Routing: routing}, sinceErr == nil && untilErr == nil
}

func list(line string) []string {
	if line == "" {
		return nil
	}
	return strings.Split(line, "\t")
}

// ReadCode reads what follows the header.
func ReadCode(fsys fs.FS, id string) ([]byte, error) {
	data, err := fs.ReadFile(fsys, Path(id))
	_, code, _ := bytes.Cut(data, []byte{0})
	return code, err
}
