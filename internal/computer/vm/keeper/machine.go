package keeper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/hashicorp/yamux"

	"github.com/dogged/dogged/internal/computer/guest"
	"github.com/dogged/dogged/internal/computer/image"
	"github.com/dogged/dogged/internal/computer/vm/mirror"
	"github.com/dogged/dogged/internal/computer/vm/monitor"
	"github.com/dogged/dogged/internal/computer/vm/resident"
	"github.com/dogged/dogged/internal/computer/vm/wire"
)

// patience is how long a machine may take to boot, to answer or to go to sleep.
const patience = 3 * time.Minute

// A machine is one that is awake.
type machine struct {
	Config
	snapshot snapshot // what one taken now would say
	monitor  monitor.Monitor
	link     io.Closer
	mux      *yamux.Session
	mirrors  map[string]*mirror.Mirror
	told     map[mirror.Note]bool
}

// wake restores a machine, or boots it if there is no snapshot that fits and works.
func wake(c Config) (*machine, error) {
	m := &machine{Config: c, mirrors: loadMirrors(), told: map[mirror.Note]bool{}}
	var err error
	if m.snapshot.Fit, err = c.fit(); err != nil {
		return nil, err
	}
	saved, err := takeSnapshot()
	if err != nil {
		return nil, err
	}
	if saved.Fit == m.snapshot.Fit {
		if m.snapshot = saved; m.run("", monitor.Monitor.Restore) == nil {
			return m, nil
		}
	}
	return m, m.boot()
}

func (m *machine) boot() error {
	system, err := image.Open(m.Image)
	if err != nil {
		return err
	}
	m.snapshot.KVM = m.Firecracker || !m.Emulate && monitor.KVMWorks(context.Background(), m.Monitor, system.Kernel())
	defer os.Remove(monitor.InitramfsFile)
	if err := prepareBoot(system, m.Resident); err != nil {
		return fmt.Errorf("preparing the virtual machine in %s: %w", m.Dir, err)
	}
	if err := m.run(system.Kernel(), monitor.Monitor.Boot); err != nil {
		return fmt.Errorf("the virtual machine did not boot; if its disk is damaged, `dogged computer remove` discards it: %w\n%s",
			err, m.monitor.LastWords())
	}
	return nil
}

// run starts the monitor, and returns when the resident answers.
func (m *machine) run(kernel string, start func(monitor.Monitor, context.Context) (io.ReadWriteCloser, error)) error {
	c := monitor.Config{
		Dir: m.Dir, Program: m.Monitor, Kernel: kernel, Arg: resident.Arg,
		MemoryMiB: m.MemoryMiB, CPUs: m.CPUs, KVM: m.snapshot.KVM, Lock: m.lock,
	}
	if m.monitor = monitor.QEMU(c); m.Firecracker {
		m.monitor = monitor.Firecracker(c)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	link, err := start(m.monitor, ctx)
	if err == nil {
		m.link = link
		m.mux, err = yamux.Client(link, guest.Multiplexing())
	}
	if err == nil {
		err = m.greet("", nil)
	}
	if err != nil {
		m.monitor.Stop()
	}
	return err
}

func (m *machine) greet(holder string, sockets []string) error {
	return m.ask(resident.Request{Op: resident.Greet, Now: time.Now(), Holder: holder, Sockets: sockets})
}

func (m *machine) open(request resident.Request) (net.Conn, error) {
	stream, err := m.mux.Open()
	if err == nil {
		err = errors.Join(stream.SetDeadline(time.Now().Add(patience)), wire.Send(stream, request))
	}
	return stream, m.stopIfHung(err)
}

func (m *machine) ask(request resident.Request) error {
	stream, err := m.open(request)
	if err != nil {
		return err
	}
	defer stream.Close()
	var answer resident.Reply
	if err := wire.Receive(stream, &answer); err != nil {
		return m.stopIfHung(err)
	}
	if answer.Error != "" {
		return errors.New(answer.Error)
	}
	return nil
}

// relay gives a holder a stream of its own to the resident.
func (m *machine) relay(conn net.Conn) {
	stream, err := m.mux.Open()
	if err != nil {
		conn.Close()
		return
	}
	wire.Splice(conn, stream)
}

// sleep stops the machine, with a snapshot if it can.
func (m *machine) sleep() error {
	defer m.monitor.Stop()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	defer context.AfterFunc(ctx, m.monitor.Stop)()
	// The disk is flushed so that it is whole even if the snapshot is never restored.
	err := errors.Join(saveMirrors(m.mirrors), m.ask(resident.Request{Op: resident.Flush}), m.link.Close())
	if err == nil {
		err = m.monitor.Snapshot(ctx)
	}
	if err == nil {
		err = m.snapshot.save()
	}
	if err != nil {
		return fmt.Errorf("the virtual machine stopped without a snapshot, and will boot when it is next used: %w", err)
	}
	return nil
}
