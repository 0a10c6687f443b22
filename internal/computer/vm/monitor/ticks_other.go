//go:build !amd64

package monitor

// tickKHz is the rate of an emulated processor's time stamp counter. Here QEMU counts nanoseconds.
func tickKHz() int64 { return 1e6 }
