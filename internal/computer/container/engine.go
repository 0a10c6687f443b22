package container

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// engine is podman or docker, driven through the command line that they have in common.
type engine struct {
	argv []string

	mu       sync.Mutex
	known    bool // whether learn has set these:
	isPodman bool
	rootless bool
}

func findEngine(o Options) (*engine, error) {
	if len(o.Engine) > 0 {
		if _, err := exec.LookPath(o.Engine[0]); err != nil {
			return nil, fmt.Errorf("install the container engine, or name another: %w", err)
		}
		return &engine{argv: o.Engine}, nil
	}
	for _, name := range []string{"podman", "docker"} {
		if path, err := exec.LookPath(name); err == nil {
			return &engine{argv: []string{path}}, nil
		}
	}
	return nil, errors.New("a container needs podman or docker; install one, or use --computer sandbox")
}

func (e *engine) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, e.argv[0], slices.Concat(e.argv[1:], args)...)
	cmd.Dir = "/" // an engine's monitor may drop files where it starts
	return cmd
}

// output runs a verb. Its error has what the engine said.
func (e *engine) output(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := e.command(ctx, args...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %s", filepath.Base(e.argv[0]), args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}

// learn finds out which engine this is, since podman may be installed as docker.
func (e *engine) learn(ctx context.Context) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.known {
		return nil
	}
	// Each engine fails on the other's question.
	questions := []string{"podman {{.Host.Security.Rootless}}", "docker {{.SecurityOptions}}"}
	if strings.Contains(filepath.Base(e.argv[0]), "docker") {
		slices.Reverse(questions)
	}
	answer, err := e.output(ctx, "info", "--format", questions[0])
	if err != nil {
		var again error
		if answer, again = e.output(ctx, "info", "--format", questions[1]); again != nil {
			return fmt.Errorf("the container engine does not answer; start it, or use --computer sandbox: %w", err)
		}
	}
	e.known, e.isPodman = true, strings.HasPrefix(answer, "podman")
	e.rootless = answer == "podman true" || strings.Contains(answer, "name=rootless")
	return nil
}

func (e *engine) name() string {
	if e.isPodman {
		return "podman"
	}
	return "docker"
}

// keepsUser reports whether commands run as the user and not as the container's root,
// whose files in the workspace would then be the real root's.
func (e *engine) keepsUser() bool { return !e.rootless && rootIsReal && os.Getuid() != 0 }

// runArgs starts the command line of a container that is removed when it ends.
func (e *engine) runArgs(join string) []string {
	return append([]string{"run", "--rm"}, e.confinement(join)...)
}

// confinement gives a container no log, few rights, and no network but a loopback:
// that of the container which join names, or else its own.
func (e *engine) confinement(join string) []string {
	args := []string{
		"--pull", "never", "--workdir", "/", "--no-healthcheck",
		"--log-driver", "none", // secrets pass over its standard streams
		"--cap-drop", "ALL", "--security-opt", "no-new-privileges",
		"--security-opt", "label=disable", // or SELinux would have the workspace relabelled
	}
	if join == "" {
		args = append(args, "--network", "none")
	} else {
		args = append(args, "--network", "container:"+join)
	}
	if join == "" || e.isPodman { // docker takes the name from the network, and refuses another
		args = append(args, "--hostname", "dogged")
	}
	if e.keepsUser() {
		args = append(args, "--user", fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid()))
	} else {
		args = append(args, "--user", "0:0")
		// What a package manager needs, and a server on port 80.
		for _, right := range []string{"CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "NET_BIND_SERVICE", "SETGID", "SETUID"} {
			args = append(args, "--cap-add", right)
		}
	}
	// Both engines would pass in the user's proxy, password included.
	for _, name := range []string{"http_proxy", "https_proxy", "ftp_proxy", "all_proxy"} {
		args = append(args, "--env", name+"=", "--env", strings.ToUpper(name)+"=")
	}
	if e.isPodman {
		args = append(args, limitArgs()...)
	}
	return args
}

func (e *engine) labelled(ctx context.Context, label string) ([]string, error) {
	ids, err := e.output(ctx, "ps", "--all", "--quiet", "--filter", "label="+label)
	return strings.Fields(ids), err
}

func (e *engine) running(ctx context.Context, label string) (bool, error) {
	ids, err := e.output(ctx, "ps", "--quiet", "--filter", "label="+label)
	return ids != "", err
}

// removeLabelled removes the containers of one label after another.
func (e *engine) removeLabelled(ctx context.Context, labels ...string) error {
	for _, label := range labels {
		ids, err := e.labelled(ctx, label)
		if err == nil {
			err = e.remove(ctx, ids)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// remove ends containers at once. They may be removing themselves meanwhile, so it
// goes by what still runs afterwards.
func (e *engine) remove(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	_, _ = e.output(ctx, append([]string{"kill"}, ids...)...)
	_, failure := e.output(ctx, append([]string{"rm", "--force"}, ids...)...)
	if failure == nil {
		return nil
	}
	running, err := e.output(ctx, "ps", "--quiet")
	if err != nil || slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(running, id) }) {
		return failure
	}
	return nil
}
