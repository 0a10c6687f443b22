package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/computer/image/imagetest"
)

// onComputer makes the user's sessions run on a kind of computer, or skips the test.
func (u *user) onComputer(kind string) {
	program := map[string]string{"sandbox": "bwrap", "container": "podman", "vm": "qemu-system-x86_64"}[kind]
	if _, err := exec.LookPath(program); err != nil {
		u.t.Skip(program, "is not installed")
	}
	u.env = append(u.env, "DOGGED_COMPUTER="+kind)
	if kind == "sandbox" {
		return
	}
	u.env = append(u.env, "DOGGED_IMAGE="+imagetest.Image(u.t).Dir, "DOGGED_VM_BACKEND=emulated", "DOGGED_VM_MEMORY=512")
	if kind == "container" {
		// Podman refuses a long path, and leaves its storage mounted.
		store, err := os.MkdirTemp("", "podman")
		u.must(err)
		u.t.Cleanup(func() {
			_ = exec.Command("umount", store+"/root/overlay").Run()
			_ = os.RemoveAll(store)
		})
		u.env = append(u.env, fmt.Sprintf("DOGGED_CONTAINER_ENGINE=podman --root %s/root --runroot %[1]s/run --tmpdir %[1]s/tmp --events-backend none --runtime runc", store))
	}
}

func TestAGoalOnEachIsolatedComputer(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"sandbox", "container", "vm"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprintln(w, "authorised:", r.Header.Get("Authorization") == "Bearer correct-horse")
			}))
			defer service.Close()
			port := service.URL[strings.LastIndex(service.URL, ":")+1:]
			u := newUser(t,
				`call write {"path":"written","content":"by the tool\n"}`,
				`shell cat ../private; echo changed >kept; echo "$TOKEN" >held; cat ~/.npmrc >mirror; env | grep -i npm >>mirror`,
				`shell bash -c 'exec 3<>/dev/tcp/127.0.0.1/`+port+`; printf "GET / HTTP/1.1\r\nHost: localhost:`+port+
					`\r\nAuthorization: Bearer $TOKEN\r\nConnection: close\r\n\r\n" >&3; cat <&3' >answer`,
				"complete Done.")
			u.onComputer(kind)
			u.must(os.WriteFile(u.path("private"), []byte("for my eyes"), 0o600))
			u.must(os.WriteFile(u.path(".npmrc"), []byte("registry=https://mirror.invalid/\n"), 0o600))
			u.must(os.WriteFile(u.path("project/kept"), []byte("original"), 0o600))
			u.setSecret("TOKEN", "correct-horse", "localhost:"+port)

			u.run("run", "ask the service", "--check", "grep 'authorised: true' answer && test -f prepared", "--protect", "kept", "--setup", "touch prepared")
			for name, want := range map[string]string{"written": "by the tool", "kept": "original", "mirror": "mirror.invalid"} {
				if got := u.read("project/" + name); !strings.Contains(got, want) {
					t.Errorf("%s holds %q, want %q", name, got, want)
				}
			}
			if told := u.server.Requests()[3].Text() + u.read("project/held"); strings.Contains(told, "for my eyes") || strings.Contains(told, "correct-horse") {
				t.Errorf("something private got in:\n%s", told)
			}
			if u.run("undo"); u.read("project/written") != "" {
				t.Error("an undo left the agent's file")
			}
			if kind == "container" {
				u.lendWorkers()
				u.removeContainer()
			}
		})
	}
}

// lendWorkers has programs that npm has linked to. The one that needs Node is refused, and the other works.
func (u *user) lendWorkers() {
	u.must(os.MkdirAll(u.path("bin"), 0o700))
	u.must(os.MkdirAll(u.path("node_modules"), 0o700))
	for name, file := range map[string]string{"claude": "claude.exe", "codex": "codex.js"} {
		file = u.path("node_modules/" + file)
		u.must(os.WriteFile(file, []byte("#!/bin/sh\ntouch worked; echo '{\"type\":\"result\"}'\n"), 0o700))
		u.must(os.Symlink(file, u.path("bin/"+name)))
	}
	u.must(os.Mkdir(u.path("other"), 0o700)) // which has no set-up
	u.env = append(u.env, "PATH="+u.path("bin")+":"+os.Getenv("PATH"))
	args := []string{"-C", u.path("other"), "run", "--check", "test -f worked", "--worker"}
	refused := u.start(append(args, "codex")...)
	if u.must(refused.exits(2)); !strings.Contains(refused.stderr.String(), "codex needs Node, which the container lacks") {
		u.t.Errorf("got %s", refused.stderr.String())
	}
	u.run(append(args, "claude")...)
}

// removeContainer finds the default agent's container stopped, and removes it.
func (u *user) removeContainer() {
	listed := u.run("computer", "list")
	found := regexp.MustCompile(`(?m)^(dogged-\w+) +container +off +- +\d.* the agent default$`).FindStringSubmatch(listed)
	if found == nil {
		u.t.Fatalf("the container is not listed:\n%s", listed)
	}
	u.run("computer", "remove", found[1])
	if listed := u.run("computer", "list"); !strings.Contains(listed, "no containers") {
		u.t.Errorf("the container is still listed:\n%s", listed)
	}
}

func (u *user) setSecret(name, value, host string) {
	set := exec.CommandContext(u.t.Context(), "dogged", "secret", "set", name, "--host", host)
	set.Env, set.Stdin = u.env, strings.NewReader(value)
	if out, err := set.CombinedOutput(); err != nil {
		u.t.Fatalf("%v: %s", err, out)
	}
}
