package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/client"
	"github.com/dogged/dogged/internal/daemon"
)

func TestServerStartsWithNothingSet(t *testing.T) {
	t.Parallel()
	u := &user{t: t, work: t.TempDir()}
	var err error
	u.dir, u.env, err = scratch(u.work)
	u.must(err)
	s := u.serve("--listen", "127.0.0.1:0")

	second := u.start("serve", "--listen", "127.0.0.1:0")
	u.must(second.exits(1))
	for what, out := range map[string]string{"a second server": second.stderr.String(), "service status": u.run("service", "status")} {
		if !strings.Contains(out, s.url) {
			t.Errorf("%s must name %s: %s", what, s.url, out)
		}
	}
	u.run("service", "stop")
	u.must(s.exits(0))
	u.must(u.start("service", "status").exits(1))

	token, out := strings.TrimSpace(u.read("home/token")), s.stdout.String()+s.stderr.String()
	if !strings.Contains(out, s.url) || !strings.Contains(out, u.path("home/token")) || strings.Contains(out, token) {
		t.Errorf("the server must print its URL and where its token is, but not the token:\n%s", out)
	}
}

// The real activator starts the server as the printed unit does, with none of the
// user's environment. Only the socket lasts from one start to the next.
func TestSocketActivation(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("systemd-socket-activate"); err != nil {
		t.Skip("install systemd to test socket activation")
	}
	u := newOwner(t, inTurn(`shell echo "$DOGGED_NOTE/$DOGGED_TOKEN/$LISTEN_FDS" >"$WORK/seen"`, "say Noted."))
	const note = `a "b" 'c' 100%h $HOME \n`
	env := map[string]string{"DOGGED_NOTE": note, "DOGGED_IDLE_EXIT": "200ms"}
	for _, entry := range u.env {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}
	file, err := json.Marshal(map[string]any{"env": env})
	u.must(errors.Join(err, os.Mkdir(u.path("home"), 0o700), os.WriteFile(u.path("home/service.json"), file, 0o600)))

	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	u.must(err)
	defer listener.Close()
	socket, err := listener.File()
	u.must(err)
	defer socket.Close()
	_, command, _ := strings.Cut(u.run("service", "install", "--print", "--listen", listener.Addr().String()), "ExecStart=:")
	command, _, _ = strings.Cut(command, "\n")
	c := u.connect("http://"+listener.Addr().String(), ownerToken, client.Options{})

	untilIdle := func(request func(context.Context)) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		activator := exec.CommandContext(ctx, "/bin/sh", "-c", "LISTEN_FDS=1 LISTEN_PID=$$ exec systemd-socket-activate "+command)
		activator.Env, activator.ExtraFiles = []string{"PATH=" + os.Getenv("PATH")}, []*os.File{socket}
		u.must(activator.Start())
		request(ctx)
		if err := activator.Wait(); err != nil {
			t.Fatalf("%v\n%s", err, u.read("home/server.log"))
		}
	}
	var id string
	untilIdle(func(context.Context) { id = u.create(c) })
	untilIdle(func(ctx context.Context) {
		_, err := c.Send(ctx, id, api.Message{ID: "1", Text: "Look around."})
		u.must(err)
	})
	if got := u.read("seen"); got != note+"//\n" {
		t.Errorf("a command must get the service's variables as text, and neither token nor socket; it saw %q", got)
	}
}

func TestDetachedServerOutlivesItsClient(t *testing.T) {
	t.Parallel()
	u := newOwner(t, inTurn(`shell until test -f "$WORK/left"; do sleep 0.01; done; touch fixed`, "complete Fixed."))
	home := u.path("home")
	t.Cleanup(func() { u.must(daemon.Stop(context.WithoutCancel(t.Context()), home)) })
	u.run("run", "--detach", "--check", "test -f fixed")
	u.must(os.WriteFile(u.path("left"), nil, 0o600))

	url, _ := daemon.Find(t.Context(), home)
	c := u.connect(url, ownerToken, client.Options{})
	u.awaitSession(c, u.onlySession(c), isComplete)
	if log := u.read("home/server.log"); !strings.Contains(log, url) {
		t.Errorf("the log does not name %s: %s", url, log)
	}
}

func (u *user) onlySession(c api.Service) string {
	u.t.Helper()
	sessions, err := c.List(u.t.Context(), api.Query{})
	if len(sessions) != 1 {
		u.t.Fatalf("got %d sessions: %v", len(sessions), err)
	}
	return sessions[0].ID
}

// This is the route of docs/server.md.
func TestRentedServer(t *testing.T) {
	t.Parallel()
	u := newOwner(t, inTurn("shell echo mended >>README", "complete Fixed."))
	u.issueCertificate()
	git := exec.Command("/bin/sh", "-ec", `git init -q; echo broken >README; git add README
		git -c user.name=test -c user.email=test@example.invalid commit -qm start`)
	git.Dir, git.Env = u.dir, u.env
	u.must(git.Run())
	s := u.serve("--tls-cert", u.path("server.pem"), "--tls-key", u.path("server.key"))
	if _, err := s.List(t.Context(), api.Query{}); err == nil || !strings.HasPrefix(s.url, "https://") {
		t.Errorf("a client that does not know the CA reached %s", s.url)
	}

	trusting := client.Options{CAFile: u.path("ca.pem")}
	owner := u.connect(s.url, ownerToken, trusting)
	laptop := &user{t: t, work: t.TempDir()}
	var err error
	laptop.dir, laptop.env, err = scratch(laptop.work)
	u.must(err)
	laptop.env = append(laptop.env, "DOGGED_SERVER="+s.url, "DOGGED_CA_FILE="+trusting.CAFile, "DOGGED_TOKEN="+ownerToken)
	laptop.run("run", "--detach", "--git-url", "file://"+u.dir, "Mend the README.", "--check", "grep -q mended README")
	id := u.onlySession(owner)
	u.awaitSession(owner, id, isComplete)
	if patch := laptop.run("diff", id); !strings.Contains(patch, "\n broken\n+mended\n") || u.read("project/README") != "broken\n" {
		t.Errorf("the work must be done in a clone, and come back as a patch:\n%s", patch)
	}

	member := u.connect(s.url, strings.TrimSpace(u.run("user", "add", "member")), trusting)
	_, err = member.Get(t.Context(), id)
	u.must(err)
	if names := strings.Fields(u.run("user", "list")); !slices.Contains(names, "member") {
		t.Errorf("the users are %v", names)
	}
	u.run("user", "remove", "member")
	_, err = member.Get(t.Context(), id)
	if refusal, ok := errors.AsType[*api.Error](err); !ok || refusal.Code != api.Unauthorized {
		t.Errorf("a removed member got %v", err)
	}
	u.must(s.stop(syscall.SIGTERM))
}

// issueCertificate writes a new CA to ca.pem, and its certificate for loopback to server.pem and server.key.
func (u *user) issueCertificate() {
	write := func(name, kind string, der []byte, err error) {
		u.must(errors.Join(err, os.WriteFile(u.path(name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600)))
	}
	newKey := func() *ecdsa.PrivateKey {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		u.must(err)
		return key
	}
	caKey, key, expiry := newKey(), newKey(), time.Now().Add(time.Hour)
	ca := &x509.Certificate{Subject: pkix.Name{CommonName: "test CA"}, NotAfter: expiry, IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, ca, ca, caKey.Public(), caKey)
	write("ca.pem", "CERTIFICATE", der, err)
	der, err = x509.CreateCertificate(rand.Reader, &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: expiry}, ca, key.Public(), caKey)
	write("server.pem", "CERTIFICATE", der, err)
	der, err = x509.MarshalPKCS8PrivateKey(key)
	write("server.key", "PRIVATE KEY", der, err)
}
