package users

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lock waits until no other process or goroutine is changing this package's files.
func lock(home string) (unlock func(), err error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, fmt.Errorf("%w: set DOGGED_HOME to a folder that you can write to", err)
	}
	l := flock.New(filepath.Join(home, "users.lock"))
	if err := l.Lock(); err != nil {
		return nil, fmt.Errorf("%w: set DOGGED_HOME to a folder that you can write to", err)
	}
	return func() { _ = l.Unlock() }, nil
}

// writePrivate replaces a file in one step with one of mode 0600. The change is
// on the disk when it returns, so no crash brings back a revoked token.
func writePrivate(path string, data []byte) error {
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	temp, err := os.CreateTemp(dir.Name(), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())

	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.Rename(temp.Name(), path); err != nil {
		return err
	}
	return dir.Sync()
}
