package textfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

type encoding int

const (
	plainUTF8 encoding = iota
	// damagedUTF8 has a few stray bytes, which become private-use characters.
	damagedUTF8
	littleUTF16
	bigUTF16
	// legacy is read as Windows-1252. Any other 8-bit encoding looks wrong that way,
	// but its bytes come back unchanged.
	legacy
)

// A stray byte b is decoded as strayBase+b.
const strayBase = 0x10FF00

func isStray(r rune) bool { return r >= strayBase+utf8.RuneSelf }

// detect needs only the start of a file, but judges by all that it is given.
func detect(data []byte) (enc encoding, bom string, err error) {
	for bom, enc := range map[string]encoding{"\xff\xfe": littleUTF16, "\xfe\xff": bigUTF16} {
		if bytes.HasPrefix(data, []byte(bom)) {
			return enc, bom, nil
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		enc, err = detectUTF16(data)
		return enc, "", err
	}
	if bytes.HasPrefix(data, []byte("\uFEFF")) {
		bom = "\uFEFF"
	}
	enc = detect8Bit(data)
	if enc != plainUTF8 && controls(string(data)) > len(data)/20 {
		return 0, "", ErrBinary
	}
	return enc, bom, nil
}

// detectUTF16 looks for the zero half of spaces, line endings and Latin letters.
func detectUTF16(data []byte) (encoding, error) {
	var zeros [2]int
	for i, b := range data {
		if b == 0 {
			zeros[i%2]++
		}
	}
	enc := littleUTF16
	if zeros[0] > zeros[1] {
		enc = bigUTF16
	}
	many, few := max(zeros[0], zeros[1]), min(zeros[0], zeros[1])
	text, _ := enc.decode(data)
	if many < max(2, len(data)/20) || few > many/4 || controls(text) > 0 {
		return 0, ErrBinary
	}
	return enc, nil
}

// controls counts the characters that text does not use.
func controls(text string) (n int) {
	for _, r := range text {
		if r < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1a\x1b", r) {
			n++
		}
	}
	return n
}

func detect8Bit(data []byte) encoding {
	if utf8.Valid(data) {
		return plainUTF8
	}
	var wide, stray int
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		switch {
		case isStray(r):
			return legacy // it could not be told from a stray byte
		case size > 1:
			wide++
		case r == utf8.RuneError:
			stray++
		}
		data = data[size:]
	}
	if wide >= stray {
		return damagedUTF8
	}
	return legacy
}

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// order is nil unless the encoding is UTF-16.
func (e encoding) order() byteOrder {
	switch e {
	case littleUTF16:
		return binary.LittleEndian
	case bigUTF16:
		return binary.BigEndian
	default:
		return nil
	}
}

// decode reports whether encode would give the data back.
func (e encoding) decode(data []byte) (text string, lossless bool) {
	if e == plainUTF8 {
		return string(data), true
	}
	if order := e.order(); order != nil {
		units := make([]uint16, len(data)/2)
		for i := range units {
			units[i] = order.Uint16(data[2*i:])
		}
		text = string(utf16.Decode(units))
		again, _ := e.encode(nil, text)
		return text, bytes.Equal(again, data)
	}
	var out strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if e == legacy {
			r, size = charmap.Windows1252.DecodeByte(data[0]), 1
		}
		if r == utf8.RuneError && size == 1 {
			r = strayBase + rune(data[0])
		}
		out.WriteRune(r)
		data = data[size:]
	}
	return out.String(), true
}

func (e encoding) encode(data []byte, text string) ([]byte, error) {
	if e == plainUTF8 {
		return append(data, text...), nil
	}
	if order := e.order(); order != nil {
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return data, nil
	}
	for _, r := range text {
		switch b, ok := charmap.Windows1252.EncodeRune(r); {
		case isStray(r):
			data = append(data, byte(r-strayBase))
		case e == damagedUTF8:
			data = utf8.AppendRune(data, r)
		case ok:
			data = append(data, b)
		default:
			return nil, fmt.Errorf("the file has a legacy 8-bit encoding that cannot hold %q; avoid that character, or convert the file with iconv", r)
		}
	}
	return data, nil
}
