package monitor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dogged/dogged/internal/computer/vm/wire"
)

// QEMU returns a microvm. Its memory is a mapping of MemoryFile, so a snapshot saves
// only the devices, and a restored machine reads in only the pages that it touches.
func QEMU(c Config) Monitor { return &qemu{Config: c} }

type qemu struct {
	Config
	process
	qmp  qmp
	port *net.UnixConn
}

func (c Config) qemuBase() []string {
	processor := []string{"-accel", "tcg,tb-size=256", "-cpu", "max"}
	if c.KVM {
		processor = []string{"-accel", "kvm", "-cpu", "host"}
	}
	return slices.Concat(processor, confinement, []string{
		"-nodefaults", "-no-user-config", "-no-reboot", "-display", "none", "-serial", "stdio",
	})
}

func (q *qemu) start(ctx context.Context, extra ...string) (io.ReadWriteCloser, error) {
	control, theirControl, err := wire.Pair()
	if err != nil {
		return nil, err
	}
	q.qmp = qmp{control, json.NewDecoder(control)}
	port, theirPort, err := wire.Pair()
	if err != nil {
		return nil, errors.Join(err, theirControl.Close())
	}
	q.port = port
	memory := strconv.Itoa(q.MemoryMiB) + "M"
	args := slices.Concat(q.qemuBase(), extra, []string{
		"-M", "microvm,memory-backend=ram,pit=on,pic=on,rtc=on", "-m", memory, "-smp", strconv.Itoa(q.CPUs),
		"-object", "memory-backend-file,id=ram,share=on,size=" + memory + ",mem-path=" + MemoryFile,
		"-drive", "id=disk,if=none,format=raw,discard=unmap,file=" + DiskFile, "-device", "virtio-blk-device,drive=disk",
		"-chardev", "socket,id=control,fd=3", "-mon", "chardev=control,mode=control",
		"-chardev", "socket,id=link,fd=4", "-device", "virtio-serial-device,max_ports=2", "-device", "virtserialport,chardev=link,nr=1",
	})
	if err := q.process.start(q.Config, args, theirControl, theirPort); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, q.Stop)()
	if err := q.qmp.execute("qmp_capabilities", nil, nil); err != nil {
		return nil, err
	}
	skipMemory := object{"capabilities": []object{{"capability": "x-ignore-shared", "state": true}}}
	return wire.NewLine(port).Next(), q.qmp.execute("migrate-set-capabilities", skipMemory, nil)
}

func (q *qemu) Boot(ctx context.Context) (io.ReadWriteCloser, error) {
	extra := "reboot=t"
	if !q.KVM {
		// QEMU translates code anew for each address that it is loaded at, hence norandmaps.
		extra += fmt.Sprintf(" tsc_early_khz=%d tsc=reliable no_timer_check mitigations=off init_on_alloc=0 norandmaps", tickKHz())
	}
	return q.start(ctx, "-kernel", q.Kernel, "-initrd", InitramfsFile, "-append", q.commandLine(extra))
}

func (q *qemu) Restore(ctx context.Context) (io.ReadWriteCloser, error) {
	devices, err := os.ReadFile(filepath.Join(q.Dir, DevicesFile))
	if err != nil {
		return nil, err
	}
	link, err := q.start(ctx, "-incoming", "defer", "-S")
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, q.Stop)()
	err = q.migrate(ctx, "migrate-incoming", func(stream *net.UnixConn) error {
		_, err := stream.Write(devices)
		return errors.Join(err, stream.CloseWrite())
	})
	if err != nil {
		return nil, err
	}
	return link, q.qmp.execute("cont", nil, nil)
}

func (q *qemu) Snapshot(ctx context.Context) error {
	defer q.Stop()
	defer context.AfterFunc(ctx, q.Stop)()
	if err := q.qmp.execute("stop", nil, nil); err != nil {
		return err
	}
	return q.migrate(ctx, "migrate", func(stream *net.UnixConn) error {
		devices, err := io.ReadAll(stream)
		return errors.Join(err, os.WriteFile(filepath.Join(q.Dir, DevicesFile), devices, 0o600))
	})
}

// migrate runs a migration through a socket, which unlike a file every version of QEMU takes.
func (q *qemu) migrate(ctx context.Context, command string, transfer func(*net.UnixConn) error) error {
	ours, theirs, err := wire.Pair()
	if err != nil {
		return err
	}
	defer ours.Close()
	if err := errors.Join(q.qmp.execute("getfd", object{"fdname": "state"}, nil, theirs), theirs.Close()); err != nil {
		return err
	}
	if err := q.qmp.execute(command, object{"uri": "fd:state"}, nil); err != nil {
		return err
	}
	if err := transfer(ours); err != nil {
		return err
	}
	return q.until(ctx, func() (bool, error) {
		var migration struct{ Status string }
		err := q.qmp.execute("query-migrate", nil, &migration)
		if migration.Status == "failed" {
			err = errors.New("QEMU could not move the machine's state")
		}
		return migration.Status == "completed", err
	})
}

func (q *qemu) Stop() {
	q.process.Stop()
	for _, conn := range []*net.UnixConn{q.qmp.conn, q.port} {
		if conn != nil {
			conn.Close()
		}
	}
}
