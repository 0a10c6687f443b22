package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// keysPath holds the model keys that were saved, by the variable that each stands in for.
func (c *Config) keysPath() string { return filepath.Join(c.Home, "keys.json") }

// Getenv reads a variable or, if that is not set, the key that was saved under its
// name. It reads the disk each time, so a key applies as soon as it is saved.
func (c *Config) Getenv(name string) string {
	text, _ := c.Key(name)
	return text
}

// Key is Getenv, and says where the value comes from.
func (c *Config) Key(variable string) (string, Layer) {
	if text := c.getenv(variable); strings.TrimSpace(text) != "" {
		return text, Variable
	}
	if keys, _ := c.savedKeys(); keys[variable] != "" { // Load has reported a damaged file
		return keys[variable], File
	}
	return "", Unset
}

// SaveKey keeps a key where only this user can read it. An empty one is removed.
// A saved key is in no environment, so the agent's commands do not inherit it.
func (c *Config) SaveKey(variable, key string) error {
	return c.rewrite(c.keysPath(), func() ([]byte, error) {
		keys, err := c.savedKeys()
		if err != nil {
			return nil, err
		}
		if keys[variable] = key; key == "" {
			delete(keys, variable)
		}
		return json.MarshalIndent(keys, "", "  ")
	})
}

func (c *Config) savedKeys() (map[string]string, error) {
	data, err := os.ReadFile(c.keysPath())
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	} else if err != nil {
		return nil, err
	}
	var keys map[string]string
	if json.Unmarshal(data, &keys) != nil || keys == nil { // the error may quote a key
		return nil, fmt.Errorf("%s is damaged: delete it, and enter the keys again", c.keysPath())
	}
	return keys, nil
}
