package vm

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/vm/keeper"
)

// systemFolders cannot be replaced by the host's without breaking the machine.
var systemFolders = []string{"/bin", "/dev", "/etc", "/lib", "/lib64", "/proc", "/run", "/sbin", "/sys", "/tmp", "/usr/bin", "/usr/lib", "/var/lib"}

func isSystem(dir string) bool {
	return slices.ContainsFunc(systemFolders, func(system string) bool { return computer.Within(system, dir) })
}

func checkSpec(spec computer.Spec) error {
	switch info, err := os.Stat(spec.Dir); {
	case spec.Session == "" || !filepath.IsAbs(spec.State) || !filepath.IsAbs(spec.Dir):
		return errors.New("vm: a Spec needs a Session, and an absolute State and Dir")
	case err != nil:
		return fmt.Errorf("the workspace cannot be used; restore it or choose another folder: %w", err)
	case !info.IsDir():
		return fmt.Errorf("the workspace %s is not a folder; choose a folder", spec.Dir)
	case isSystem(spec.Dir):
		return fmt.Errorf("the workspace %s would replace a part of the virtual machine's own system; choose a project's folder", spec.Dir)
	case !utf8.ValidString(spec.Dir + spec.State):
		return fmt.Errorf("the path %q or %q is not UTF-8; rename the folder", spec.Dir, spec.State)
	}
	return nil
}

// adapt leaves of a Spec what makes sense inside.
func adapt(spec computer.Spec) computer.Spec {
	spec.Hide = append(slices.Clone(spec.Hide), spec.State)
	spec.Protect = slices.Concat(spec.Protect, keeper.Inside(spec.Dir, spec.Share))
	// Two copies must not overlap, or each would undo the other.
	var share []string
	for _, path := range slices.Sorted(slices.Values(spec.Share)) {
		overlaps := func(other string) bool { return computer.Within(path, other) || computer.Within(other, path) }
		if !overlaps(spec.Dir) && !slices.ContainsFunc(share, overlaps) && !isSystem(path) && !slices.Contains(spec.Hide, path) {
			share = append(share, path)
		}
	}
	spec.Share = share
	if spec.ReadOnly { // elsewhere there is no folder to listen in
		spec.Network.Sockets = slices.DeleteFunc(slices.Clone(spec.Network.Sockets), func(socket string) bool {
			return computer.Within(socket, spec.Dir) || !computer.Within(socket, "/run") && !computer.Within(socket, "/var/run") && !computer.Within(socket, "/tmp")
		})
	}
	spec.Env = spec.ForeignEnv("LD_", "XDG_")
	return spec
}

// terms also protects what protected links lead to, such as the folder that .git/hooks stands for.
func (c *machine) terms() keeper.Terms {
	spec := c.spec
	t := keeper.Terms{
		Workspace: spec.Dir, Session: spec.Session,
		ReadOnly: spec.ReadOnly, Hide: spec.Hide, Share: spec.Share, Sockets: spec.Network.Sockets,
	}
	for _, name := range spec.Protect {
		t.Protect = append(t.Protect, filepath.Clean(name))
	}
	steering := []string{".git/hooks", ".git/config"}
	hooks, _ := os.ReadDir(filepath.Join(spec.Dir, ".git/hooks")) // there may be none
	for _, hook := range hooks {
		steering = append(steering, ".git/hooks/"+hook.Name())
	}
	for _, name := range slices.Concat(t.Protect, steering) {
		if place, err := c.locate(name, true); err == nil && place.root == spec.Dir && place.name != name {
			t.Protect = append(t.Protect, place.name)
		}
	}
	return t
}
