package wire

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"
)

func TestALineLeavesNothingForTheNextConnection(t *testing.T) {
	near, far := net.Pipe()
	defer near.Close()
	go func() {
		for line, err := NewLine(far), error(nil); err == nil; {
			conn := line.Next()
			_, _ = io.Copy(conn, conn)
			err = conn.Close()
		}
	}()
	line := NewLine(near)
	for _, word := range []string{"first", "second", "third"} {
		conn, echo := line.Next(), make([]byte, len(word))
		_, err := io.WriteString(conn, word+", and more that is never read")
		if _, readErr := io.ReadFull(conn, echo); errors.Join(err, readErr, conn.Close()) != nil || string(echo) != word {
			t.Fatalf("sent %s and got %s: %v, %v", word, echo, err, readErr)
		}
		if _, err := conn.Write(echo); !errors.Is(err, net.ErrClosed) {
			t.Errorf("a write after Close gave %v", err)
		}
	}
}

func TestALineThatBreaksIsNotClosedCleanly(t *testing.T) {
	near, far := net.Pipe()
	far.Close()
	if err := NewLine(near).Next().Close(); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("Close = %v", err)
	}
}

func TestAHugeMessageIsRefused(t *testing.T) {
	if err := Receive(strings.NewReader("\xff\xff\xff\xff"), new(any)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("Receive = %v", err)
	}
}
