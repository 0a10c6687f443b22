package vault

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"
	"github.com/gofrs/flock"
)

// The vault's folder. Files are replaced whole, so only writers take the lock.
const (
	keyFile     = "key"         // an age identity, made once
	secretsFile = "secrets.age" // a JSON object; absent while there are no secrets
	lockFile    = "lock"
)

// contents are the secrets at one moment. They are never modified.
type contents struct {
	sealed []byte
	values map[string][]byte
	masker *masker
}

var empty contents

func (v *Vault) path(name string) string { return filepath.Join(v.dir, name) }

// load returns the current secrets. When there are none it costs one system call.
func (v *Vault) load() (*contents, error) {
	sealed, err := os.ReadFile(v.path(secretsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return &empty, nil
	}
	if err != nil {
		return nil, v.unreadable(err)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.last == nil || !bytes.Equal(v.last.sealed, sealed) {
		values, err := v.unseal(sealed)
		if err != nil {
			return nil, v.unreadable(err)
		}
		v.last = &contents{sealed: sealed, values: values, masker: newMasker(values)}
	}
	return v.last, nil
}

func (v *Vault) unreadable(err error) error {
	return fmt.Errorf("the vault cannot be read; restore %s from a backup, or delete it and set the secrets again: %w", v.dir, err)
}

func (v *Vault) update(change func(values map[string][]byte) error) error {
	if err := os.MkdirAll(v.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(v.path(lockFile))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("locking the vault: %w", err)
	}
	defer lock.Close()

	old, err := v.load()
	if err != nil {
		return err
	}
	values := map[string][]byte{}
	maps.Copy(values, old.values)
	if err := change(values); err != nil {
		return err
	}
	if len(values) == 0 {
		return errors.Join(os.Remove(v.path(secretsFile)), syncFolder(v.dir))
	}
	sealed, err := v.seal(values)
	if err != nil {
		return err
	}
	return v.replace(secretsFile, sealed)
}

func (v *Vault) key() (*age.X25519Identity, error) {
	text, err := os.ReadFile(v.path(keyFile))
	if err != nil {
		return nil, err
	}
	key, err := age.ParseX25519Identity(strings.TrimSpace(string(text)))
	if err != nil {
		return nil, errors.New("its key is damaged") // the parser's error may quote the key
	}
	return key, nil
}

func (v *Vault) createKey() (*age.X25519Identity, error) {
	key, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	if err := v.replace(keyFile, []byte(key.String()+"\n")); err != nil {
		return nil, err
	}
	return key, syncFolder(filepath.Dir(v.dir)) // the vault's folder is new too
}

func (v *Vault) seal(values map[string][]byte) ([]byte, error) {
	key, err := v.key()
	if errors.Is(err, fs.ErrNotExist) {
		key, err = v.createKey()
	}
	if err != nil {
		return nil, v.unreadable(err)
	}
	var sealed bytes.Buffer
	w, err := age.Encrypt(&sealed, key.Recipient())
	if err != nil {
		return nil, err
	}
	err = errors.Join(json.NewEncoder(w).Encode(values), w.Close())
	return sealed.Bytes(), err
}

func (v *Vault) unseal(sealed []byte) (values map[string][]byte, err error) {
	key, err := v.key()
	if err != nil {
		return nil, err
	}
	r, err := age.Decrypt(bytes.NewReader(sealed), key)
	if err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(plain, &values)
	return values, err
}

// replace writes a file durably, whole or not at all. The caller holds the lock.
func (v *Vault) replace(name string, data []byte) error {
	draft, err := os.OpenFile(v.path(name+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		os.Remove(draft.Name())
		return err
	}
	if err := os.Rename(draft.Name(), v.path(name)); err != nil {
		return err
	}
	return syncFolder(v.dir)
}

func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
