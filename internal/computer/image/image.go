// Package image builds the Debian system that containers and virtual machines start
// from. An image holds nothing of Dogged, so an upgrade needs no new one.
package image

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// The files of an image's folder.
const (
	manifestFile = "image.json"
	tarFile      = "root.tar"
	diskFile     = "root.ext4"
	kernelFile   = "vmlinux"
	bootFolder   = "boot" // busybox and the kernel's modules
)

// Image is a built image.
type Image struct {
	Dir string `json:"-"`
	// ID differs from build to build. It is lower-case hexadecimal, so it can be a tag.
	ID    string    `json:"id"`
	Built time.Time `json:"built"`
	// Bootable is whether there is a disk and a kernel, which only x86-64 images have.
	Bootable bool `json:"bootable"`
}

// Folder is where the image of a Dogged home is kept by default.
func Folder(home string) string { return filepath.Join(home, "image") }

// Open reads the image in a folder.
func Open(dir string) (Image, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Image{}, err
	}
	data, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if errors.Is(err, fs.ErrNotExist) {
		return Image{}, fmt.Errorf("there is no image in %s; make one with `dogged computer build`", dir)
	}
	if err != nil {
		return Image{}, err
	}
	image := Image{Dir: dir}
	if json.Unmarshal(data, &image) != nil || image.ID == "" {
		return Image{}, fmt.Errorf("the image in %s is damaged; make it again with `dogged computer build`", dir)
	}
	return image, nil
}

// Tar is the root file system, for `podman import` or `docker import`.
func (i Image) Tar() string { return filepath.Join(i.Dir, tarFile) }

// Disk is the root file system as a sparse ext4 disk. A machine works on a copy.
func (i Image) Disk() string { return filepath.Join(i.Dir, diskFile) }

// Kernel is an uncompressed Linux, which both QEMU and Firecracker can load.
func (i Image) Kernel() string { return filepath.Join(i.Dir, kernelFile) }
