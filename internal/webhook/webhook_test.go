package webhook_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/webhook"
)

// The vectors are those that GitHub and Standard Webhooks publish.
func TestVerify(t *testing.T) {
	const hubSecret, standardSecret = "It's a Secret to Everybody", "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	const hubBody, standardBody = "Hello, World!", `{"test": 2432232314}`
	hub := http.Header{"X-Hub-Signature-256": {"sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"}}
	standard := http.Header{
		"Webhook-Id": {"msg_p5jXN8AQM9LWM0D4loKWxJek"}, "Webhook-Timestamp": {"1614265330"},
		"Webhook-Signature": {"v1,b2xk v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="},
	}
	for _, c := range []struct {
		name, kind, secret, body string
		header                   http.Header
		late                     time.Duration
		ok                       bool
	}{
		{"github", webhook.GitHub, hubSecret, hubBody, hub, 0, true},
		{"another body", webhook.GitHub, hubSecret, hubBody + " ", hub, 0, false},
		{"no secret", webhook.GitHub, "", hubBody, hub, 0, false},
		{"no signature", webhook.GitHub, hubSecret, hubBody, http.Header{}, 0, false},
		{"standard", webhook.Standard, standardSecret, standardBody, standard, 4 * time.Minute, true},
		{"stale", webhook.Standard, standardSecret, standardBody, standard, 6 * time.Minute, false},
		{"from the future", webhook.Standard, standardSecret, standardBody, standard, -6 * time.Minute, false},
		{"another secret", webhook.Standard, webhook.NewSecret(), standardBody, standard, 0, false},
		{"the other kind", webhook.Standard, standardSecret, hubBody, hub, 0, false},
	} {
		if _, err := webhook.Verify(c.kind, c.secret, c.header, []byte(c.body), time.Unix(1614265330, 0).Add(c.late)); (err == nil) != c.ok {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
