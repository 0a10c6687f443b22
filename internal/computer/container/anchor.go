package container

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"
)

const (
	// anchorSocket is abstract, so just those who share the container's network reach it.
	anchorSocket = "@dogged-anchor"
	// firstWait is how long a container that has just started waits for a session.
	firstWait = 30 * time.Second
	// lastWait is how long it waits for another once the last has gone.
	lastWait = 2 * time.Second
)

// anchor is the first process of the agent's container. Each session that has joined
// keeps a connection to it, and it returns when there is none. So the container stops
// even if no Dogged is left to stop it.
func anchor() int {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT)
	l, err := net.Listen("unix", anchorSocket)
	if err != nil {
		fmt.Fprintln(os.Stderr, "listening for sessions:", err)
		return 1
	}
	changes := make(chan int)
	go countSessions(l, changes)
	for sessions, idle := 0, time.After(firstWait); ; {
		select {
		case change := <-changes:
			if sessions, idle = sessions+change, nil; sessions == 0 {
				idle = time.After(lastWait)
			}
		case <-idle:
			return 0
		case <-stop:
			return 0
		}
	}
}

// countSessions sends 1 for each connection, before it is welcomed, and -1 when it ends.
func countSessions(l net.Listener, changes chan<- int) {
	for {
		conn, err := l.Accept()
		if err != nil { // out of file descriptors, for now
			time.Sleep(50 * time.Millisecond)
			continue
		}
		changes <- 1
		go func() {
			defer conn.Close()
			_, _ = conn.Write([]byte{'\n'}) // if this fails, so does the read
			_, _ = io.Copy(io.Discard, conn)
			changes <- -1
		}()
	}
}

// joinAnchor returns once the anchor counts this session. The connection ends with the
// agent's container.
func joinAnchor() (net.Conn, error) {
	conn, err := net.Dial("unix", anchorSocket)
	for limit := time.Now().Add(lastWait); err != nil && time.Now().Before(limit); { // it may not listen yet
		time.Sleep(10 * time.Millisecond)
		conn, err = net.Dial("unix", anchorSocket)
	}
	if err != nil {
		return nil, err
	}
	_, err = conn.Read(make([]byte, 1))
	return conn, err
}
