package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// withoutDamagedExtras drops a PNG's optional chunks whose checksums are wrong, as browsers
// do. Go's decoder would refuse the whole image for, say, a damaged colour profile.
func withoutDamagedExtras(data []byte) []byte {
	const signature, frame = "\x89PNG\r\n\x1a\n", 12 // a chunk's length, type and checksum
	rest, isPNG := bytes.CutPrefix(data, []byte(signature))
	if !isPNG {
		return data
	}
	kept := [][]byte{[]byte(signature)}
	for len(rest) >= frame && int64(binary.BigEndian.Uint32(rest)) <= int64(len(rest)-frame) {
		end := frame + int(binary.BigEndian.Uint32(rest))
		if optional := rest[4] >= 'a'; !optional || crc32.ChecksumIEEE(rest[4:end-4]) == binary.BigEndian.Uint32(rest[end-4:]) {
			kept = append(kept, rest[:end])
		}
		rest = rest[end:]
	}
	return slices.Concat(append(kept, rest)...)
}
