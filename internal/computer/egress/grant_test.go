package egress

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestParseGrantReadsHosts(t *testing.T) {
	for _, c := range []struct {
		text, want string
		kind       Kind
	}{
		{" Example.COM.\r\n", "example.com", Host},
		{"example.com/", "example.com", Host},
		{"*.example.com", "*.example.com", Host},
		{"*.example.com:8443", "*.example.com:8443", Host},
		{"db_1.corp:5432", "db_1.corp:5432", Host},
		{"https://me:hunter2@example.com/a/b?c#d", "example.com", Host},
		{"https://example.com:8443/", "example.com:8443", Host},
		{"ssh://git@example.com/repo", "example.com:22", Host},
		{"bücher.example", "xn--bcher-kva.example", Host},
		{"192.0.2.7", "192.0.2.7", Host},
		{"2001:DB8::1", "2001:db8::1", Host},
		{"[2001:db8::1]:444", "[2001:db8::1]:444", Host},
		{"localhost:5432", "localhost:5432", Port},
		{"127.0.0.1:6379", "localhost:6379", Port},
		{"[::1]:80", "localhost:80", Port},
		{"http://localhost/", "localhost:80", Port},
		{"postgres://me@localhost/shop", "localhost:5432", Port},
	} {
		g, err := ParseGrant(c.text)
		if err != nil || g.String() != c.want || g.Kind != c.kind {
			t.Errorf("ParseGrant(%q) = %+v, %v; want %s", c.text, g, err, c.want)
		}
		if again, err := ParseGrant(g.String()); err != nil || again != g {
			t.Errorf("%s reads back as %+v, %v", g, again, err)
		}
	}
}

func TestParseGrantSaysWhatToWrite(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "nothing to allow",
		"*":                          "not a host",
		"a.*.com":                    "not a host",
		"*.192.0.2.7":                "not a host",
		"a.com,b.com":                "not a host",
		"a.com b.com":                "not a host",
		"5432":                       "localhost:PORT",
		"127.1":                      "not a host",
		"localhost":                  "one port at a time",
		"a.com:0":                    "not a port",
		"a.com:70000":                "not a port",
		"data/sets":                  "./data/sets",
		"https://me:hunter2@a.com:x": "not a host",
		"/":                          "--computer host",
		os.DevNull:                   "a device",
	} {
		_, err := ParseGrant(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("ParseGrant(%q) = %v; want %q", text, err, want)
		}
	}
}

func TestPathsAreGrantedAsWhatTheyLeadTo(t *testing.T) {
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	defer must(net.Listen("unix", "s")).Close()
	if err := errors.Join(os.Mkdir("data", 0o700), os.Symlink("data", "link")); err != nil {
		t.Fatal(err)
	}
	socket, folder := Grant{Kind: Socket, Path: dir + "/s"}, Grant{Kind: Folder, Path: dir + "/data"}
	for text, want := range map[string]Grant{"./s": socket, "unix://" + dir + "/s": socket, "~/data/": folder, "./link": folder} {
		if g, err := ParseGrant(text); err != nil || g != want {
			t.Errorf("ParseGrant(%q) = %+v, %v", text, g, err)
		}
	}
	if g, err := ParseGrant("./gone"); !errors.Is(err, fs.ErrNotExist) || g.String() != dir+"/gone" {
		t.Errorf("a missing path gives %+v, %v", g, err)
	}

	got := Sort([]string{"a.com", "localhost:5432", dir + "/s", dir + "/data", dir + "/link", dir + "/gone"})
	want := Access{Hosts: []string{"a.com"}, Ports: []int{5432}, Sockets: []string{dir + "/s"}, Folders: []string{dir + "/data"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
