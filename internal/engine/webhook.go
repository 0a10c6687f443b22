package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
	"github.com/dogged/dogged/internal/webhook"
)

// webhookLogin names a webhook's secret in the vault, where no command gets it.
func webhookLogin(session string) string { return "webhook " + session }

// SetWebhookSecret keeps the secret of the job that is about to be created with this id.
func (e *Engine) SetWebhookSecret(session, secret string) error {
	return e.Vault.SetLogin(webhookLogin(session), []byte(secret), secret)
}

// ReceiveWebhook stores a delivery for its job and for each session that sleeps on it, and
// wakes them. When it returns nil the delivery is on the disk, and a repeat does nothing.
func (e *Engine) ReceiveWebhook(ctx context.Context, name string, header http.Header, body []byte) error {
	id, err := e.Store.FindJob(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return webhook.ErrUnsigned
	} else if err != nil {
		return err
	}
	s, err := e.Store.Load(ctx, id)
	if err != nil {
		return err
	}
	secret, err := e.Vault.Login(webhookLogin(id))
	if err != nil {
		return err
	}
	delivery, err := webhook.Verify(s.Job.Webhook, string(secret), header, body, e.Now())
	if err != nil || delivery.Event == "ping" {
		return err
	}
	say := session.Say{ID: deliveryID(delivery, body), Text: e.deliveryText(name, delivery, body, s.Room())}
	if earlier, _ := e.Store.Message(ctx, id, say.ID); earlier != nil { // if this fails, the append still refuses a repeat
		return nil
	}
	sleepers, err := e.Store.SleepingOn(ctx, name)
	if err != nil {
		return err
	}
	// The job is last, so that a delivery which was cut short is not taken for a repeat.
	for _, to := range append(sleepers, id) {
		if err := e.SubmitAs(ctx, to, event.Person{Name: name, Outside: event.Webhook}, say); err != nil && !errors.Is(err, store.ErrRepeated) {
			return err
		}
		if e.Wake != nil {
			e.Wake(to)
		}
	}
	return nil
}

// deliveryID goes by the body if the sender gave no id.
func deliveryID(d webhook.Delivery, body []byte) string {
	if d.ID != "" {
		body = []byte(d.ID)
	}
	return fmt.Sprintf("#webhook %.16x", sha256.Sum256(body))
}

func (e *Engine) deliveryText(name string, d webhook.Delivery, body []byte, room int) string {
	heading := strings.TrimSpace(fmt.Sprintf("webhook %s %.100s", name, d.Event))
	return output.Clip(e.Vault.Redact(strings.ToValidUTF8(heading+"\n"+string(body), "\uFFFD")), room)
}

// checkSleep refuses a sleep on a webhook that does not exist.
func (d *Driver) checkSleep(ctx context.Context, r session.Sleep) error {
	if r.For != event.ForWebhook {
		return nil
	}
	if j := d.state.Job; j != nil && j.Webhook != "" && j.Name != r.Subject {
		return errors.New("a webhook's job hears no other webhook; sleep for a time, and then look")
	}
	if id, err := d.engine.Store.FindJob(ctx, r.Subject); err == nil {
		if s, err := d.engine.Store.Load(ctx, id); err != nil || s.Job.Webhook != "" {
			return err
		}
	}
	return fmt.Errorf("there is no webhook named %q; the owner makes one with `dogged schedule add %[1]s --webhook github`", r.Subject)
}
