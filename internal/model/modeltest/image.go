package modeltest

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	_ "image/gif"  // accepted by every service
	_ "image/jpeg" // likewise
	_ "image/png"  // likewise
	"strings"

	_ "golang.org/x/image/webp" // likewise

	"github.com/dogged/dogged/internal/model"
)

// decodeImage reads a base64 image, within the limits of the strictest service.
func decodeImage(mediaType, encoded string) (model.Image, error) {
	const maxBytes, maxSide = 10 << 20, 8000
	if len(encoded) > maxBytes {
		return model.Image{}, errors.New("image exceeds 10 MB maximum")
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return model.Image{}, fmt.Errorf("image is not valid base64: %w", err)
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return model.Image{}, fmt.Errorf("could not process image: %w", err)
	case mediaType != "image/"+format:
		return model.Image{}, fmt.Errorf("image does not match the provided media type %s", mediaType)
	case max(config.Width, config.Height) > maxSide:
		return model.Image{}, fmt.Errorf("image dimensions exceed max allowed size: %d pixels", maxSide)
	}
	return model.Image{MediaType: mediaType, Width: config.Width, Height: config.Height, Data: data}, nil
}

func decodeImageURL(url string) (model.Image, error) {
	mediaType, encoded, ok := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,")
	if !ok {
		return model.Image{}, errors.New("image_url should be a base64 data URL")
	}
	return decodeImage(mediaType, encoded)
}

func imageTokens(i model.Image) int {
	const patch = 28
	return divideUp(i.Width, patch) * divideUp(i.Height, patch)
}
