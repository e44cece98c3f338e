package page

import (
	"hash/crc32"
	"slices"
	"strings"

	"driftbot/internal/issue/record"
)

// This file tells driftbot's lines from people's, by a short hash of each line that it wrote.

const hashSize = 3

// lineHash is the same for a box whatever its tick, and for a marker whatever its state.
func lineHash(line string) [hashSize]byte {
	if b, isBox := parseAnchor(line); isBox {
		return b.hash()
	}
	if record.IsMarker(line) {
		line = "marker"
	}
	return hashOf(line)
}

func (b box) hash() [hashSize]byte { return hashOf(b.key + b.text + b.after) }

func hashOf(line string) [hashSize]byte {
	sum := crc32.ChecksumIEEE([]byte(strings.TrimSpace(line)))
	return [hashSize]byte{byte(sum >> 24), byte(sum >> 16), byte(sum >> 8)}
}

func packHashes(lines []string) []byte {
	var packed []byte
	for _, line := range lines {
		if hash := lineHash(line); strings.TrimSpace(line) != "" {
			packed = append(packed, hash[:]...)
		}
	}
	return packed
}

// matchLines pairs the hashes of what was written with the lines that are there. A
// person's line can equal one of driftbot's, as a code fence does, so lines that
// occur once are paired first, and vouch for their neighbours.
func matchLines(packed []byte, lines []string) (own []bool, unpaired [][hashSize]byte) {
	var written, present [][hashSize]byte
	var positions []int
	inWritten, inPresent := map[[hashSize]byte][]int{}, map[[hashSize]byte][]int{}
	for chunk := range slices.Chunk(packed[:len(packed)/hashSize*hashSize], hashSize) {
		hash := [hashSize]byte(chunk)
		inWritten[hash] = append(inWritten[hash], len(written))
		written = append(written, hash)
	}
	for at, line := range lines {
		if hash := lineHash(line); strings.TrimSpace(line) != "" {
			inPresent[hash] = append(inPresent[hash], len(present))
			present = append(present, hash)
			positions = append(positions, at)
		}
	}

	own = make([]bool, len(lines))
	partner := slices.Repeat([]int{-1}, len(written))
	pair := func(w, p int) {
		inRange := w >= 0 && w < len(written) && p >= 0 && p < len(present)
		if inRange && partner[w] < 0 && !own[positions[p]] && written[w] == present[p] {
			partner[w] = p
			own[positions[p]] = true
		}
	}
	for w, hash := range written {
		if len(inWritten[hash]) == 1 && len(inPresent[hash]) == 1 {
			pair(w, inPresent[hash][0])
		}
	}
	// Within quotes first, so that the line which opens an alert goes with its own alert, and not with a person's above it.
	inOneQuote := func(a, b int) bool {
		return max(a, b)-min(a, b) == 1 && strings.HasPrefix(lines[a], ">") && strings.HasPrefix(lines[b], ">")
	}
	for _, anywhere := range []bool{false, true} {
		vouch := func(w, step int) {
			p := partner[w]
			if p >= 0 && p+step >= 0 && p+step < len(present) && (anywhere || inOneQuote(positions[p], positions[p+step])) {
				pair(w+step, p+step)
			}
		}
		for w := range partner {
			vouch(w, 1)
		}
		for w := range slices.Backward(partner) {
			vouch(w, -1)
		}
	}
	for w, hash := range written {
		for _, p := range inPresent[hash] {
			pair(w, p)
			if partner[w] >= 0 {
				break
			}
		}
		if partner[w] < 0 {
			unpaired = append(unpaired, hash)
		}
	}
	return own, unpaired
}
