package worker

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/atomicfile"
	"github.com/dogged/dogged/internal/computer"
)

// maxLoginBytes is far more than any real login.
const maxLoginBytes = 1 << 20

// login is a program's login on the host, and its copy in a computer. Refreshing a token
// can void the old one, so whichever has changed since they were the same replaces the other.
type login struct {
	files           computer.Files
	outside, inside string
}

// mark holds a digest of the two as they last were the same. It outlives a crash, as the copy does.
func (l login) mark() string { return l.inside + ".carried" }

func digest(data []byte) []byte { return fmt.Appendf(nil, "%x", sha256.Sum256(data)) }

func (l login) sync() error {
	outside, err := os.ReadFile(l.outside)
	if errors.Is(err, fs.ErrNotExist) { // the person has logged out
		return l.remove()
	} else if err != nil {
		return err
	}
	inside, same := l.read(l.inside), l.read(l.mark())
	switch {
	case inside == nil || !bytes.Equal(same, digest(outside)):
		err = l.write(l.inside, outside)
	case bytes.Equal(inside, outside) || !refreshes(outside, inside): // it may be half written
		return nil
	default:
		outside, err = inside, replace(l.outside, inside)
	}
	if err != nil {
		return err
	}
	return l.write(l.mark(), digest(outside))
}

// withdraw leaves no copy, unless that has a token which could not be saved.
func (l login) withdraw() error {
	if err := l.sync(); err != nil {
		return err
	}
	return l.remove()
}

func (l login) remove() error {
	for _, name := range []string{l.inside, l.mark()} {
		if err := l.files.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// read returns nil for a file that cannot be read.
func (l login) read(name string) []byte {
	file, err := l.files.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxLoginBytes))
	return data
}

func (l login) write(name string, data []byte) error {
	return l.files.WriteFile(name, bytes.NewReader(data), 0o600)
}

func replace(name string, data []byte) error {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	return atomicfile.Write(target, data)
}

// refreshes reports whether a login can be an old one with new tokens. A command could have
// written it, so it may add no entry, and change no text but tokens and times.
func refreshes(old, changed []byte) bool {
	var before, after object
	return json.Unmarshal(old, &before) == nil && json.Unmarshal(changed, &after) == nil && before != nil && sameButTokens(before, after)
}

func sameButTokens(before, after object) bool {
	for key, value := range after {
		old, existed := before[key]
		inner, nests := value.(object)
		innerOld, nested := old.(object)
		switch {
		case nests || nested:
			if !nests || !nested || !sameButTokens(innerOld, inner) {
				return false
			}
		case find(`token|access|refresh|expir|scope|subscription|tier`, key) != nil:
		case !existed && value != nil, encode(old) != encode(value):
			return false
		}
	}
	for key, old := range before {
		if _, nested := old.(object); (nested || find(`token|access|refresh`, key) != nil) && (after[key] == nil || after[key] == "") && old != nil && old != "" {
			return false
		}
	}
	return true
}

// carry copies a program's settings to a home in the computer, and returns its logins there.
func (m Machine) carry(p *program, files computer.Files, home string) (logins []login, err error) {
	// Some programs refuse a home that does not exist.
	if err := files.WriteFile(path.Join(home, ".keep"), strings.NewReader(""), 0o600); err != nil {
		return nil, err
	}
	for _, name := range p.settings {
		data, err := os.ReadFile(m.path(p, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err == nil {
			err = files.WriteFile(path.Join(home, name), bytes.NewReader(data), 0o600)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, name := range p.logins {
		l := login{files: files, outside: m.path(p, name), inside: path.Join(home, name)}
		if err := l.sync(); err != nil {
			return nil, err
		}
		logins = append(logins, l)
	}
	return logins, nil
}

// credentials lists a program's keys and tokens, to be masked.
func (m Machine) credentials(p *program) (values []string) {
	const shortest = 16
	var collect func(object)
	collect = func(o object) {
		for _, key := range slices.Sorted(maps.Keys(o)) {
			if text, ok := o[key].(string); ok && len(text) >= shortest && find(`token|key|access|^refresh$`, key) != nil {
				values = append(values, text)
			} else if inner, ok := o[key].(object); ok {
				collect(inner)
			}
		}
	}
	for _, name := range slices.Concat(p.variables, p.keys) {
		collect(object{name: m.getenv(name)})
	}
	for _, name := range p.logins {
		var saved object
		data, _ := os.ReadFile(m.path(p, name)) // there may be none
		decode(data, &saved)
		collect(saved)
	}
	return values
}
