package vault

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/dogged/dogged/internal/computer"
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

// MaskFiles returns files whose content is masked as it is read. A tool that shows only
// part of a line needs that, since part of a secret could not be masked afterwards.
func (v *Vault) MaskFiles(files computer.Files) computer.Files { return maskingFiles{files, v} }

type maskingFiles struct {
	computer.Files
	vault *Vault
}

func (f maskingFiles) Open(name string) (fs.File, error) {
	c, err := f.vault.load()
	if err != nil {
		return nil, err
	}
	file, err := f.Files.Open(name)
	if err != nil || c.masker == nil {
		return file, err
	}
	masked := &maskingFile{File: file}
	masked.writer = maskingWriter{masker: c.masker, to: &masked.ready}
	return masked, nil
}

type maskingFile struct {
	fs.File
	writer maskingWriter
	ready  bytes.Buffer
	err    error // the file's, for once ready is empty
}

func (f *maskingFile) Read(p []byte) (int, error) {
	for f.ready.Len() == 0 && f.err == nil && len(p) > 0 {
		var n int
		n, f.err = f.File.Read(p)
		_, _ = f.writer.Write(p[:n]) // a buffer takes everything
		if f.err != nil {
			_ = f.writer.pass(true)
		}
	}
	if f.ready.Len() == 0 {
		return 0, f.err
	}
	return f.ready.Read(p)
}
