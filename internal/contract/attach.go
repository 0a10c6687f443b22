package contract

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/picture"
	"github.com/dogged/dogged/internal/textfile"
)

// Attachments are restated whole after every compaction, so they are bounded.
const (
	MaxAttachments   = 10
	maxAttachedFile  = 32 << 20
	maxAttachedText  = 256 << 10
	attachmentAdvice = "put it in the workspace and name it in the objective instead"
)

// AttachFile reads one of the person's files as an attachment.
func AttachFile(path string) (event.Attachment, error) {
	file, err := os.Open(path)
	if err != nil {
		return event.Attachment{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxAttachedFile+1))
	if err != nil {
		return event.Attachment{}, err
	}
	return Attach(filepath.Base(path), data)
}

// Attach makes an attachment of an image or a text file.
func Attach(name string, data []byte) (event.Attachment, error) {
	a := event.Attachment{Name: name}
	if len(data) > maxAttachedFile {
		return a, fmt.Errorf("%s is over %s; %s", name, output.Bytes(maxAttachedFile), attachmentAdvice)
	}
	if picture.Is(data) {
		image, err := picture.Load(data)
		if err != nil {
			return a, fmt.Errorf("%s: %w", name, err)
		}
		a.Image = &image
		return a, nil
	}
	var err error
	if a.Text, _, err = textfile.Decode(data); err != nil {
		return a, fmt.Errorf("%s is neither text nor a PNG, JPEG, GIF or WebP image; %s", name, attachmentAdvice)
	}
	if len(a.Text) > maxAttachedText {
		return a, fmt.Errorf("%s is over %s of text; %s", name, output.Bytes(maxAttachedText), attachmentAdvice)
	}
	return a, nil
}
