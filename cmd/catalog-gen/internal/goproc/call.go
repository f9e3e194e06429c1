package goproc

import (
	"slices"
	"syscall"
)

// Arguments and results are counted in machine words: a pointer or a map is one, a string or an
// interface two, a slice three. A method's receiver comes first.

// argumentRegisters lists the registers that carry arguments and results, in order. It is empty
// where the stack carries them.
func (p *Process) argumentRegisters() []*uint64 {
	if !p.since("go1.17") {
		return nil
	}
	r := &p.registers
	return []*uint64{&r.Rax, &r.Rbx, &r.Rcx, &r.Rdi, &r.Rsi, &r.R8, &r.R9, &r.R10, &r.R11}
}

// Arg gives one word of the arguments of the function that the program has just entered.
func (p *Process) Arg(i int) uint64 {
	if registers := p.argumentRegisters(); registers != nil {
		return *registers[i]
	}
	return p.word(p.registers.Rsp + uint64(1+i)*wordSize)
}

// Call calls f and gives the first words of its results.
//
// The program calls f instead of the function that RunTo stopped at, so the runtime sees an
// ordinary stack and can grow it. The arguments and results must take no more room than that function's.
func (p *Process) Call(f Func, results int, args ...uint64) []uint64 {
	registers := p.argumentRegisters()
	if registers == nil {
		p.writeWords(p.registers.Rsp+wordSize, args...)
	}
	for i := range min(len(args), len(registers)) {
		*registers[i] = args[i]
	}
	p.writeWords(p.registers.Rsp, p.returnTo)
	p.registers.Rip = uint64(f)
	p.check(syscall.PtraceSetRegs(p.stopped, &p.registers))
	p.runToAddress(p.returnTo)
	p.registers.Rsp -= wordSize // ready for the next call

	if registers == nil {
		return p.words(p.registers.Rsp+uint64(1+len(args))*wordSize, uint64(results))
	}
	words := make([]uint64, results)
	for i := range words {
		words[i] = *registers[i]
	}
	return words
}

// CallMethod is Call for a method of the interface v.
func (v Value) CallMethod(name string, results int, args ...uint64) []uint64 {
	p := v.p
	firstMethod := 4 // words into the itab
	if p.since("go1.10") {
		firstMethod = 3
	}
	i := slices.Index(v.Type.interfaceMethods(), name)
	if i < 0 {
		p.Failf("%s has no method %s", v.Type.Name, name)
	}
	value := p.words(v.address, 2)
	method := p.word(value[0] + uint64(firstMethod+i)*wordSize)
	return p.Call(Func(method), results, append(value[1:], args...)...)
}

// New makes a zero value in the program.
func (p *Process) New(t *Type) Value {
	return p.At(t, p.Call(p.mallocgc, 1, t.size, t.address, 1)[0])
}

// NewString copies text into the program, and gives its two words.
func (p *Process) NewString(text string) []uint64 {
	address := p.Call(p.mallocgc, 1, uint64(len(text)), 0, 1)[0]
	p.write(address, []byte(text))
	return []uint64{address, uint64(len(text))}
}

// Hold gives the value that a call's words make up.
func (p *Process) Hold(t *Type, words ...uint64) Value {
	v := p.New(t)
	p.writeWords(v.address, words...)
	return v
}

// Text reads the string or byte slice with the given first two words.
func (p *Process) Text(address, length uint64) string { return string(p.read(address, length)) }
