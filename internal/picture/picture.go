// Package picture turns an image file into one that every model service accepts.
package picture

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // registers the format
	"image/jpeg"
	"image/png"
	"net/http"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp" // registers the format

	"github.com/dogged/dogged/internal/model"
)

const (
	longestSide = 1568
	largestData = 3_500_000 // under 5 MB in base64
	// mostPixels admits a phone's photo, and refuses a small file that unpacks to gigabytes.
	mostPixels = 52_000_000
)

// Is reports whether a file that starts with head, of which 16 bytes are enough,
// is a PNG, JPEG, GIF or WebP image.
func Is(head []byte) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, http.DetectContentType(head))
}

// Load returns an upright PNG or JPEG of at most 1568 pixels a side and 3.5 MB. It
// decodes the whole image, since a damaged one would spoil every later request.
// Of an animated GIF it takes the first frame.
func Load(data []byte) (model.Image, error) {
	if !Is(data) {
		return model.Image{}, errors.New("this is not a PNG, JPEG, GIF or WebP image; convert it to one of those")
	}
	data = withoutDamagedExtras(data)
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return model.Image{}, damaged(err)
	}
	if int64(config.Width)*int64(config.Height) > mostPixels {
		return model.Image{}, fmt.Errorf("the image has %dx%d pixels, which is too many; crop it or scale it down", config.Width, config.Height)
	}
	img, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return model.Image{}, damaged(err)
	}
	if img.Bounds().Empty() {
		return model.Image{}, damaged(errors.New("it has no pixels"))
	}

	photo, turn := format == "jpeg", upright
	if photo {
		turn = orientationOf(data)
	}
	fits := max(config.Width, config.Height) <= longestSide && len(data) <= largestData
	if fits && turn == upright && (photo || format == "png") {
		return describe(img, "image/"+format, data), nil
	}
	return encode(turn.apply(shrink(img)), photo)
}

func damaged(err error) error {
	return fmt.Errorf("the image cannot be decoded (%w); export it again as PNG or JPEG", err)
}

func describe(img image.Image, mediaType string, data []byte) model.Image {
	return model.Image{MediaType: mediaType, Width: img.Bounds().Dx(), Height: img.Bounds().Dy(), Data: data}
}

func shrink(img image.Image) image.Image {
	size := img.Bounds().Size()
	side := max(size.X, size.Y)
	if side <= longestSide {
		return img
	}
	small := image.NewRGBA(image.Rect(0, 0, max(1, size.X*longestSide/side), max(1, size.Y*longestSide/side)))
	// Transform, because Scale would take 32 bytes a pixel of working memory.
	x, y := float64(small.Rect.Dx())/float64(size.X), float64(small.Rect.Dy())/float64(size.Y)
	origin := img.Bounds().Min
	scale := f64.Aff3{x, 0, -x * float64(origin.X), 0, y, -y * float64(origin.Y)}
	draw.BiLinear.Transform(small, scale, img, img.Bounds(), draw.Src, nil)
	return small
}

// encode prefers PNG, which keeps text sharp, unless the image is a photo or too large.
func encode(img image.Image, photo bool) (model.Image, error) {
	var data bytes.Buffer
	if !photo {
		if err := png.Encode(&data, img); err == nil && data.Len() <= largestData {
			return describe(img, "image/png", data.Bytes()), nil
		}
	}
	// JPEG has no transparency, and would show it as black.
	opaque := image.NewRGBA(img.Bounds())
	draw.Draw(opaque, opaque.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Bounds(), img, img.Bounds().Min, draw.Over)

	// At this quality even pure noise takes under a byte a pixel, and so fits.
	data.Reset()
	if err := jpeg.Encode(&data, opaque, &jpeg.Options{Quality: 85}); err != nil {
		return model.Image{}, err
	}
	return describe(opaque, "image/jpeg", data.Bytes()), nil
}
