package image

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// modules are those that a machine needs, each after the ones that it depends on.
var modules = []string{
	"virtio_ring", "virtio", "virtio_mmio", "virtio_blk", "virtio_console",
	"vsock", "vmw_vsock_virtio_transport_common", "vmw_vsock_virtio_transport",
}

//go:embed init.sh
var initScript string

// WriteInitramfs writes what the kernel starts with. It mounts the disk, and runs program
// there with the arguments that follow "--" on the kernel's command line.
func (i Image) WriteInitramfs(w io.Writer, program string) error {
	a := archive{bufio.NewWriter(w)}
	files := [][2]string{{"program", program}, {"busybox", filepath.Join(i.Dir, bootFolder, "busybox")}}
	for n, module := range modules {
		files = append(files, [2]string{fmt.Sprintf("%02d.ko", n), filepath.Join(i.Dir, bootFolder, module+".ko")})
	}
	for _, file := range files {
		if err := a.addFile(file[0], file[1]); err != nil {
			return err
		}
	}
	if err := a.add("init", strings.NewReader(initScript), int64(len(initScript))); err != nil {
		return err
	}
	if err := a.add("TRAILER!!!", nil, 0); err != nil {
		return err
	}
	return a.Flush()
}

// An archive is in cpio's "newc" format, and holds only executable files.
type archive struct{ *bufio.Writer }

func (a archive) addFile(name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return a.add(name, file, info.Size())
}

func (a archive) add(name string, content io.Reader, size int64) error {
	const mode, links = 0o100755, 1
	header := []byte("070701")
	for _, field := range []int64{0, mode, 0, 0, links, 0, size, 0, 0, 0, 0, int64(len(name)) + 1, 0} {
		header = fmt.Appendf(header, "%08X", field)
	}
	header = append(header, name+"\x00"...)
	fmt.Fprint(a, string(header), padding(int64(len(header))))
	_, err := io.CopyN(a, content, size)
	fmt.Fprint(a, padding(size))
	return err
}

func padding(size int64) string { return strings.Repeat("\x00", int(-size&3)) }
