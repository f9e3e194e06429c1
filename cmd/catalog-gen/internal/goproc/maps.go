package goproc

import "slices"

// Entry is a key of a map and its value.
type Entry struct{ Key, Value Value }

// Entries gives the entries of a map, in no fixed order.
func (v Value) Entries() []Entry {
	p := v.p
	header := p.word(v.address)
	if header == 0 {
		return nil
	}
	key, elem, bucket := p.TypeAt(v.Type.detail(0)), v.Type.Elem(), p.TypeAt(v.Type.detail(2))
	read := p.bucketEntries
	if p.since("go1.24") {
		read = p.swissEntries
	}
	entries := read(header, bucket)
	// The count guards against a layout that a later Go has changed.
	if count := p.word(header); count != uint64(len(entries)) {
		p.Failf("found %d of the %d entries of a %s", len(entries), count, v.Type.Name)
	}
	for i, e := range entries {
		entries[i] = Entry{Key: inline(e.Key, key), Value: inline(e.Value, elem)}
	}
	return entries
}

// inline follows the pointer that a map stores in place of a large key or value.
func inline(slot Value, t *Type) Value {
	if slot.Type != t {
		return slot.Elem()
	}
	return slot
}

// bucketEntries reads a runtime.hmap. While it grows, some entries are still in its old buckets.
func (p *Process) bucketEntries(header uint64, bucket *Type) []Entry {
	const sameSizeGrow = 8
	flags, count := p.number(header+8, 1), uint64(1)<<p.number(header+9, 1)
	var buckets []Value
	if current := p.word(header + 16); current != 0 {
		buckets = p.Slice(bucket, current, count)
	}
	if old := p.word(header + 24); old != 0 {
		if flags&sameSizeGrow == 0 {
			count /= 2
		}
		buckets = append(buckets, p.Slice(bucket, old, count)...)
	}
	var entries []Entry
	for i := 0; i < len(buckets) && p.err == nil; i++ {
		b := buckets[i]
		keys, values := b.field(1).Items(), b.field(2).Items()
		for slot, hash := range p.read(b.address, uint64(len(keys))) {
			if hash >= p.leastHash() {
				entries = append(entries, Entry{Key: keys[slot], Value: values[slot]})
			}
		}
		if overflow := p.word(b.address + bucket.size - wordSize); overflow != 0 {
			buckets = append(buckets, p.At(bucket, overflow))
		}
	}
	return entries
}

// leastHash is the least first byte of a hash. Those below it mark slots as empty or moved.
func (p *Process) leastHash() byte {
	if p.since("go1.12") {
		return 5
	}
	return 4
}

// swissEntries reads a maps.Map: one group, or a directory of tables of groups.
func (p *Process) swissEntries(header uint64, group *Type) []Entry {
	const empty = 0x80
	var groups []Value
	directory, length := p.word(header+16), p.word(header+24)
	if length == 0 && directory != 0 {
		groups = p.Slice(group, directory, 1)
	}
	for _, table := range slices.Compact(p.words(directory, length)) {
		groups = append(groups, p.Slice(group, p.word(table+16), p.word(table+24)+1)...)
	}
	var entries []Entry
	for _, g := range groups {
		slots := g.field(1).Items()
		for slot, control := range p.read(g.address, uint64(len(slots))) {
			if control&empty == 0 {
				entries = append(entries, Entry{Key: slots[slot].field(0), Value: slots[slot].field(1)})
			}
		}
	}
	return entries
}
