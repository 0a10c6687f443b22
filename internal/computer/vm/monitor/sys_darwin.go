package monitor

import "syscall"

// Here it is left to the resident, which stops the machine when its serial port is hung up.
func dieWithParent() *syscall.SysProcAttr { return nil }

var confinement []string
