package resident

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/computer/guest"
)

// setUp does what is left of an init system's work, once the initramfs has mounted the disk.
func setUp() (err error) {
	for _, m := range [][3]string{
		{"proc", "/proc"}, {"sysfs", "/sys"}, {"cgroup2", "/sys/fs/cgroup"}, {"devpts", "/dev/pts", "gid=5,mode=620"}, {"tmpfs", "/dev/shm"},
	} {
		err = errors.Join(err, os.MkdirAll(m[1], 0o755), unix.Mount(m[0], m[1], m[0], unix.MS_NOSUID, m[2]))
	}
	for name, target := range map[string]string{"fd": "", "stdin": "/0", "stdout": "/1", "stderr": "/2"} {
		err = errors.Join(err, os.Symlink("/proc/self/fd"+target, "/dev/"+name))
	}
	for _, limit := range []string{"max_user_watches", "max_queued_events"} {
		err = errors.Join(err, os.WriteFile("/proc/sys/fs/inotify/"+limit, []byte("262144"), 0))
	}
	os.Clearenv()
	for name, value := range map[string]string{
		"PATH": "/root/.local/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
		"HOME": "/root", "USER": "root", "LOGNAME": "root", "SHELL": "/bin/bash", "LANG": "C.UTF-8",
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return errors.Join(err, os.MkdirAll("/run/lock", 0o777), unix.Sethostname([]byte("dogged")), raiseLoopback())
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// spawnReadOnly starts a guest that cannot change the workspace. That the host pulls nothing
// for it is not enough, since another session would pull what it had changed.
func spawnReadOnly(workspace string) (link io.ReadWriteCloser, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // for good: a child inherits from its thread, which is then thrown away
		if err = confineThread(workspace); err != nil {
			err = fmt.Errorf("making the workspace read-only: %w", err)
			return
		}
		link, err = guest.Spawn(exec.Command("/proc/self/exe", guest.Arg))
	}()
	<-done
	return link, err
}

// scratch is where a read-only guest may write.
var scratch = []string{"/tmp", "/var/tmp", "/dev/shm", "/root/.cache"}

func confineThread(workspace string) error {
	// With a network of its own it can listen for the same ports of the host as the others.
	if err := unix.Unshare(unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWIPC); err != nil {
		return err
	}
	// A folder that is a mount cannot be renamed, and can be read-only by itself.
	mounts := slices.Clone(scratch)
	for dir := workspace; dir != "/"; dir = path.Dir(dir) {
		mounts = append(mounts, dir)
	}
	slices.Sort(mounts)
	err := errors.Join(raiseLoopback(), unix.Mount("/dev/null", "/dev/vda", "", unix.MS_BIND, ""))
	for _, dir := range slices.Compact(mounts) {
		err = errors.Join(err, os.MkdirAll(dir, 0o755), unix.Mount(dir, dir, "", unix.MS_BIND|unix.MS_REC, ""))
	}
	err = errors.Join(err, unix.MountSetattr(-1, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}))
	for _, dir := range scratch {
		if !strings.HasPrefix(dir+"/", workspace+"/") {
			err = errors.Join(err, unix.MountSetattr(-1, dir, 0, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY}))
		}
	}
	if !strings.HasPrefix(workspace, "/run/") {
		err = errors.Join(err, unix.Mount("run", "/run", "tmpfs", 0, "mode=755"))
	}
	for capability := uintptr(0); ; capability++ {
		if dropErr := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0); dropErr != nil {
			if !errors.Is(dropErr, unix.EINVAL) { // which follows the last one
				return dropErr
			}
			return errors.Join(err, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
		}
	}
}
