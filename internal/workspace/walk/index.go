package walk

import (
	"encoding/binary"
	"encoding/hex"
	"strings"
)

// parseIndex returns the paths in a git index of version 2, 3 or 4 and, if it is
// split, the name of its shared part; see gitformat-index(5). Of a damaged index
// it returns the paths before the damage.
func parseIndex(data string, hashSize int) (paths []string, shared string) {
	const headerSize = 12
	if len(data) < headerSize || data[:4] != "DIRC" {
		return nil, ""
	}
	version, count := uint32At(data, 4), uint32At(data, 8)
	data = data[headerSize:]

	previous := ""
	for range count {
		name, size := parseIndexEntry(data, version, hashSize, previous)
		if size == 0 || size > len(data) {
			return paths, ""
		}
		paths, previous, data = append(paths, name), name, data[size:]
	}

	// Each extension is a signature, a size and a body.
	for len(data) >= 8+hashSize {
		if data[:4] == "link" {
			return paths, hex.EncodeToString([]byte(data[8 : 8+hashSize]))
		}
		data = data[min(8+uint64(uint32At(data, 4)), uint64(len(data))):]
	}
	return paths, ""
}

// parseIndexEntry returns the path and the size of the entry that starts data.
// The size is 0 if the entry is damaged.
func parseIndexEntry(data string, version uint32, hashSize int, previous string) (name string, size int) {
	const (
		statSize  = 40
		flagsSize = 2
		extended  = 0x40 // in the first byte of the flags: more flags follow
	)
	at := statSize + hashSize + flagsSize
	if len(data) <= at {
		return "", 0
	}
	if data[at-flagsSize]&extended != 0 {
		at += flagsSize
	}

	// Version 4 spells a path as the previous one, less some bytes, plus a suffix.
	prefix := ""
	if version == 4 {
		drop := -1
		for more := true; more; at++ {
			if at >= len(data) {
				return "", 0
			}
			drop, more = (drop+1)<<7|int(data[at]&0x7f), data[at]&0x80 != 0
			if drop > len(previous) {
				return "", 0
			}
		}
		prefix = previous[:len(previous)-drop]
	}

	suffix, _, ok := strings.Cut(data[min(at, len(data)):], "\x00")
	if !ok {
		return "", 0
	}
	size = at + len(suffix) + 1
	if version < 4 {
		size = (size + 7) &^ 7
	}
	return prefix + suffix, size
}

func uint32At(data string, at int) uint32 {
	return binary.BigEndian.Uint32([]byte(data[at : at+4]))
}
