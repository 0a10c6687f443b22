package keeper

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"

	"github.com/dogged/dogged/internal/computer/vm/resident"
	"github.com/dogged/dogged/internal/computer/vm/wire"
)

// The descriptors that a keeper inherits: the machine's lock, and the first hold's connection.
const lockDescriptor, holdDescriptor = 3, 4

// A keeper never gets as far as main. It runs on the main thread, with which its monitor dies.
func init() {
	if len(os.Args) != 3 || os.Args[1] != Arg {
		return
	}
	file := os.NewFile(holdDescriptor, "hold")
	first, err := net.FileConn(file)
	if err != nil {
		fmt.Fprintln(os.Stderr, "dogged: this argument is only for Dogged's own use")
		os.Exit(2)
	}
	file.Close()
	if err := keep(os.Args[2], first); err != nil {
		_ = wire.Receive(first, new(Terms)) // or the holder might fail to write them, and not read on
		_ = wire.Send(first, replyTo(err))
		os.Exit(1)
	}
	os.Exit(0)
}

type keeper struct {
	// mu is held for each request, so they are served one at a time.
	mu      sync.Mutex
	machine *machine
	holds   map[string]*Terms // by holder
	// leaving is set by the last hold to go, which then closes done.
	leaving bool
	done    chan struct{}
}

// keep works in the machine's folder. It fails only if the machine does not wake.
func keep(config string, first net.Conn) error {
	c := Config{lock: os.NewFile(lockDescriptor, lockFile)}
	if err := json.Unmarshal([]byte(config), &c); err != nil {
		return err
	}
	m, err := wake(c)
	if err != nil {
		return err
	}
	defer m.monitor.Stop()
	k := &keeper{machine: m, holds: map[string]*Terms{}, done: make(chan struct{})}
	if err := listen(streamsSocket, m.relay); err != nil {
		return err
	}
	// The others come second, so that the first cannot be turned away by their leaving.
	attend := k.admit(first)
	if err := listen(holdsSocket, func(conn net.Conn) { k.admit(conn)() }); err != nil {
		return err
	}
	go attend()
	select {
	case <-k.done:
	case <-m.mux.CloseChan():
		k.mu.Lock() // which a sleep holds to its end
		if k.leaving {
			<-k.done
		}
	}
	return nil
}

func listen(name string, serve func(net.Conn)) error {
	os.Remove(name)
	listener, err := net.Listen("unix", name)
	if err != nil {
		return err
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return nil
}

// admit reads a hold's terms, and returns the function that serves it.
func (k *keeper) admit(conn net.Conn) (attend func()) {
	var terms Terms
	err := wire.Receive(conn, &terms)
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.leaving {
		return func() { conn.Close() }
	}
	holder := rand.Text()
	k.holds[holder] = &terms
	if err == nil && terms.Version != version {
		err = errors.New("another version of Dogged is using this virtual machine; stop its sessions first")
	}
	if err == nil {
		err = k.machine.greet(holder, terms.Sockets)
	}
	answer := replyTo(err)
	answer.Holder = holder
	_ = wire.Send(conn, answer) // a holder that has gone is noticed next
	return func() { k.attend(conn, holder) }
}

func (k *keeper) attend(conn net.Conn, holder string) {
	var asked op
	for wire.Receive(conn, &asked) == nil && asked != opRelease {
		_ = wire.Send(conn, k.answer(asked, holder)) // as above
	}
	answer := k.release(holder, asked != opRelease)
	_ = wire.Send(conn, answer)
	if !answer.Last {
		conn.Close()
		return
	}
	close(k.done)
	select {} // the holder waits for the exit to close the connection
}

func (k *keeper) answer(asked op, holder string) reply {
	k.mu.Lock()
	defer k.mu.Unlock()
	switch asked {
	case opSync:
		notes, err := k.sync(k.holds[holder])
		answer := replyTo(err)
		answer.Notes = notes
		return answer
	case opEndLeftovers:
		var err error
		for other, terms := range k.holds {
			if other != holder && terms.Session == k.holds[holder].Session {
				err = errors.Join(err, k.machine.ask(resident.Request{Op: resident.Dismiss, Holder: other}))
			}
		}
		return replyTo(err)
	default:
		return replyTo(fmt.Errorf("the request %q is unknown", asked))
	}
}

// release ends the processes of a holder that crashed, and keeps those of one that did not.
func (k *keeper) release(holder string, crashed bool) reply {
	k.mu.Lock()
	defer k.mu.Unlock()
	var err error
	if crashed {
		err = k.machine.ask(resident.Request{Op: resident.Dismiss, Holder: holder})
	}
	err = errors.Join(err, k.machine.ask(resident.Request{Op: resident.Release, Holder: holder}))
	if terms := k.holds[holder]; terms.Version == version {
		_, syncErr := k.sync(terms)
		err = errors.Join(err, syncErr)
	}
	delete(k.holds, holder)
	if k.leaving = len(k.holds) == 0; k.leaving {
		err = errors.Join(err, k.machine.sleep())
	}
	answer := replyTo(err)
	answer.Last = k.leaving
	return answer
}
