package goproc

import (
	"debug/elf"
	"debug/gosym"
	"encoding/binary"
	"fmt"
	"go/version"
	"os"
	"regexp"
	"slices"
	"strings"
)

// module is what the runtime's moduledata says about the program.
type module struct {
	goVersion string
	funcs     []gosym.Func
	// typeBase is what offsets to types and names count from.
	typeBase uint64
	// typeLinks holds 32-bit offsets to the unnamed types, sorted by their spelling.
	typeLinks, typeLinkCount uint64
	types                    map[uint64]*Type
	mallocgc                 Func
}

func (m *module) since(goVersion string) bool { return version.Compare(m.goVersion, goVersion) >= 0 }

// Func is the address of a function.
type Func uint64

// Funcs gives the functions whose full name ends in suffix. One that is always inlined is missing.
func (p *Process) Funcs(suffix string) []Func {
	var found []Func
	for i := range p.funcs {
		if strings.HasSuffix(p.funcs[i].Name, suffix) {
			found = append(found, Func(p.funcs[i].Entry))
		}
	}
	return found
}

// Func is Funcs for a function that must be there, once.
func (p *Process) Func(suffix string) Func {
	found := p.Funcs(suffix)
	if len(found) != 1 {
		p.Failf("the names of %d functions end in %s", len(found), suffix)
		return 0
	}
	return found[0]
}

func (p *Process) loadModule(path string) {
	p.types = map[uint64]*Type{}
	file, err := elf.Open(path)
	if err != nil {
		p.check(err)
		return
	}
	defer file.Close()

	// By the entry point, the dynamic loader has filled in a relocatable program's pointers.
	entry := p.entryPoint()
	if slices.ContainsFunc(file.Progs, func(prog *elf.Prog) bool { return prog.Type == elf.PT_INTERP }) {
		p.runToAddress(entry)
	}
	shift := entry - file.Entry
	p.goVersion, _, _ = strings.Cut(p.readGoVersion(file, shift), " ")
	for _, name := range []string{".go.module", ".noptrdata"} {
		if section := file.Section(name); section != nil {
			p.findModuleData(p.words(section.Addr+shift, section.Size/wordSize))
			return
		}
	}
	p.Failf("not a Go program")
}

// readGoVersion does without debug/buildinfo, which fails on binaries that conda has patched.
func (p *Process) readGoVersion(file *elf.File, shift uint64) string {
	const flags, pointer, inline, isInline = 15, 16, 32, 2
	if section := file.Section(".go.buildinfo"); section != nil {
		info := section.Addr + shift
		if p.number(info+flags, 1)&isInline != 0 {
			return p.Text(info+inline+1, p.number(info+inline, 1))
		}
		text := p.words(p.word(info+pointer), 2)
		return p.Text(text[0], text[1])
	}
	// Before Go 1.13 there is no build information, but the runtime holds its version as a string.
	var constants []byte
	if section := file.Section(".rodata"); section != nil {
		constants, _ = section.Data() // without them, no moduledata is found
	}
	return string(regexp.MustCompile(`go1\.(9|1[0-2])`).Find(constants))
}

func (p *Process) entryPoint() uint64 {
	const atEntry = 9
	vector, err := os.ReadFile(fmt.Sprintf("/proc/%d/auxv", p.pid))
	p.check(err)
	for pair := range slices.Chunk(vector, 2*wordSize) {
		if binary.LittleEndian.Uint64(pair) == atEntry {
			return binary.LittleEndian.Uint64(pair[wordSize:])
		}
	}
	return 0
}

// findModuleData knows moduledata by its start: a pointer to the header of the function table,
// soon followed by a pointer to just after that header.
func (p *Process) findModuleData(data []uint64) {
	const maxHeaderSize, magicMask = 128, 0xFFFFFFF0
	second := 3
	if p.since("go1.16") {
		second = 1
	}
	for i := 0; i+second < len(data); i++ {
		if gap := data[i+second] - data[i]; gap == 0 || gap > maxHeaderSize {
			continue
		}
		var magic [4]byte
		if _, err := p.memory.ReadAt(magic[:], int64(data[i])); err != nil {
			continue // not a pointer
		}
		if binary.LittleEndian.Uint32(magic[:])&magicMask == magicMask {
			p.readModuleData(data[i:])
			return
		}
	}
	p.Failf("found no moduledata of %s", p.goVersion)
}

// readModuleData picks fields by their index in words, which releases of Go have shifted.
func (p *Process) readModuleData(words []uint64) {
	tableSize, text := words[1], 12
	if p.since("go1.16") {
		tableSize, text = words[13]+words[14]-words[0], 22
	}
	types := text + 13
	if p.since("go1.20") {
		types += 2 // covctrs, ecovctrs
	}
	links := types + 5
	if p.since("go1.18") {
		links += 2 // rodata, gofunc
	}
	if p.since("go1.26") {
		links++ // epclntab
	}
	p.typeBase, p.typeLinks, p.typeLinkCount = words[types], words[links], words[links+1]

	table, err := gosym.NewTable(nil, gosym.NewLineTable(p.read(words[0], tableSize), words[text]))
	if err != nil {
		p.check(err)
		return
	}
	p.funcs = table.Funcs
	p.mallocgc = p.Func("runtime.mallocgc")
}
