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
	"reflect"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/atomicfile"
	"github.com/dogged/dogged/internal/computer"
)

// maxLoginBytes is far more than any real login.
const maxLoginBytes = 1 << 20

// login is a program's login on the host, and its copy in a computer. Refreshing a token
// can void the old one, so whichever has changed since they last agreed replaces the other.
type login struct {
	files           computer.Files
	outside, inside string
}

// mark holds a digest of the host's as the two last agreed. It outlives a crash, as the copy does.
func (l login) mark() string { return l.inside + ".carried" }

func digest(data []byte) []byte { return fmt.Appendf(nil, "%x", sha256.Sum256(data)) }

func (l login) sync() error {
	outside, err := os.ReadFile(l.outside)
	if errors.Is(err, fs.ErrNotExist) { // the person has logged out
		return l.remove()
	} else if err != nil {
		return err
	}
	if inside := l.read(l.inside); inside == nil || !bytes.Equal(l.read(l.mark()), digest(outside)) {
		err = l.write(l.inside, outside)
	} else if outside = refreshed(outside, inside); outside != nil {
		err = replace(l.outside, outside)
	}
	if err != nil || outside == nil {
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

// refreshed returns a login with the new tokens of its copy, or nil if there are none.
// A command could have written the copy, so nothing else is taken from it.
func refreshed(login, copied []byte) []byte {
	var ours, theirs object
	if json.Unmarshal(login, &ours) != nil || json.Unmarshal(copied, &theirs) != nil || ours == nil || !takeTokens(ours, theirs) {
		return nil
	}
	data, _ := json.MarshalIndent(ours, "", "  ") // it has just been decoded
	return data
}

// takeTokens reports whether it took any. It takes none that are plainly another account's.
func takeTokens(ours, theirs object) (took bool) {
	for key, old := range ours {
		if old != nil && find(`^account_?id$`, key) != nil && encode(old) != encode(theirs[key]) {
			return false
		}
	}
	for key, old := range ours {
		switch value := theirs[key].(type) {
		case object:
			inner, _ := old.(object)
			took = takeTokens(inner, value) || took
		case string, float64:
			if value != "" && value != old && reflect.TypeOf(value) == reflect.TypeOf(old) && find(`token|access|refresh|expir`, key) != nil {
				ours[key], took = value, true
			}
		}
	}
	return took
}

// carry copies the program's settings and logins to its home in the computer.
func (r *run) carry(files computer.Files, s *start) error {
	p, m := r.program, r.machine
	// This makes the home, and shows that it is in use.
	if err := files.WriteFile(path.Join(s.home, ".used"), strings.NewReader(""), 0o600); err != nil {
		return err
	}
	for _, name := range p.settings {
		data, err := os.ReadFile(m.path(p, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err == nil {
			s.settings = path.Join(s.home, name)
			err = files.WriteFile(s.settings, bytes.NewReader(data), 0o600)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range p.logins {
		l := login{files: files, outside: m.path(p, name), inside: path.Join(s.home, name)}
		if err := l.sync(); err != nil {
			return err
		}
		r.logins = append(r.logins, l)
	}
	return nil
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
