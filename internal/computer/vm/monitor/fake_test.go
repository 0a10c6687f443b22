package monitor

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// TestMain plays Firecracker when it is started as Firecracker is.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "--api-sock" {
		m.Run()
		return
	}
	listener, err := net.Listen("unix", os.Args[2]) // like the real one, it leaves its sockets behind
	if err == nil {
		err = http.Serve(listener, &fake{state: "new", drives: map[string]string{}})
	}
	fmt.Println(err)
	os.Exit(1)
}

// A fake is as strict as Firecracker's documentation. Its guest adds what it is sent to its
// memory, and answers with all of that.
type fake struct {
	mu         sync.Mutex
	state      string // new, configured, running or paused
	kernel     string
	drives     map[string]string
	vsock      string
	memory     string
	loadedFrom os.FileInfo
}

type saved struct {
	Drives map[string]string
	Vsock  string
}

// A route lists the states that it is allowed in, and its fields; "?" marks an optional one.
type route struct {
	states, fields string
	do             func(f *fake, body object) error
}

var routes = map[string]route{
	"PUT /machine-config": {"new configured", "vcpu_count mem_size_mib", func(_ *fake, body object) error {
		cpus, _ := body["vcpu_count"].(float64)
		memory, _ := body["mem_size_mib"].(float64)
		return require(cpus >= 1 && cpus <= 32 && memory >= 1, "The vCPU number or the memory size is invalid")
	}},
	"PUT /boot-source": {"new configured", "kernel_image_path initrd_path? boot_args?", func(f *fake, body object) error {
		f.kernel = body["kernel_image_path"].(string)
		kernel, _ := os.ReadFile(f.kernel)
		return errors.Join(require(strings.HasPrefix(string(kernel), "\x7fELF"), "The kernel file is not an ELF"), exists(body["initrd_path"].(string)))
	}},
	"PUT /drives/disk": {"new configured", "drive_id path_on_host is_root_device is_read_only cache_type?", func(f *fake, body object) error {
		f.drives["disk"] = body["path_on_host"].(string)
		return errors.Join(require(body["drive_id"] == "disk", "The id from the path does not match the id from the body"), exists(f.drives["disk"]))
	}},
	"PUT /vsock": {"new configured", "guest_cid uds_path", func(f *fake, body object) error {
		return errors.Join(require(body["guest_cid"].(float64) >= 3, "The CID is reserved"), f.listen(body["uds_path"].(string)))
	}},
	"PUT /actions": {"configured", "action_type", func(f *fake, body object) error {
		f.state = "running"
		return require(body["action_type"] == "InstanceStart" && f.kernel != "", "Cannot start microvm without kernel configuration")
	}},
	"PATCH /vm": {"running paused", "state", func(f *fake, body object) error {
		f.state = map[any]string{"Paused": "paused", "Resumed": "running"}[body["state"]]
		return require(f.state != "", "unknown variant")
	}},
	"PUT /snapshot/create": {"paused", "snapshot_type? snapshot_path mem_file_path", (*fake).create},
	"PUT /snapshot/load":   {"new", "snapshot_path mem_backend resume_vm?", (*fake).load},
}

func require(holds bool, fault string) error {
	if !holds {
		return errors.New(fault)
	}
	return nil
}

func exists(path string) error {
	_, err := os.Stat(path)
	return err
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.serve(r); err != nil {
		w.WriteHeader(http.StatusBadRequest)
		_ = json.NewEncoder(w).Encode(object{"fault_message": err.Error()})
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (f *fake) serve(r *http.Request) error {
	route, known := routes[r.Method+" "+r.URL.Path]
	var body object
	if !known || json.NewDecoder(r.Body).Decode(&body) != nil {
		return errors.New("invalid request method, path or body")
	}
	if !slices.Contains(strings.Fields(route.states), f.state) {
		return fmt.Errorf("the operation is not supported while the microVM is %s", f.state)
	}
	unknown := maps.Clone(body)
	for field := range strings.FieldsSeq(route.fields) {
		name, optional := strings.CutSuffix(field, "?")
		if delete(unknown, name); body[name] == nil && !optional {
			return fmt.Errorf("missing field %s", name)
		}
	}
	if len(unknown) > 0 {
		return fmt.Errorf("unknown fields %v", unknown)
	}
	if f.state == "new" {
		f.state = "configured"
	}
	return route.do(f, body)
}

func (f *fake) create(body object) error {
	path := body["mem_file_path"].(string)
	if info, err := os.Stat(path); err == nil && os.SameFile(info, f.loadedFrom) {
		return errors.New("the memory file that is loaded was overwritten")
	}
	devices, err := json.Marshal(saved{f.drives, f.vsock})
	return errors.Join(err, os.WriteFile(body["snapshot_path"].(string), devices, 0o600), os.WriteFile(path, []byte(f.memory), 0o600))
}

func (f *fake) load(body object) error {
	backend := body["mem_backend"].(object)
	var s saved
	devices, _ := os.ReadFile(body["snapshot_path"].(string))
	memory, err := os.ReadFile(backend["backend_path"].(string))
	if err := errors.Join(err, json.Unmarshal(devices, &s), require(backend["backend_type"] == "File", "unknown variant")); err != nil {
		return err
	}
	if f.drives, f.memory, f.state = s.Drives, string(memory), "paused"; body["resume_vm"] == true {
		f.state = "running"
	}
	f.loadedFrom, err = os.Stat(backend["backend_path"].(string))
	return errors.Join(err, exists(f.drives["disk"]), f.listen(s.Vsock))
}

func (f *fake) listen(path string) error {
	listener, err := net.Listen("unix", path)
	if f.vsock = path; err != nil {
		return err
	}
	go func() {
		for tries := 0; ; tries++ {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go f.guest(conn, tries >= 2) // a guest takes a while to listen
		}
	}()
	return nil
}

func (f *fake) guest(conn net.Conn, listening bool) {
	defer conn.Close()
	lines := bufio.NewScanner(conn)
	if !lines.Scan() || lines.Text() != fmt.Sprint("CONNECT ", VsockPort) || !listening {
		return
	}
	_, _ = io.WriteString(conn, "OK 1073741824\nhello\n")
	for lines.Scan() {
		f.mu.Lock()
		if f.state == "running" {
			f.memory += lines.Text()
			fmt.Fprintln(conn, f.memory)
		}
		f.mu.Unlock()
	}
}
