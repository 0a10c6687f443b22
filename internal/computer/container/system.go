package container

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/dogged/dogged/internal/atomicfile"
	"github.com/dogged/dogged/internal/computer/image"
)

// A system is the part of a container that lasts: a volume for each of an image's top
// folders, which the engine fills from the image. It is recorded in the State.
type system struct {
	Name    string   `json:"name"`
	Image   string   `json:"image"` // an id, since a tag can move
	Folders []string `json:"folders"`
	// Filled is false while a crash could leave a volume with half of its files.
	Filled bool `json:"filled"`
}

func (s system) volume(folder string) string { return s.Name + "-" + folder[1:] }

func (s system) mountArgs() (args []string) {
	for _, folder := range s.Folders {
		args = append(args, "--volume", s.volume(folder)+":"+folder)
	}
	return args
}

func recordPath(state string) string { return filepath.Join(state, "container", "system.json") }

// readSystem gives the zero system if there is no whole record.
func readSystem(state string) (s system) {
	if data, err := os.ReadFile(recordPath(state)); err != nil || json.Unmarshal(data, &s) != nil {
		return system{}
	}
	return s
}

func (s system) record(state string) error {
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return atomicfile.Write(recordPath(state), data)
}

func lock(ctx context.Context, state string) (*flock.Flock, error) {
	if err := os.MkdirAll(Home(state), 0o700); err != nil {
		return nil, err
	}
	l := flock.New(filepath.Join(state, "container", "lock"))
	_, err := l.TryLockContext(ctx, 10*time.Millisecond)
	return l, err
}

// system gives the state's system. It makes a new one if the image has changed.
func (e *engine) system(ctx context.Context, state string, o Options) (system, error) {
	id, err := e.imageID(ctx, o)
	if err != nil {
		return system{}, err
	}
	l, err := lock(ctx, state)
	if err != nil {
		return system{}, err
	}
	defer l.Close()
	old := readSystem(state)
	if old.Image == id && old.Filled {
		return old, nil
	}
	_ = e.discard(ctx, old) // a session that is awake may still be using it

	s := system{Name: "dogged-" + strings.ToLower(rand.Text()[:12]), Image: id}
	if s.Folders, err = e.topFolders(ctx, id); err != nil {
		return system{}, err
	}
	if err := s.record(state); err != nil {
		return system{}, err
	}
	if _, err := e.shell(ctx, id, ":", s.mountArgs()...); err != nil {
		return system{}, err
	}
	s.Filled = true
	return s, s.record(state)
}

func (e *engine) shell(ctx context.Context, id, script string, flags ...string) (string, error) {
	return e.output(ctx, slices.Concat(e.runArgs(), flags, []string{"--entrypoint", "sh", id, "-c", script})...)
}

var (
	passing    = []string{"/boot", "/dev", "/media", "/mnt", "/proc", "/run", "/sys", "/tmp"}
	folderName = regexp.MustCompile(`^/[\w.-]+$`)
)

func (e *engine) topFolders(ctx context.Context, id string) ([]string, error) {
	out, err := e.shell(ctx, id, `for f in /*; do if [ -d "$f" ] && [ ! -L "$f" ]; then echo "$f"; fi; done`)
	if err != nil {
		return nil, fmt.Errorf("the image must be able to run sh: %w", err)
	}
	return slices.DeleteFunc(strings.Split(out, "\n"), func(folder string) bool {
		return slices.Contains(passing, folder) || !folderName.MatchString(folder)
	}), nil
}

func (e *engine) discard(ctx context.Context, s system) error {
	if s.Name == "" {
		return nil
	}
	volumes, err := e.output(ctx, "volume", "ls", "--quiet", "--filter", "name="+s.Name)
	if err == nil && volumes != "" {
		_, err = e.output(ctx, append([]string{"volume", "rm"}, strings.Fields(volumes)...)...)
	}
	return err
}

// Reset deletes all that commands have installed for a State, and their home folder.
// It fails while a session is using them.
func Reset(ctx context.Context, state string, o Options) error {
	e, err := findEngine(o)
	if err != nil {
		return err
	}
	l, err := lock(ctx, state)
	if err != nil {
		return err
	}
	defer l.Close()
	if err := e.discard(ctx, readSystem(state)); err != nil {
		return fmt.Errorf("pause the sessions that use this container first: %w", err)
	}
	// Go makes its module cache read-only.
	_ = filepath.WalkDir(Home(state), func(name string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return errors.Join(os.RemoveAll(recordPath(state)), os.RemoveAll(Home(state)))
}

// image gives the image's name and, if it is Dogged's own, the archive to import it from.
func (o Options) image() (name, archive string, err error) {
	if strings.HasPrefix(o.Image, "-") || strings.ContainsAny(o.Image, " \t\r\n") {
		return "", "", fmt.Errorf("%q is not the name of an image; write one like docker.io/library/node:22", o.Image)
	}
	if o.Image != "" {
		return o.Image, "", nil
	}
	if o.ImageDir == "" {
		return "", "", errors.New("a container needs an image; name one, or make one with `dogged computer build`")
	}
	built, err := image.Open(o.ImageDir)
	return "localhost/dogged:" + built.ID, built.Tar(), err
}

// imageID fetches the image if the engine does not have it.
func (e *engine) imageID(ctx context.Context, o Options) (string, error) {
	name, archive, err := o.image()
	if err != nil {
		return "", err
	}
	inspect := func() (string, error) { return e.output(ctx, "image", "inspect", "--format", "{{.Id}}", name) }
	if id, err := inspect(); err == nil {
		return id, nil
	}
	fetch := []string{"pull", "--quiet", name}
	if archive != "" {
		// Two imports would give two ids, and each would discard the other's system.
		l := flock.New(archive)
		if _, err := l.TryLockContext(ctx, 10*time.Millisecond); err != nil {
			return "", err
		}
		defer l.Close()
		if id, err := inspect(); err == nil {
			return id, nil
		}
		fetch = []string{"import", "--change", "ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", archive, name}
	}
	if _, err := e.output(ctx, fetch...); err != nil {
		return "", fmt.Errorf("getting the image %s: %w", name, err)
	}
	return inspect()
}
