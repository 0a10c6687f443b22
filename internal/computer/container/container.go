// Package container runs a computer in podman or docker.
//
// An agent has one container, which is made once, and started and stopped as its sessions
// come and go. It has the system, which is the folders of an image copied into volumes,
// and the loopback.
//
// A container's mounts are fixed when it is made, and sessions differ in what they may see
// and change. So a session enters as in a pod: through a passing container that joins the
// agent's, and adds only its own mounts and process table. To make those from inside, the
// agent's container would need CAP_SYS_ADMIN, no AppArmor profile, and every folder that
// might become a workspace.
package container

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/guest"
)

// Options say what to run containers with.
type Options struct {
	// Engine is podman or docker, and any flags that go before its verbs. By default it
	// is the first of the two that is installed.
	Engine []string
	// Image names an image that has sh, which the engine pulls if need be. If it is
	// empty, the image is the one that `dogged computer build` made in ImageDir.
	Image    string
	ImageDir string
	// Guest is a Linux build of this Dogged. By default it is the running program.
	Guest string
}

// folder is this package's part of a Spec's State.
const folder = "container"

// Home is the folder of a Spec's State that commands have as their home.
func Home(state string) string { return filepath.Join(state, folder, "home") }

// Probe reports what a container would hold, or why there can be none. It starts none.
func Probe(ctx context.Context, o Options) (computer.Enforcement, error) {
	e, err := findEngine(o)
	if err != nil {
		return computer.Enforcement{}, err
	}
	if err := e.learn(ctx); err != nil {
		return computer.Enforcement{}, err
	}
	_, _, noImage := o.image()
	_, noGuest := o.guest()
	if err := errors.Join(noImage, noGuest); err != nil {
		return computer.Enforcement{}, err
	}
	held := computer.Enforcement{
		Backend: e.name(), ReadOnly: true,
		Holds: []string{
			"of this machine's files, only the workspace and what you allow are there",
			"git's hooks and configuration, and protected paths, are read-only",
			"the network is reached only through the proxy",
			"this machine's processes are hidden",
		},
		Gaps: []string{
			"a repository or protected path is guarded only if it existed when the session woke",
			"an agent's sessions share its programs, home folder and loopback, so one can reach what another's workspace allows",
			"a new .git/commondir can send git to other hooks and configuration",
			"a Unix socket inside the workspace or a shown folder can be reached",
		},
	}
	if e.keepsUser() {
		held.Gaps = append(held.Gaps, "commands are not root, so system packages must come with the image")
	} else {
		held.Gaps = append(held.Gaps, "commands can replace the container's programs, those that checks run included")
	}
	return held, nil
}

func (o Options) guest() (string, error) {
	switch {
	case o.Guest != "":
		if _, err := os.Stat(o.Guest); err != nil {
			return "", fmt.Errorf("a container needs a Linux build of dogged: %w", err)
		}
		return filepath.Abs(o.Guest)
	case runtime.GOOS != "linux":
		return "", errors.New("a container needs a Linux build of dogged; make one with GOOS=linux, and name it in the settings")
	}
	return os.Executable()
}

// The labels of containers.
const (
	agentLabel   = "dogged.agent"  // the agent's container, with its name
	systemLabel  = "dogged.system" // a session's, with the name of the agent's
	joinedLabel  = "dogged.joined" // likewise, if it shares the loopback
	sessionLabel = "dogged.session"
	holderLabel  = "dogged.holder"
)

type container struct {
	*guest.Computer
	spec   computer.Spec
	opts   Options
	engine *engine
	holder string
}

// Open returns a computer that enters the container of the Spec's State when it is first used.
func Open(spec computer.Spec, o Options) (computer.Computer, error) {
	if !filepath.IsAbs(spec.State) {
		return nil, errors.New("container: the Spec needs an absolute State")
	}
	e, err := findEngine(o)
	if err != nil {
		return nil, err
	}
	c := &container{spec: spec, opts: o, engine: e, holder: rand.Text()}
	c.Computer, err = guest.Open(guest.Options{
		Dir: spec.Dir, Session: spec.Session, Holder: c.holder, Env: environment(spec), Network: spec.Network, Dial: c.dial,
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}
