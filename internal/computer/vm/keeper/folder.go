package keeper

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
)

// The keeper's files in a machine's folder, besides the monitor's.
const (
	lockFile      = "lock"
	holdsSocket   = "holds.socket"
	streamsSocket = "streams.socket"
	mirrorsFile   = "mirrors"
	// snapshotFile is there only while the disk is as the snapshot left it.
	snapshotFile = "snapshot.json"
)

// ErrAwake says that a machine has a keeper.
var ErrAwake = errors.New("the machine is awake; stop the sessions that use it")

// lock returns a file that stays locked until it is closed everywhere.
func lock(dir string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(dir, lockFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, ErrAwake
		}
		return nil, &os.PathError{Op: "lock", Path: file.Name(), Err: err}
	}
	return file, nil
}

// State is how a machine is.
type State string

// The states.
const (
	Awake  State = "awake"
	Asleep State = "asleep"
	Off    State = "off" // it will boot
)

// StateOf looks at a machine's folder.
func StateOf(dir string) State {
	locked, err := lock(dir)
	if errors.Is(err, ErrAwake) {
		return Awake
	}
	if err == nil {
		locked.Close()
	}
	if _, err := os.Stat(filepath.Join(dir, snapshotFile)); err == nil {
		return Asleep
	}
	return Off
}

// Remove deletes a machine that is not awake.
func Remove(dir string) error {
	locked, err := lock(dir)
	if err != nil {
		return err
	}
	defer locked.Close()
	// Whoever wakes it meanwhile finds a whole folder or none.
	doomed := dir + ".removed"
	return errors.Join(os.RemoveAll(doomed), os.Rename(dir, doomed), os.RemoveAll(doomed))
}
