// Package webhook checks the signatures of deliveries, as GitHub and Standard Webhooks make them, and makes the latter.
package webhook

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The ways of signing.
const (
	GitHub   = "github"
	Standard = "standard"
)

const (
	tolerance      = 5 * time.Minute
	standardPrefix = "whsec_"
	shortestSecret = 16
)

// ErrUnsigned is all that a sender is told of a delivery that cannot be believed.
var ErrUnsigned = errors.New("there is no such webhook, or the signature is missing, wrong or stale; check the address, the secret and the clock")

// Delivery is a request that was signed.
type Delivery struct {
	// ID is the same when it is sent again.
	ID    string
	Event string // its kind, if the sender names one beside the body
}

// CheckKind refuses an unknown way of signing.
func CheckKind(kind string) error {
	if kind != GitHub && kind != Standard {
		return fmt.Errorf("%q is not a way of signing; give github or standard", kind)
	}
	return nil
}

// NewSecret returns a secret that suits both kinds.
func NewSecret() string {
	return standardPrefix + base64.StdEncoding.EncodeToString([]byte(rand.Text() + rand.Text())[:48])
}

// CheckSecret refuses a secret that is too weak, or that the kind cannot use.
func CheckSecret(kind, secret string) error {
	if key, err := keyOf(kind, secret); err != nil || len(key) < shortestSecret {
		return fmt.Errorf("the secret needs at least %d bytes and, for standard, to be whsec_ and then base64", shortestSecret)
	}
	return nil
}

func keyOf(kind, secret string) ([]byte, error) {
	if kind == GitHub {
		return []byte(secret), nil
	}
	return base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, standardPrefix))
}

// Verify returns the delivery, or ErrUnsigned.
func Verify(kind, secret string, header http.Header, body []byte, now time.Time) (Delivery, error) {
	key, err := keyOf(kind, secret)
	if err != nil || len(key) == 0 {
		return Delivery{}, ErrUnsigned
	}
	if kind == GitHub {
		mac := hmac.New(sha256.New, key)
		mac.Write(body)
		signature := hex.EncodeToString(mac.Sum(nil))
		if !hmac.Equal([]byte(header.Get("X-Hub-Signature-256")), []byte("sha256="+signature)) {
			return Delivery{}, ErrUnsigned
		}
		return Delivery{ID: header.Get("X-GitHub-Delivery"), Event: header.Get("X-GitHub-Event")}, nil
	}
	id, stamp := header.Get("Webhook-Id"), header.Get("Webhook-Timestamp")
	if seconds, err := strconv.ParseInt(stamp, 10, 64); err != nil || now.Sub(time.Unix(seconds, 0)).Abs() > tolerance {
		return Delivery{}, ErrUnsigned
	}
	want := []byte(standardSignature(key, id, stamp, body))
	for signature := range strings.FieldsSeq(header.Get("Webhook-Signature")) {
		if hmac.Equal([]byte(signature), want) {
			return Delivery{ID: id}, nil
		}
	}
	return Delivery{}, ErrUnsigned
}

// Sign returns the headers of a standard delivery.
func Sign(secret, id string, body []byte, now time.Time) (http.Header, error) {
	key, err := keyOf(Standard, secret)
	stamp := strconv.FormatInt(now.Unix(), 10)
	return http.Header{"Webhook-Id": {id}, "Webhook-Timestamp": {stamp}, "Webhook-Signature": {standardSignature(key, id, stamp, body)}}, err
}

func standardSignature(key []byte, id, stamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + stamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
