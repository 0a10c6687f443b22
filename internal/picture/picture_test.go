package picture

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func encoded(t *testing.T, format string, img image.Image) []byte {
	t.Helper()
	var data bytes.Buffer
	var err error
	switch format {
	case "png":
		err = png.Encode(&data, img)
	case "jpeg":
		err = jpeg.Encode(&data, img, nil)
	case "gif":
		err = gif.Encode(&data, img, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func black(width, height int) *image.Gray { return image.NewGray(image.Rect(0, 0, width, height)) }

func TestLoad(t *testing.T) {
	webp, _ := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	noise := image.NewNRGBA(image.Rect(0, 0, 1000, 1000))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)

	for name, test := range map[string]struct {
		data          []byte
		format        string
		width, height int
	}{
		"small PNG":                  {encoded(t, "png", black(30, 20)), "png", 30, 20},
		"PNG with a damaged profile": {slices.Insert(encoded(t, "png", black(30, 20)), 33, []byte("\x00\x00\x00\x01iCCPxxxxx")...), "png", 30, 20},
		"wide JPEG":                  {encoded(t, "jpeg", black(3136, 100)), "jpeg", 1568, 50},
		"thin PNG":                   {encoded(t, "png", black(1, 4000)), "png", 1, 1568},
		"heavy PNG":                  {encoded(t, "png", noise), "jpeg", 1000, 1000},
		"GIF":                        {encoded(t, "gif", black(30, 20)), "png", 30, 20},
		"WebP":                       {webp, "png", 1, 1},
	} {
		got, err := Load(test.data)
		if err != nil || !Is(test.data[:16]) {
			t.Errorf("%s was not recognised: %v", name, err)
			continue
		}
		config, format, _ := image.DecodeConfig(bytes.NewReader(got.Data))
		if format != test.format || config.Width != test.width || config.Height != test.height || len(got.Data) > largestData {
			t.Errorf("%s became a %s of %dx%d in %d bytes", name, format, config.Width, config.Height, len(got.Data))
		}
		if got.MediaType != "image/"+format || got.Width != config.Width || got.Height != config.Height {
			t.Errorf("%s is described as %s of %dx%d", name, got.MediaType, got.Width, got.Height)
		}
	}
}

func TestLoadRefuses(t *testing.T) {
	whole := encoded(t, "png", black(300, 300))
	for want, data := range map[string][]byte{
		"not a PNG":         []byte("<svg/>"),
		"cannot be decoded": whole[:len(whole)-20],
		"65535x65535":       []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
	} {
		if _, err := Load(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Load = %v, want an error with %q", err, want)
		}
	}
}

func TestPhotoIsTurnedUpright(t *testing.T) {
	stored := black(32, 16)
	draw.Draw(stored, image.Rect(0, 0, 8, 8), image.White, image.Point{}, draw.Src)
	plain := encoded(t, "jpeg", stored)

	// Where the stored top left corner belongs.
	for value, corner := range map[byte]image.Point{2: {31, 0}, 3: {31, 15}, 4: {0, 15}, 5: {0, 0}, 6: {15, 0}, 7: {15, 31}, 8: {0, 31}} {
		exif := []byte("\xff\xe1\x00\x1eExif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00")
		got, err := Load(slices.Concat(plain[:2], exif, []byte{value, 0, 0}, plain[2:]))
		if err != nil {
			t.Fatal(err)
		}
		img, _ := jpeg.Decode(bytes.NewReader(got.Data))
		if red, _, _, _ := img.At(corner.X, corner.Y).RGBA(); red < 0x8000 {
			t.Errorf("orientation %d: the corner is not at %v", value, corner)
		}
	}
}
