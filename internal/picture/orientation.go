package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// orientation is Exif's number, from 1 to 8, for how a camera was held. Models
// ignore it, so it is applied to the pixels.
type orientation uint16

const upright orientation = 1

func orientationOf(jpeg []byte) orientation {
	const tag, entrySize = 0x0112, 12

	_, tiff, _ := bytes.Cut(jpeg[:min(len(jpeg), 64<<10)], []byte("Exif\x00\x00"))
	if len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(tiff[4:]))
	if start+2 > int64(len(tiff)) {
		return upright
	}
	entries := tiff[start+2:]
	for count := order.Uint16(tiff[start:]); count > 0 && len(entries) >= entrySize; count-- {
		if value := order.Uint16(entries[8:]); order.Uint16(entries) == tag && value >= 1 && value <= 8 {
			return orientation(value)
		}
		entries = entries[entrySize:]
	}
	return upright
}

func (o orientation) apply(img image.Image) image.Image {
	if o == upright {
		return img
	}
	transpose := o >= 5
	mirror := o == 2 || o == 3 || o == 6 || o == 7
	flip := o == 3 || o == 4 || o == 7 || o == 8

	width, height := img.Bounds().Dx(), img.Bounds().Dy()
	if transpose {
		width, height = height, width
	}
	turned := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			from := image.Pt(x, y)
			if mirror {
				from.X = width - 1 - x
			}
			if flip {
				from.Y = height - 1 - y
			}
			if transpose {
				from.X, from.Y = from.Y, from.X
			}
			turned.Set(x, y, img.At(from.X, from.Y))
		}
	}
	return turned
}
