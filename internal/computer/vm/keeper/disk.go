package keeper

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/computer/image"
	"github.com/dogged/dogged/internal/computer/vm/monitor"
)

// prepareBoot drops the old memory, and makes the initramfs and, the first time, the disk.
func prepareBoot(system image.Image, resident string) error {
	if err := errors.Join(os.RemoveAll(monitor.MemoryFile), os.RemoveAll(monitor.DevicesFile)); err != nil {
		return err
	}
	if _, err := os.Stat(monitor.DiskFile); errors.Is(err, fs.ErrNotExist) {
		const draft = monitor.DiskFile + ".new"
		if err := write(draft, func(disk *os.File) error { return errors.Join(copySparse(disk, system.Disk()), disk.Sync()) }); err != nil {
			return err
		}
		if err := os.Rename(draft, monitor.DiskFile); err != nil {
			return err
		}
	}
	return write(monitor.InitramfsFile, func(file *os.File) error { return system.WriteInitramfs(file, resident) })
}

func write(name string, fill func(*os.File) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file), file.Close()); err != nil {
		os.Remove(name)
	}
	return err
}

// copySparse leaves holes as holes. Where the file system can, the copy shares the data too.
func copySparse(to *os.File, name string) error {
	from, err := os.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	size, err := from.Seek(0, io.SeekEnd)
	for start, end := int64(0), int64(0); err == nil; {
		if start, err = from.Seek(end, unix.SEEK_DATA); errors.Is(err, unix.ENXIO) {
			return to.Truncate(size)
		}
		if err == nil {
			end, err = from.Seek(start, unix.SEEK_HOLE)
		}
		if err == nil {
			err = copyRange(to, from, start, end)
		}
	}
	return err
}

func copyRange(to, from *os.File, start, end int64) error {
	for _, file := range []*os.File{to, from} {
		if _, err := file.Seek(start, io.SeekStart); err != nil {
			return err
		}
	}
	_, err := io.CopyN(to, from, end-start)
	return err
}
