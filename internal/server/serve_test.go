package server_test

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/client"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/server"
)

func (r *rig) wantOpen(want int64) {
	r.Helper()
	synctest.Wait()
	if got := r.open.Load(); got != want {
		r.Errorf("%d requests are open, want %d", got, want)
	}
}

func TestStoppingEndsStreamsAtOnce(t *testing.T) {
	for name, f := range map[string]*fake{"a quiet session": {}, "a dead reader": endless(new(atomic.Int64))} {
		t.Run(name, func(t *testing.T) {
			run(t, f, func(r *rig) {
				resp := r.ask(events+"?after=4", "")
				r.wantOpen(1)
				go r.stop()
				r.wantOpen(0)
				if _, err := io.ReadAll(resp.Body); err == nil {
					r.Error("the stream looks complete")
				}
			})
		})
	}
}

func TestStoppingLetsAMessageFinish(t *testing.T) {
	slowDisk := func() error {
		time.Sleep(time.Second)
		return nil
	}
	run(t, &fake{fail: slowDisk}, func(r *rig) {
		conn := r.dial(request("POST /v1/sessions/s1/messages", "{}"))
		r.wantOpen(1)
		go r.stop()
		r.want(r.receive(conn), 200, "m1")
	})
}

func TestStoppingCutsOffWhatOutlastsTheGrace(t *testing.T) {
	run(t, &fake{}, func(r *rig) {
		r.dial(request("POST /v1/sessions", "", "Content-Length: 100"))
		r.wantOpen(1)
		r.stop()
		r.wantOpen(0)
	})
}

func TestSlowClientsAreDropped(t *testing.T) {
	large := func(w io.Writer) error {
		_, err := w.Write(make([]byte, 1<<20))
		return err
	}
	for name, text := range map[string]string{
		"says nothing":         "",
		"never ends a header":  "GET /healthz HTTP/1.1\r\n",
		"never sends a body":   request("POST /v1/sessions", "", "Content-Length: 100"),
		"never reads a reply":  request("GET /v1/commands", ""),
		"never reads a backup": request("GET /v1/backup", ""),
	} {
		t.Run(name, func(t *testing.T) {
			run(t, &fake{write: large}, func(r *rig) {
				conn := r.dial(text)
				time.Sleep(15 * time.Minute)
				r.wantOpen(0)
				if n, err := conn.Read(make([]byte, 1)); n > 0 || err == nil {
					r.Error("the connection is still open")
				}
			})
		})
	}
}

func TestTLS(t *testing.T) {
	opts := loopbackCertificate(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	h := server.Handler(server.Options{Service: func(event.Person) api.Service { return &fake{} }, Authenticate: authenticate})
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context(), listener, h, opts) }()
	t.Cleanup(func() { must(t, <-ended) })

	address := "https://" + listener.Addr().String()
	wary, err := client.New(address, "owner", client.Options{})
	must(t, err)
	if err := wary.Healthy(t.Context()); err == nil || !strings.Contains(err.Error(), "ca_file") {
		t.Errorf("with an unknown certificate: %v; want advice on ca_file", err)
	}
	trusting, err := client.New(address, "owner", client.Options{CAFile: opts.CertFile})
	must(t, err)
	got, err := collect(trusting.Events(t.Context(), "s1", 0, false))
	if err != nil || len(got) != len(items) {
		t.Errorf("got %d items, %v; want %d", len(got), err, len(items))
	}
}

func TestHalfOfTLSIsRefused(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	err = server.Serve(t.Context(), listener, http.NotFoundHandler(), server.ServeOptions{KeyFile: "key.pem"})
	if err == nil || !strings.Contains(err.Error(), "both files") {
		t.Errorf("Serve: %v; want it to ask for both files", err)
	}
}

// loopbackCertificate saves httptest's own certificate.
func loopbackCertificate(t *testing.T) server.ServeOptions {
	donor := httptest.NewTLSServer(nil)
	defer donor.Close()
	cert := donor.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(cert.PrivateKey)
	must(t, err)
	save := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	return server.ServeOptions{CertFile: save("CERTIFICATE", cert.Certificate[0]), KeyFile: save("PRIVATE KEY", key)}
}

func TestLargeUploads(t *testing.T) {
	s := httptest.NewServer(server.Handler(server.Options{Service: func(event.Person) api.Service { return &fake{} }, Authenticate: authenticate}))
	defer s.Close()
	send := func(token string, size int) error {
		c, err := client.New(s.URL, token, client.Options{})
		must(t, err)
		_, err = c.Send(t.Context(), "s1", api.Message{Files: []api.File{{Name: "large.png", Data: make([]byte, size)}}})
		return err
	}
	must(t, send("owner", 2<<20))
	// The server refuses these while the client is still writing.
	for token, want := range map[string]api.Code{"owner": api.TooLarge, "wrong": api.Unauthorized} {
		err := send(token, 37<<20)
		if got, ok := errors.AsType[*api.Error](err); !ok || got.Code != want {
			t.Errorf("with the token %q: %v; want %s", token, err, want)
		}
	}
}
