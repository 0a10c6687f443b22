// Package resident is Dogged's own program inside a virtual machine. It sets the system
// up, and then serves the streams that the machine's keeper opens.
package resident

import "time"

// Arg makes any Linux program that links this package a resident, if it is the only argument.
const Arg = "--dogged-resident"

// Op is what a stream is for.
type Op string

// The first three hand the stream over. The others are answered by a Reply.
const (
	Serve         Op = "serve"           // to a guest.Server that keeps processes
	ServeReadOnly Op = "serve read-only" // to a guest of its own, which cannot change Dir
	Mirror        Op = "mirror"          // to a mirror.Server
	Greet         Op = "greet"           // sets the clock to Now, and makes room for Holder and its Sockets
	Dismiss       Op = "dismiss"         // ends the processes of Holder
	Release       Op = "release"         // forgets Holder, as soon as it has no processes
	Flush         Op = "flush"           // writes everything to the disk
)

// Request opens a stream.
type Request struct {
	Op      Op
	Dir     string    `json:",omitempty"`
	Holder  string    `json:",omitempty"`
	Sockets []string  `json:",omitempty"`
	Now     time.Time `json:",omitzero"`
}

// Reply has an empty Error if all went well.
type Reply struct{ Error string }
