package tree

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/kubevet/kubevet/engine/internal/base/source"
)

const (
	// BlockSize is how much of a file [Tree.Sniff] shows at a time.
	BlockSize = 64 << 10
	// Each block repeats the end of the one before, so that every line of a usual length is whole in some block.
	blockOverlap = 1 << 10
)

var blocks = sync.Pool{New: func() any { return new([BlockSize]byte) }}

// Sniff reports whether any block of a file satisfies a test. A block is decoded, has no byte order mark, and is valid
// only during the call. A file with a NUL in its first block is likely binary, so only that block is tested. A file
// that was read before is tested as one block.
//
// For a link to /dev/null, the test gets no content. Any other entry that cannot be opened, such as a broken link, is
// relevant if the user named it or its path suggests configuration.
func (t *Tree) Sniff(path string, relevant func(path string, block []byte) bool) (bool, error) {
	target, err := t.target(path)
	switch {
	case errors.Is(err, ErrMasked):
		return relevant(path, nil), nil
	case t.readErrors[t.Resolve(path)] != nil:
		return holds(t.named, path) || suggestsConfiguration(path, relevant), nil
	case err != nil:
		return false, err
	}
	if stored, read := t.files.Load(target); read {
		file, _ := stored.(*source.File)
		return relevant(path, []byte(file.Content)), nil
	}
	file, err := t.fsys.Open(target)
	if err != nil {
		return false, unreadable{err}
	}
	defer file.Close()
	buffer, _ := blocks.Get().(*[BlockSize]byte)
	defer blocks.Put(buffer)
	raw, err := fill(file, buffer[:])
	if err != nil {
		return false, err
	}
	head, whole := decode(raw), len(raw) < BlockSize
	switch {
	case relevant(path, head):
		if whole {
			t.files.LoadOrStore(target, source.NewFile(target, raw)) // saves Read a second open
		}
		return true, nil
	case whole || bytes.IndexByte(head, 0) >= 0:
		return false, nil
	}
	text := transform.NewReader(io.MultiReader(bytes.NewReader(bytes.Clone(raw)), file), unicode.BOMOverride(transform.Nop))
	return anyBlock(text, buffer[:], func(block []byte) bool { return relevant(path, block) })
}

func anyBlock(text io.Reader, buffer []byte, test func([]byte) bool) (bool, error) {
	for kept := 0; ; kept = copy(buffer, buffer[len(buffer)-blockOverlap:]) {
		more, err := fill(text, buffer[kept:])
		if err != nil || len(more) == 0 {
			return false, err
		}
		if test(buffer[:kept+len(more)]) {
			return true, nil
		}
	}
}

// fill reads as much as the buffer takes, or the file has.
func fill(file io.Reader, buffer []byte) ([]byte, error) {
	n, err := io.ReadFull(file, buffer)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, unreadable{err}
	}
	return buffer[:n], nil
}

func decode(raw []byte) []byte {
	if bytes.HasPrefix(raw, []byte(source.UTF16LE)) || bytes.HasPrefix(raw, []byte(source.UTF16BE)) {
		return []byte(source.NewFile("", raw).Content)
	}
	return bytes.TrimPrefix(raw, []byte(source.UTF8))
}

// suggestsConfiguration guesses from a path alone whether it is configuration. Links in .wants and .requires folders
// are not: they only enable a unit.
func suggestsConfiguration(name string, relevant func(path string, block []byte) bool) bool {
	if enabling := path.Ext(path.Dir(name)); enabling == ".wants" || enabling == ".requires" {
		return false
	}
	extension := path.Ext(name)
	return extension == ".yaml" || extension == ".yml" || strings.Contains(name, "kube") || strings.Contains(name, "etcd") ||
		relevant(path.Base(name), nil)
}
