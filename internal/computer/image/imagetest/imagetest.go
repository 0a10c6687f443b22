// Package imagetest finds the image that tests run containers and machines on.
package imagetest

import (
	"os"
	"testing"

	"github.com/dogged/dogged/internal/computer/image"
)

// Image returns the image in the folder that DOGGED_TEST_IMAGE names, or skips the test.
func Image(tb testing.TB) image.Image {
	tb.Helper()
	dir := os.Getenv("DOGGED_TEST_IMAGE")
	if dir == "" {
		tb.Skip("there is no image; run `dogged computer build --minimal --image DIR` and set DOGGED_TEST_IMAGE=DIR")
	}
	built, err := image.Open(dir)
	if err != nil {
		tb.Fatal(err)
	}
	return built
}
