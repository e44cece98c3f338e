// Command prelink replaces each named Go program with a copy that starts sooner, and leaves any other file alone.
//
// conda-forge builds them position-independent, so the loader rewrites up to millions of pointers at each of the tests'
// thousands of starts. The copy has the same code at a fixed address, with the pointers written once.
package main

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
)

var order = binary.LittleEndian

func main() {
	for _, path := range os.Args[1:] {
		if err := replace(path); err != nil {
			fmt.Fprintln(os.Stderr, "prelink:", err)
			os.Exit(1)
		}
	}
}

// replace renames the copy into place, since the file may be a link into conda's own cache.
func replace(path string) error {
	image, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	fixed, ok := prelink(image)
	if !ok {
		return nil
	}
	draft := path + ".new"
	if err := os.WriteFile(draft, fixed, 0o755); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, path)
}

// segments are a program's headers.
type segments []elf.Prog64

// at returns the bytes that are loaded at an address, or nil if the file has not so many there.
func (all segments) at(image []byte, address, size uint64) []byte {
	for _, s := range all {
		if elf.ProgType(s.Type) == elf.PT_LOAD && s.Vaddr <= address && address+size <= s.Vaddr+s.Filesz {
			return image[s.Off+address-s.Vaddr:][:size]
		}
	}
	return nil
}

// prelink writes over the image. It takes only an x86-64 program that needs no library, and nothing of the loader but pointers to itself.
func prelink(image []byte) ([]byte, bool) {
	var header elf.Header64
	_, err := binary.Decode(image, order, &header)
	if err != nil || !bytes.HasPrefix(image, []byte(elf.ELFMAG)) || elf.Type(header.Type) != elf.ET_DYN || elf.Machine(header.Machine) != elf.EM_X86_64 {
		return nil, false
	}
	all := make(segments, header.Phnum)
	if _, err := binary.Decode(image[header.Phoff:], order, all); err != nil || !relocate(image, all) {
		return nil, false
	}

	dynamic := all[slices.IndexFunc(all, isDynamic)]
	var end uint64
	for i, s := range all {
		// A package's build may have moved the loader's table to a segment of its own, past the debugger's.
		onlyDynamic := s.Off <= dynamic.Off && dynamic.Off+dynamic.Filesz == s.Off+s.Filesz && s.Memsz < uint64(os.Getpagesize())
		if isDynamic(s) || onlyDynamic || elf.ProgType(s.Type) == elf.PT_INTERP {
			all[i] = elf.Prog64{}
		}
		end = max(end, all[i].Off+all[i].Filesz)
	}
	header.Type, header.Shoff, header.Shnum, header.Shstrndx = uint16(elf.ET_EXEC), 0, 0, 0
	_, _ = binary.Encode(image, order, header) // each goes back where it was read
	_, _ = binary.Encode(image[header.Phoff:], order, all)
	// What is never loaded goes, since the tools hash a provider at every command.
	return image[:end], true
}

func isDynamic(s elf.Prog64) bool { return elf.ProgType(s.Type) == elf.PT_DYNAMIC }

// relocate does the loader's work for the address that the program was linked at.
func relocate(image []byte, all segments) bool {
	i := slices.IndexFunc(all, isDynamic)
	if i < 0 || all.at(image, 0, 1) != nil { // nothing can be loaded at zero
		return false
	}
	tags := map[elf.DynTag]uint64{}
	for entry := range slices.Chunk(image[all[i].Off:][:all[i].Filesz], binary.Size(elf.Dyn64{})) {
		tags[elf.DynTag(order.Uint64(entry))] = order.Uint64(entry[8:])
	}
	table := all.at(image, tags[elf.DT_RELA], tags[elf.DT_RELASZ]) //nolint:misspell // it is ELF's name
	if table == nil || tags[elf.DT_NEEDED] != 0 || tags[elf.DT_PLTRELSZ] != 0 {
		return false
	}
	for entry := range slices.Chunk(table, binary.Size(elf.Rela64{})) {
		address, kind, value := order.Uint64(entry), order.Uint64(entry[8:]), entry[16:]
		pointer := all.at(image, address, 8)
		if pointer == nil || kind != uint64(elf.R_X86_64_RELATIVE) {
			return false
		}
		copy(pointer, value)
	}
	return true
}
