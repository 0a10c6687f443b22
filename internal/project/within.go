package project

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// ReadWithin reads a file of up to limit bytes that a stranger may have put in dir: it
// follows no link out of dir, and waits for no pipe.
func ReadWithin(dir, name string, limit int) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("this is not a regular file")
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("the file is over %d kB; move its long parts to other files", limit>>10)
	}
	return data, err
}
