package egress

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// carried lists every name that Settings.Files can hold.
var carried = []string{".npmrc", ".yarnrc", ".yarnrc.yml", ".netrc", ".config/uv/uv.toml", ".cargo/config.toml"}

// heading is a comment in all their formats. It tells them from files that commands wrote.
const heading = "# Written by Dogged from your own settings.\n"

// WriteFiles puts Files into a computer's private home folder, which it creates, and
// removes those that the user's settings no longer call for. No link that a command
// left there leads it outside.
func (s Settings) WriteFiles(home string) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range carried {
		if content, ok := s.Files[name]; ok {
			err = replace(root, name, append([]byte(heading), content...))
		} else if isOurs(root, name) {
			_ = root.Remove(name) // another session may have been quicker
		}
		if err != nil {
			return fmt.Errorf("cannot carry in %s; remove what is in its way in %s: %w", name, home, err)
		}
	}
	return nil
}

// replace renames, since the old file may be a pipe, or in use by another session.
func replace(root *os.Root, name string, content []byte) error {
	draft := name + "." + rand.Text()
	defer root.Remove(draft) //nolint:errcheck // it is gone if all went well
	return errors.Join(root.MkdirAll(filepath.Dir(name), 0o700), root.WriteFile(draft, content, 0o600), root.Rename(draft, name))
}

func isOurs(root *os.Root, name string) bool {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(heading))
	_, err = io.ReadFull(io.NewSectionReader(file, 0, int64(len(start))), start) // fails on a pipe
	return err == nil && string(start) == heading
}
