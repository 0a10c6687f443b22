package transport

import (
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/model"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

func hello(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "hello "+r.Host) }

func listen(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// listenTLS starts a server with its own authority, and returns that one's file.
func listenTLS(t *testing.T) (server *httptest.Server, caFile string) {
	server = httptest.NewUnstartedServer(http.HandlerFunc(hello))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	caFile = filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return server, caFile
}

// send makes one request with a new client and copies the reply to w.
func send(t *testing.T, o Options, url string, w io.Writer) error {
	t.Helper()
	client, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, nil)
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	_, err = io.Copy(w, resp.Body)
	return err
}

func wantHello(t *testing.T, o Options, url string) {
	t.Helper()
	var got strings.Builder
	_, host, _ := strings.Cut(url, "://")
	if err := send(t, o, url, &got); err != nil || got.String() != "hello "+host {
		t.Errorf("%s gave %q, %v", url, &got, err)
	}
}

// wantFailure compares the message as a fragment.
func wantFailure(t *testing.T, o Options, url string, want model.Error) {
	t.Helper()
	got, ok := errors.AsType[*model.Error](send(t, o, url, io.Discard))
	if !ok || got.Fault != want.Fault || got.Billable != want.Billable || !strings.Contains(got.Message, want.Message) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestCertificates(t *testing.T) {
	server, caFile := listenTLS(t)
	wantFailure(t, Options{Getenv: env{}.get}, server.URL, model.Error{Fault: model.Rejected, Message: "ca_file"})
	wantHello(t, Options{Getenv: env{}.get, CAFile: caFile}, server.URL)
	wantHello(t, Options{Getenv: env{"SSL_CERT_FILE": caFile}.get}, server.URL)
	wantHello(t, Options{Getenv: env{"SSL_CERT_DIR": filepath.Dir(caFile)}.get}, server.URL)

	for _, bad := range []string{caFile + ".missing", "transport.go"} {
		if _, err := New(Options{CAFile: bad}); err == nil || !strings.Contains(err.Error(), bad) {
			t.Errorf("CAFile %s: %v", bad, err)
		}
	}
}

func TestBrokenConnections(t *testing.T) {
	o := Options{Getenv: env{}.get}
	server := listen(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	wantFailure(t, o, server.URL, model.Error{Fault: model.Transient, Billable: true})
	wantFailure(t, o, "https://"+server.Listener.Addr().String(), model.Error{Fault: model.Rejected, Message: "http://"})
	server.Close()
	wantFailure(t, o, server.URL, model.Error{Fault: model.Unreachable, Message: "check the address"})
}

func TestEndlessReply(t *testing.T) {
	server := listen(t, func(w http.ResponseWriter, _ *http.Request) {
		piece := make([]byte, 1<<20)
		for {
			if _, err := w.Write(piece); err != nil {
				return
			}
		}
	})
	wantFailure(t, Options{Getenv: env{}.get}, server.URL, model.Error{Fault: model.Rejected, Message: "64 MiB", Billable: true})
}

func TestCloseDoesNotWaitForTheServer(t *testing.T) {
	server := listen(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	client, _ := New(Options{Getenv: env{}.get})
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, nil)
	resp, err := client.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	if err := resp.Body.Close(); err != nil {
		t.Error(err)
	}
}
