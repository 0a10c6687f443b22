package guest

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"syscall"
	"time"

	"github.com/hashicorp/yamux"
)

// Greeting opens a connection, first from outside and then from the guest. Its number
// changes with the protocol. A hello and its reply follow, and then multiplexed streams.
const Greeting = greetingStart + "001\n"

const greetingStart = "dogged guest "

// patience is how long a guest may take over something that needs no waiting. After
// that it is taken for hung, and the connection is dropped.
const patience = 2 * time.Minute

// Multiplexing configures the streams that share a connection to a computer.
func Multiplexing() *yamux.Config {
	config := yamux.DefaultConfig()
	config.EnableKeepAlive = false // an idle computer does nothing, and may be paused
	config.StreamOpenTimeout = 0
	config.ConnectionWriteTimeout = patience
	config.LogOutput = io.Discard
	return config
}

// A hello says what computer the outer half wants.
type hello struct {
	dir, session, holder string
	env                  []string
	roots                []byte
	proxy                bool
	exits                []exit
}

func (h *hello) fields(c *codec) {
	text(c, &h.dir)
	text(c, &h.session)
	text(c, &h.holder)
	list(c, &h.env, text)
	text(c, &h.roots)
	flag(c, &h.proxy)
	list(c, &h.exits, func(c *codec, e *exit) { e.fields(c) })
}

// An exit is a port or a socket of the host. The zero exit is the proxy. It opens each
// stream that comes from the guest.
type exit struct {
	port   int
	socket string
}

func (e *exit) fields(c *codec) {
	number(c, &e.port)
	text(c, &e.socket)
}

type op int

// A stream from outside carries one request after another, each with one reply unless
// it is said otherwise here.
const (
	opStart op = iota + 1 // replies with an id; then, for as long as there is more, with output; then with the exit status
	opEnd                 // of the process with an id
	opEndLeftovers
	opBusy // replies with 1 or 0
	opClose
	opOpen // replies with a file's information and first chunk
	opRead // the next chunk of the file that this stream opened
	opStat
	opLstat
	opReadDir // replies for as long as there is more
	opReadLink
	opWrite // further requests follow for as long as there is more
	opAbort // takes the place of one of those
	opSymlink
	opRemove
	// opConverse is opStart for a dialogue. All that follows it on its stream is the
	// command's input, and a reply with the number standardError holds its errors.
	opConverse
)

const standardError = 2

type request struct {
	op     op
	name   string
	data   []byte // a script, a link's target or a chunk of a file
	env    []string
	number int // a file's mode or a process's id
	more   bool
}

func (r *request) fields(c *codec) {
	number(c, &r.op)
	text(c, &r.name)
	text(c, &r.data)
	list(c, &r.env, text)
	number(c, &r.number)
	flag(c, &r.more)
}

type reply struct {
	fault  fault
	infos  []fileInfo
	data   []byte
	number int // a process's id or exit status
	more   bool
}

func (r *reply) fields(c *codec) {
	text(c, &r.fault.text)
	number(c, &r.fault.errno)
	list(c, &r.infos, func(c *codec, info *fileInfo) { info.fields(c) })
	text(c, &r.data)
	number(c, &r.number)
	flag(c, &r.more)
}

// errnos are sent by their place here, since the halves may run on different systems.
var errnos = []syscall.Errno{
	syscall.ENOENT, syscall.EEXIST, syscall.EACCES, syscall.EPERM, syscall.EROFS, syscall.EISDIR, syscall.ENOTDIR,
	syscall.ENOTEMPTY, syscall.ELOOP, syscall.ENOSPC, syscall.EDQUOT, syscall.EINVAL, syscall.EBUSY, syscall.ENAMETOOLONG,
}

// A fault is an error that happened inside. The zero fault is none.
type fault struct {
	text  string
	errno int // counted from 1
}

func failed(err error) reply {
	if err == nil {
		return reply{}
	}
	errno, _ := errors.AsType[syscall.Errno](err)
	return reply{fault: fault{err.Error(), slices.Index(errnos, errno) + 1}}
}

func (r *reply) err() error {
	if r.fault.text == "" {
		return nil
	}
	return r.fault
}

func (f fault) Error() string { return f.text }

func (f fault) Unwrap() error {
	if f.errno < 1 || f.errno > len(errnos) {
		return nil
	}
	return errnos[f.errno-1]
}

// fileInfo is a fs.FileInfo and a fs.DirEntry.
type fileInfo struct {
	name               string
	mode               fs.FileMode
	size, mtime, ctime int64
	inode              uint64
}

func describe(info fs.FileInfo) fileInfo {
	i := fileInfo{name: info.Name(), mode: info.Mode(), size: info.Size(), mtime: info.ModTime().UnixNano()}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		i.ctime, i.inode = changeTime(stat).Nano(), stat.Ino
	}
	return i
}

func (i *fileInfo) fields(c *codec) {
	text(c, &i.name)
	number(c, &i.mode)
	number(c, &i.size)
	number(c, &i.mtime)
	number(c, &i.ctime)
	number(c, &i.inode)
}

func (i *fileInfo) Name() string               { return i.name }
func (i *fileInfo) Size() int64                { return max(i.size, 0) }
func (i *fileInfo) Mode() fs.FileMode          { return i.mode }
func (i *fileInfo) Type() fs.FileMode          { return i.mode.Type() }
func (i *fileInfo) ModTime() time.Time         { return time.Unix(0, i.mtime) }
func (i *fileInfo) IsDir() bool                { return i.mode.IsDir() }
func (i *fileInfo) Info() (fs.FileInfo, error) { return i, nil }

// Sys holds the inode and the change time, by which snapshots know an unchanged file.
func (i *fileInfo) Sys() any {
	stat := &syscall.Stat_t{Ino: i.inode}
	*changeTime(stat) = syscall.NsecToTimespec(i.ctime)
	return stat
}
