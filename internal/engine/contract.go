package engine

import (
	"context"
	"slices"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/contract"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/session"
)

// Admit makes a draft fit to be the contract of an existing session, as Start does for a new one.
func (e *Engine) Admit(ctx context.Context, s *session.State, draft *event.Contract) error {
	c, err := e.visit(s)
	if err != nil {
		return err
	}
	defer c.Close()
	return e.admit(ctx, c, s.Settings, draft)
}

// admit completes a contract, refuses one whose checks cannot run, and stores its images.
func (e *Engine) admit(ctx context.Context, c computer.Computer, settings event.Settings, draft *event.Contract) error {
	programs, err := contract.Complete(c, draft)
	if err != nil {
		return err
	}
	if len(settings.Setup) > 0 {
		programs = nil // the set-up may well install them
	}
	if err := contract.NeedPrograms(ctx, c, programs); err != nil {
		return err
	}
	draft.Attachments, err = e.StoreImages(draft.Attachments)
	return err
}

// StoreImages returns attachments whose images are stored, for an event to point to.
func (e *Engine) StoreImages(attachments []event.Attachment) ([]event.Attachment, error) {
	attachments = slices.Clone(attachments)
	for i, a := range attachments {
		if a.Image == nil || a.Image.Blob != "" {
			continue
		}
		stored, err := e.storeImage(*a.Image)
		if err != nil {
			return nil, err
		}
		attachments[i].Image = &stored
	}
	return attachments, nil
}

func (e *Engine) storeImage(image model.Image) (_ model.Image, err error) {
	image.Blob, err = e.Store.PutBlob(image.Data)
	image.Size = len(image.Data)
	return image, err
}
