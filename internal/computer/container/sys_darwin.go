package container

import "golang.org/x/sys/unix"

// Engines run in a virtual machine here, which writes shared files as the user.
const rootIsReal = false

func limitArgs() []string { return nil }

const hangUp = unix.POLLHUP
