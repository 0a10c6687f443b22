package guest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"testing"

	"github.com/hashicorp/yamux"

	"github.com/dogged/dogged/internal/computer"
)

// impostor opens a computer whose guest is played by the test, once it has been greeted.
func impostor(t *testing.T, network computer.Network) (*Computer, <-chan *yamux.Session) {
	muxes := make(chan *yamux.Session, 1)
	c, err := Open(Options{Dir: "/", Session: "s", Network: network, Dial: func(context.Context) (io.ReadWriteCloser, error) {
		outer, inner := net.Pipe()
		go func() {
			if welcome(inner, new(hello)) == nil && send(inner, &reply{}) == nil {
				mux, _ := yamux.Server(inner, Multiplexing())
				muxes <- mux
			}
		}()
		return outer, nil
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Disconnect)
	return c, muxes
}

func TestBadRepliesDropTheConnection(t *testing.T) {
	encode := func(r reply) []byte {
		var buf bytes.Buffer
		_ = send(&buf, &r)
		return buf.Bytes()
	}
	for name, answer := range map[string][]byte{
		"a huge message":      {0xff, 0xff, 0xff, 0xff},
		"a huge list":         {0, 0, 0, 6, 0, 0, 0xfe, 0xff, 0xff, 0x7f},
		"a name with a slash": encode(reply{infos: []fileInfo{{name: "../file"}}}),
		"the parent's name":   encode(reply{infos: []fileInfo{{name: ".."}}}),
	} {
		c, muxes := impostor(t, computer.Network{})
		go func() {
			if stream, err := (<-muxes).AcceptStream(); err == nil {
				_, _ = stream.Write(answer)
			}
		}()
		if _, err := c.ReadDir("."); !errors.Is(err, errGarbled) || !errors.Is(err, ErrLost) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

// counter serves on loopback. It reads to the end, and only then answers how much there was.
func counter(t *testing.T) int {
	l, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			n, _ := io.Copy(io.Discard, conn)
			_, _ = conn.Write([]byte{'0' + byte(n)})
			conn.Close()
		}
	}()
	return l.Addr().(*net.TCPAddr).Port
}

func TestOnlyListedExitsLeadOut(t *testing.T) {
	listed, served, other := counter(t), counter(t), counter(t)
	c, muxes := impostor(t, computer.Network{Ports: []int{listed, served}, ServePort: func(port int, conn net.Conn) bool {
		if port != listed {
			_, _ = io.WriteString(conn, "served")
			conn.Close()
		}
		return port != listed
	}})
	if _, err := c.connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	mux := <-muxes
	for e, want := range map[exit]string{
		{port: listed}: "5", {port: served}: "served", {port: other}: "", {port: listed, socket: t.TempDir()}: "", {}: "",
	} {
		stream, err := mux.OpenStream()
		if err != nil {
			t.Fatal(err)
		}
		_ = send(stream, &e)
		_, _ = io.WriteString(stream, "hello")
		stream.Close()
		if got, _ := io.ReadAll(stream); string(got) != want {
			t.Errorf("%s answered %q, want %q", e, got, want)
		}
	}
}

func FuzzReply(f *testing.F) {
	var seed bytes.Buffer
	_ = send(&seed, &reply{fault: fault{"text", 1}, infos: []fileInfo{{name: "a", size: 1}}, data: []byte("data"), more: true})
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second reply
		if receive(bytes.NewReader(data), &first, largestReply) != nil {
			return
		}
		_ = errors.Unwrap(first.fault)
		var again bytes.Buffer
		_ = send(&again, &first)
		if err := receive(&again, &second, largestReply); err != nil || !bytes.Equal(first.data, second.data) || first.fault != second.fault {
			t.Errorf("%+v came back as %+v (%v)", first, second, err)
		}
	})
}
