package vault

import (
	"errors"
	"io"
)

// MaskStream is Mask for all that write writes, which is passed on to w.
func (v *Vault) MaskStream(w io.Writer, write func(io.Writer) error) error {
	c, err := v.load()
	if err != nil {
		return err
	}
	if c.masker == nil { // there are no secrets
		return write(w)
	}
	masking := &maskingWriter{masker: c.masker, to: w}
	return errors.Join(write(masking), masking.pass(true))
}
