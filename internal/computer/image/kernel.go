package image

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/pierrec/lz4/v4"
)

// unpackKernel replaces a bzImage with the ELF file inside it. Firecracker needs
// that, and it spares an emulated processor the unpacking at each boot.
func unpackKernel(from, to string) error {
	packed, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	kernel, err := unpack(packed)
	if err != nil {
		return fmt.Errorf("the mirror's kernel cannot be unpacked; try another mirror: %w", err)
	}
	return errors.Join(os.WriteFile(to, kernel, 0o644), os.Remove(from))
}

// unpack follows the x86 boot protocol. Debian's cloud kernel is packed with LZ4.
func unpack(packed []byte) ([]byte, error) {
	const setupSectors, magic, payloadOffset, payloadLength, headerEnd = 0x1f1, 0x202, 0x248, 0x24c, 0x250
	if len(packed) < headerEnd || !bytes.HasPrefix(packed[magic:], []byte("HdrS")) {
		return nil, errors.New("it is not a bzImage")
	}
	start := (int(packed[setupSectors])+1)*512 + int(binary.LittleEndian.Uint32(packed[payloadOffset:]))
	end := start + int(binary.LittleEndian.Uint32(packed[payloadLength:])) - 4 // the unpacked size follows
	if end < start || end > len(packed) {
		return nil, errors.New("it is cut short")
	}
	return io.ReadAll(lz4.NewReader(bytes.NewReader(packed[start:end])))
}
