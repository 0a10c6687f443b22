package channel_test

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/channel"
)

func TestARealNtfyCarriesText(t *testing.T) {
	program := os.Getenv("DOGGED_TEST_NTFY")
	if program == "" {
		t.Skip("set DOGGED_TEST_NTFY to the ntfy server's program, which conda-forge has")
	}
	dir := t.TempDir()
	socket, settings := filepath.Join(dir, "s"), filepath.Join(dir, "server.yml")
	must(t, os.WriteFile(settings, []byte("listen-http: ''\nlisten-unix: "+socket+"\n"), 0o600))
	server := exec.CommandContext(t.Context(), program, "serve", "--config", settings)
	server.Env = []string{}
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // it is killed as the test ends
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	client := &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		for tick := time.Tick(10 * time.Millisecond); ; <-tick {
			if conn, err := new(net.Dialer).DialContext(ctx, "unix", socket); err == nil || ctx.Err() != nil {
				return conn, err
			}
		}
	}}}
	const topic = "http://localhost/alerts"
	carriesText(t, service{Sender: channel.Ntfy{Client: client, URL: topic}, texts: func() (texts []string) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, topic+"/json?poll=1", http.NoBody)
		must(t, err)
		response, err := client.Do(request)
		must(t, err)
		defer response.Body.Close()
		for decoder := json.NewDecoder(response.Body); decoder.More(); {
			var m struct{ Message string }
			must(t, decoder.Decode(&m))
			texts = append(texts, m.Message)
		}
		return texts
	}})
}
