package monitor

import (
	"context"
	"os"
	"runtime"
	"strings"
	"time"
)

// HasKVM reports whether this user may open /dev/kvm for an x86-64 guest.
func HasKVM() bool {
	device, err := os.OpenFile("/dev/kvm", os.O_RDWR, 0)
	return err == nil && device.Close() == nil && runtime.GOARCH == "amd64"
}

// KVMWorks reports whether QEMU can run a kernel with KVM. Inside another virtual
// machine the device may be there, and a guest on it hang.
func KVMWorks(ctx context.Context, program, kernel string) bool {
	if !HasKVM() {
		return false
	}
	const firstWord, wholeBoot = 2 * time.Second, 15 * time.Second
	var p process
	c := Config{Program: program, KVM: true}
	// With no disk, the kernel ends by saying so.
	if p.start(c, append(c.qemuBase(), "-M", "microvm", "-m", "256", "-kernel", kernel, "-append", "console=ttyS0 panic=-1 reboot=t")) != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, wholeBoot)
	defer cancel()
	began := time.Now()
	_ = p.until(ctx, func() (bool, error) { return p.LastWords() == "" && time.Since(began) > firstWord, nil }) // judged below
	p.Stop()
	return strings.Contains(p.LastWords(), "Unable to mount root")
}
