package guest_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/computertest"
	"github.com/dogged/dogged/internal/computer/guest"
)

func spawn(context.Context) (io.ReadWriteCloser, error) {
	return guest.Spawn(exec.Command(os.Args[0], guest.Arg))
}

func TestContract(t *testing.T) {
	computertest.Run(t, func(dir, session string) (computer.Computer, error) {
		return guest.Open(guest.Options{Dir: dir, Session: session, Dial: spawn})
	})
}
