package repo

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/dogged/dogged/internal/event"
)

// This file asks the person's own git, on this machine. It only reads settings, which runs nothing.

// Holds reports whether dir is in a git repository.
func Holds(dir string) bool {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return true
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

func ask(ctx context.Context, dir string, args ...string) (string, error) {
	printed, err := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "user.useConfigOnly=true"}, args...)...).Output()
	return strings.TrimSpace(string(printed)), err
}

// Identity is who the person's commits in dir are by.
func Identity(ctx context.Context, dir string) (event.Author, error) {
	ident, err := ask(ctx, dir, "var", "GIT_AUTHOR_IDENT")
	if errors.Is(err, exec.ErrNotFound) {
		return event.Author{}, errors.New("git is not installed")
	}
	name, rest, _ := strings.Cut(ident, " <")
	email, _, _ := strings.Cut(rest, ">")
	if err != nil || name == "" || email == "" {
		return event.Author{}, errors.New(`git has no identity here; set one with git config user.name "…" and git config user.email "…"`)
	}
	return event.Author{Name: name, Email: email}, nil
}

// Ignored returns the person's ignore rules for all repositories.
func Ignored(ctx context.Context, dir string) string {
	path, _ := ask(ctx, dir, "config", "--global", "--path", "core.excludesFile") // which is seldom set
	if path == "" {
		config := os.Getenv("XDG_CONFIG_HOME")
		if config == "" {
			config = filepath.Join(os.Getenv("HOME"), ".config")
		}
		path = filepath.Join(config, "git", "ignore")
	}
	rules, _ := os.ReadFile(path) // nor need there be a file
	return string(rules)
}
