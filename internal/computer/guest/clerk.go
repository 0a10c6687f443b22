package guest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"github.com/dogged/dogged/internal/computer"
)

// entriesAtOnce keeps a part of a folder's listing below largestReply.
const entriesAtOnce = 1000

// A clerk answers the requests of one stream.
type clerk struct {
	server *Server
	seat   *seat
	stream io.ReadWriteCloser
	file   fs.File // being read
}

func (c *clerk) serve() {
	defer c.stream.Close()
	defer c.closeFile()
	for {
		var r request
		if receive(c.stream, &r, largestRequest) != nil {
			return
		}
		if answer := c.answer(&r); send(c.stream, &answer) != nil || r.op == opConverse {
			return
		}
	}
}

// answer returns the last reply to a request.
func (c *clerk) answer(r *request) reply {
	switch r.op {
	case opStart, opConverse:
		return c.run(r)
	case opEnd:
		if p, ok := c.seat.processes.LoadAndDelete(r.number); ok {
			p.(computer.Process).End()
		}
		return reply{}
	case opEndLeftovers:
		return failed(errors.Join(c.server.dismissLeftovers(c.seat), c.seat.EndLeftovers(context.Background())))
	case opBusy:
		if c.seat.Busy() {
			return reply{number: 1}
		}
		return reply{}
	case opClose:
		return failed(c.server.dismiss(c.seat))
	case opOpen:
		return c.open(r.name)
	case opRead:
		return c.read(chunkSize)
	case opStat:
		return informed(c.seat.Stat(r.name))
	case opLstat:
		return informed(c.seat.Lstat(r.name))
	case opReadDir:
		return c.list(r.name)
	case opReadLink:
		target, err := c.seat.ReadLink(r.name)
		answer := failed(err)
		answer.data = []byte(target)
		return answer
	case opWrite:
		content := &upload{stream: c.stream, request: *r}
		err := c.seat.WriteFile(r.name, content, fs.FileMode(r.number))
		_, _ = io.Copy(io.Discard, content) // what follows a failure is not the next request
		return failed(err)
	case opAbort: // before the first chunk
		return reply{}
	case opSymlink:
		return failed(c.seat.Symlink(string(r.data), r.name))
	case opRemove:
		return failed(c.seat.Remove(r.name))
	default:
		return failed(fmt.Errorf("%w: request %d is unknown", errGarbled, r.op))
	}
}

func (c *clerk) run(r *request) reply {
	out := printer{stream: c.stream, turn: new(sync.Mutex)}
	cmd := computer.Command{Script: string(r.data), Env: r.env, Output: out}
	if r.op == opConverse {
		cmd.Dialogue = &computer.Dialogue{Input: c.stream, Errors: printer{c.stream, out.turn, standardError}}
	}
	out.turn.Lock() // the id is sent first
	p, err := c.seat.Start(context.Background(), cmd)
	if err != nil {
		return failed(err)
	}
	id := int(c.seat.lastID.Add(1))
	c.seat.processes.Store(id, p)
	_ = send(c.stream, &reply{number: id, more: true}) // the process outlives a dropped connection
	out.turn.Unlock()
	<-p.Done()
	return reply{number: p.ExitCode()}
}

// A printer sends one of a command's outputs.
type printer struct {
	stream io.Writer
	turn   *sync.Mutex
	number int
}

func (p printer) Write(data []byte) (int, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	return len(data), send(p.stream, &reply{data: data, number: p.number, more: true})
}

func informed(info fs.FileInfo, err error) reply {
	if err != nil {
		return failed(err)
	}
	return reply{infos: []fileInfo{describe(info)}}
}

func (c *clerk) list(name string) reply {
	entries, err := c.seat.ReadDir(name)
	if err != nil {
		return failed(err)
	}
	infos := make([]fileInfo, 0, min(len(entries), entriesAtOnce))
	for _, entry := range entries {
		if len(infos) == entriesAtOnce {
			if err := send(c.stream, &reply{infos: infos, more: true}); err != nil {
				return failed(err)
			}
			infos = infos[:0]
		}
		if info, err := entry.Info(); err == nil {
			infos = append(infos, describe(info))
		} else if !errors.Is(err, fs.ErrNotExist) { // the folder can be listed but not entered
			infos = append(infos, fileInfo{name: entry.Name(), mode: entry.Type()})
		}
	}
	return reply{infos: infos}
}

func (c *clerk) open(name string) reply {
	c.closeFile()
	file, err := c.seat.Open(name)
	if err != nil {
		return failed(err)
	}
	c.file = file
	info, err := file.Stat()
	if err != nil {
		c.closeFile()
		return failed(err)
	}
	// One byte more than the file has finds its end in the same round trip.
	answer := c.read(min(info.Size()+1, chunkSize))
	answer.infos = []fileInfo{describe(info)}
	return answer
}

func (c *clerk) read(size int64) reply {
	if c.file == nil {
		return failed(fs.ErrClosed)
	}
	data := make([]byte, size)
	n, err := io.ReadFull(c.file, data)
	if err == nil {
		return reply{data: data, more: true}
	}
	c.closeFile()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return reply{data: data[:n]}
	}
	return failed(err)
}

func (c *clerk) closeFile() {
	if c.file != nil {
		c.file.Close()
		c.file = nil
	}
}

// An upload is the content of a file that is being written.
type upload struct {
	stream  io.Reader
	request request // the latest, less what has been read
}

func (u *upload) Read(p []byte) (int, error) {
	for len(u.request.data) == 0 {
		if u.request.op == opAbort {
			return 0, io.ErrUnexpectedEOF
		}
		if !u.request.more {
			return 0, io.EOF
		}
		if u.request = (request{}); receive(u.stream, &u.request, largestRequest) != nil {
			u.request = request{op: opAbort}
		}
	}
	n := copy(p, u.request.data)
	u.request.data = u.request.data[n:]
	return n, nil
}
