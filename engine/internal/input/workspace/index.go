package workspace

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
)

// Sizes in git's index format, gitformat-index(5).
const (
	sha1Size   = 20
	sha256Size = 32
	headerSize = 12
	statSize   = 40
	flagsSize  = 2
	// extendedFlag, in the first byte of an entry's flags, says that more flags follow.
	extendedFlag = 0x40
	// From this version on, a path is stored as a change to the one before it.
	compressedVersion = 4
	entryAlignment    = 8
	extensionHeader   = 8
	maxPath           = 4096
)

type index struct {
	paths []string
	// shared is the hash of the index that a split index builds on.
	shared string
}

// parseIndex reads a git index, up to its first malformed entry.
func parseIndex(data []byte, hashSize int) index {
	var x index
	if len(data) < headerSize || string(data[:4]) != "DIRC" {
		return x
	}
	compressed := binary.BigEndian.Uint32(data[4:]) >= compressedVersion
	rest, path := data[headerSize:], ""
	for range binary.BigEndian.Uint32(data[8:]) {
		var ok bool
		if path, rest, ok = parseEntry(rest, path, hashSize, compressed); !ok {
			return x
		}
		x.paths = append(x.paths, path)
	}
	for len(rest) >= extensionHeader+hashSize {
		if string(rest[:4]) == "link" {
			x.shared = hex.EncodeToString(rest[extensionHeader:][:hashSize])
		}
		rest = rest[min(extensionHeader+uint64(binary.BigEndian.Uint32(rest[4:])), uint64(len(rest))):]
	}
	return x
}

func parseEntry(data []byte, previous string, hashSize int, compressed bool) (path string, rest []byte, ok bool) {
	at := statSize + hashSize + flagsSize
	if len(data) < at+flagsSize {
		return "", nil, false
	}
	if data[at-flagsSize]&extendedFlag != 0 {
		at += flagsSize
	}
	if compressed {
		drop, size := offsetVarint(data[at:])
		if drop > len(previous) {
			return "", nil, false
		}
		path, at = previous[:len(previous)-drop], at+size
	}
	name, rest, ok := bytes.Cut(data[at:], []byte{0})
	if !compressed {
		rest = data[min((at+len(name)+entryAlignment)&^(entryAlignment-1), len(data)):]
	}
	return path + string(name), rest, ok && len(path)+len(name) <= maxPath
}

// offsetVarint reads git's big-endian varint, in which each further byte adds one.
func offsetVarint(data []byte) (value, size int) {
	const more = 0x80
	for _, b := range data {
		value, size = value<<7|int(b&^more), size+1
		if b&more == 0 || value > maxPath {
			break
		}
		value++
	}
	return value, size
}
