package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/dogged/dogged/internal/listfile"
	"github.com/dogged/dogged/internal/textfile"
)

const (
	configFile   = ".dogged/config.toml"
	maxFileBytes = 64 << 10 // more than a person would read before trusting it
)

// ownFiles are the files by which a repository can configure Dogged: its settings, its
// hooks, and then its lists of connectors.
var ownFiles = []string{configFile, hooksFile, ".mcp.json", ".vscode/mcp.json", ".cursor/mcp.json", "opencode.json", "opencode.jsonc"}

// A File is one of a repository's own configuration files, as it was read once.
type File struct {
	Name string // relative to the workspace
	Text string
	hash string
	err  error // why it cannot be read, and so cannot be trusted
}

// ErrNothingToTrust means that the repository has no configuration of its own.
var ErrNothingToTrust = errors.New("there is nothing to trust")

// Trust makes the repository's configuration apply for as long as it stays as it is.
// It refuses files that cannot be used.
func (p Project) Trust() error { return p.trust(p.files()) }

func (p Project) trust(files []File) error {
	if len(files) == 0 {
		return fmt.Errorf("%w: %s has no %s or %s, and lists no connector", ErrNothingToTrust, p.dir, configFile, hooksFile)
	}
	hashes := map[string]string{}
	for _, f := range files {
		if err := p.check(f); err != nil {
			return err
		}
		hashes[f.Name] = f.hash
	}
	return p.update(func(r *record) error {
		r.Trusted = hashes
		return nil
	})
}

func (p Project) check(f File) (err error) {
	switch f.Name {
	case configFile:
		_, err = p.decode(f)
	case hooksFile:
		_, err = p.hooks(f)
	default:
		_, err = p.entries(f)
	}
	return err
}

// Distrust ends the trust, if there is any.
func (p Project) Distrust() error {
	return p.update(func(r *record) error {
		r.Trusted = nil
		return nil
	})
}

// Trusted returns the files that apply. Use their text: what is on the disk may
// already be something else.
func (p Project) Trusted() ([]File, error) {
	r, err := p.load()
	return p.trusted(r), err
}

// Untrusted names the repository's configuration files that exist, but are not trusted
// as they now are.
func (p Project) Untrusted() ([]string, error) {
	r, err := p.load()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, f := range p.files() {
		if !r.trusts(f) {
			names = append(names, f.Name)
		}
	}
	return names, nil
}

func (r *record) trusts(f File) bool { return f.err == nil && r.Trusted[f.Name] == f.hash }

func (p Project) trusted(r record) (files []File) {
	for _, f := range p.files() {
		if r.trusts(f) {
			files = append(files, f)
		}
	}
	return files
}

// files leaves out the lists that name no connector, since those configure nothing.
func (p Project) files() []File {
	return slices.DeleteFunc(p.read(ownFiles), func(f File) bool {
		if f.Name == configFile || f.Name == hooksFile {
			return false
		}
		entries, err := p.entries(f)
		return err == nil && len(entries) == 0
	})
}

func (p Project) read(names []string) (files []File) {
	for _, name := range names {
		if resolve(filepath.Join(p.dir, filepath.Dir(name))) == p.home {
			continue // the owner's own file, which only looks like a repository's
		}
		data, err := ReadWithin(p.dir, name, maxFileBytes)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		sum := sha256.Sum256(data)
		f := File{Name: name, hash: hex.EncodeToString(sum[:]), err: err}
		if err == nil {
			f.Text, _, f.err = textfile.Decode(data)
		}
		files = append(files, f)
	}
	return files
}

func (p Project) decode(f File) (s Settings, err error) {
	keepGrant := func(text string) error {
		spelled, err := p.spellOwn(text)
		s.Allow = append(s.Allow, spelled)
		return err
	}
	if err = f.err; err == nil {
		err = listfile.Decode(f.Text, []listfile.List{
			{Key: "allow", Entries: new([]string), Check: keepGrant},
			{Key: "env", Entries: &s.Env, Check: checkVariable},
			{Key: "setup", Entries: &s.Setup, Check: checkCommand},
		})
	}
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w", filepath.Join(p.dir, f.Name), err)
	}
	return s, nil
}
