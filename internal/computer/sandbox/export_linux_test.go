package sandbox

import "github.com/dogged/dogged/internal/computer"

// OpenOnOldLandlock uses no more of Landlock than a kernel with an earlier ABI has.
func OpenOnOldLandlock(abi int, spec computer.Spec) (computer.Computer, computer.Enforcement, error) {
	b := landlock{abi: min(abi, landlockABI())}
	c, err := open(b, spec)
	return c, b.enforcement(), err
}
