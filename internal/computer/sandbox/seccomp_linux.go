package sandbox

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"slices"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A refusal fails the system calls that pass all of its tests.
type refusal struct {
	errno unix.Errno
	tests []test
}

// A test looks at one word of seccomp_data in seccomp(2).
type test struct {
	offset, mask uint32
	cond         bpf.JumpTest
	value        uint32
}

const (
	numberOffset, archOffset, argsOffset = 0, 4, 16
	allBits                              = ^uint32(0)
)

// arg tests the low half of an argument, on a little-endian machine.
func arg(n uint32, cond bpf.JumpTest, value uint32) test {
	return test{argsOffset + 8*n, allBits, cond, value}
}

func refuse(call uint32, errno unix.Errno, tests ...test) refusal {
	return refusal{errno, append([]test{{numberOffset, allBits, bpf.JumpEqual, call}}, tests...)}
}

// commonFilter closes what no namespace and no path covers.
func commonFilter() []refusal {
	return []refusal{
		// The kernel's keyrings hold the user's keys.
		refuse(unix.SYS_KEYCTL, unix.ENOSYS), refuse(unix.SYS_ADD_KEY, unix.ENOSYS), refuse(unix.SYS_REQUEST_KEY, unix.ENOSYS),
		// A user namespace would give capabilities back.
		refuse(unix.SYS_UNSHARE, unix.EPERM, arg(0, bpf.JumpBitsSet, unix.CLONE_NEWUSER)),
		refuse(unix.SYS_CLONE, unix.EPERM, arg(0, bpf.JumpBitsSet, unix.CLONE_NEWUSER)),
		// These act out of a filter's sight. Programs fall back on the older calls.
		refuse(unix.SYS_CLONE3, unix.ENOSYS), refuse(unix.SYS_IO_URING_SETUP, unix.ENOSYS),
		// Other families, such as vsock and Bluetooth, lead off the machine.
		refuse(unix.SYS_SOCKET, unix.EAFNOSUPPORT, arg(0, bpf.JumpNotEqual, unix.AF_UNIX), arg(0, bpf.JumpNotEqual, unix.AF_INET),
			arg(0, bpf.JumpNotEqual, unix.AF_INET6), arg(0, bpf.JumpNotEqual, unix.AF_NETLINK)),
	}
}

// tcpOnlyFilter leaves only the way into the network that Landlock watches: connect, on TCP.
func tcpOnlyFilter() []refusal {
	const typeBits = 0xf
	filter := []refusal{
		refuse(unix.SYS_SENDTO, unix.EOPNOTSUPP, arg(3, bpf.JumpBitsSet, unix.MSG_FASTOPEN)),
		refuse(unix.SYS_SENDMSG, unix.EOPNOTSUPP, arg(2, bpf.JumpBitsSet, unix.MSG_FASTOPEN)),
		refuse(unix.SYS_SENDMMSG, unix.EOPNOTSUPP, arg(3, bpf.JumpBitsSet, unix.MSG_FASTOPEN)),
	}
	for _, family := range []uint32{unix.AF_INET, unix.AF_INET6} {
		inet := arg(0, bpf.JumpEqual, family)
		notStream := arg(1, bpf.JumpNotEqual, unix.SOCK_STREAM)
		notStream.mask = typeBits
		filter = append(filter,
			refuse(unix.SYS_SOCKET, unix.EACCES, inet, notStream),
			refuse(unix.SYS_SOCKET, unix.EPROTONOSUPPORT, inet, arg(2, bpf.JumpNotEqual, 0), arg(2, bpf.JumpNotEqual, unix.IPPROTO_TCP)),
		)
	}
	return filter
}

func assemble(filter []refusal) ([]bpf.RawInstruction, error) {
	const x32Bit = 0x40000000
	arch, ok := map[string]uint32{
		"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64, "riscv64": unix.AUDIT_ARCH_RISCV64,
	}[runtime.GOARCH]
	if !ok {
		return nil, fmt.Errorf("there is no filter of system calls for %s", runtime.GOARCH)
	}
	// The calls of another architecture have other numbers.
	foreign := []refusal{
		{unix.ENOSYS, []test{{archOffset, allBits, bpf.JumpNotEqual, arch}}},
		{unix.ENOSYS, []test{{numberOffset, allBits, bpf.JumpGreaterOrEqual, x32Bit}}},
	}
	var program []bpf.Instruction
	for _, r := range slices.Concat(foreign, filter) {
		for i, t := range r.tests {
			const testSize = 3
			toNext := uint8(testSize*(len(r.tests)-1-i) + 1)
			program = append(program,
				bpf.LoadAbsolute{Off: t.offset, Size: 4},
				bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: t.mask},
				bpf.JumpIf{Cond: t.cond, Val: t.value, SkipFalse: toNext},
			)
		}
		program = append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(r.errno)})
	}
	return bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
}

// filterFile returns a pipe that holds a filter as the kernel takes it.
func filterFile(filter []refusal) (*os.File, error) {
	program, err := assemble(filter)
	if err != nil {
		return nil, err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if err := binary.Write(w, binary.NativeEndian, program); err != nil { // it is far smaller than a pipe
		r.Close()
		return nil, err
	}
	return r, nil
}
