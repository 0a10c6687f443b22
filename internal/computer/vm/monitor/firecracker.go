package monitor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/dogged/dogged/internal/computer/vm/wire"
)

// A snapshot holds these paths, and the disk's. They are relative so that the folder can move.
const (
	apiSocket   = "firecracker.socket"
	vsockSocket = "vsock.socket"
	memoryDraft = MemoryFile + ".new"
)

// Firecracker returns a machine that needs KVM and Firecracker 1.8 or later, from which
// on the kernel finds the devices by ACPI.
func Firecracker(c Config) Monitor { return &firecracker{Config: c} }

type firecracker struct {
	Config
	process
}

type call struct {
	method, path string
	body         object
}

func (f *firecracker) Boot(ctx context.Context) (io.ReadWriteCloser, error) {
	return f.start(ctx,
		call{http.MethodPut, "/machine-config", object{"vcpu_count": f.CPUs, "mem_size_mib": f.MemoryMiB}},
		call{http.MethodPut, "/boot-source", object{
			"kernel_image_path": f.Kernel, "initrd_path": InitramfsFile, "boot_args": f.commandLine("reboot=k"),
		}},
		// The initramfs mounts the disk. Only with Writeback does a guest's flush reach the host's.
		call{http.MethodPut, "/drives/disk", object{
			"drive_id": "disk", "path_on_host": DiskFile, "is_root_device": false, "is_read_only": false, "cache_type": "Writeback",
		}},
		call{http.MethodPut, "/vsock", object{"guest_cid": 3, "uds_path": vsockSocket}},
		call{http.MethodPut, "/actions", object{"action_type": "InstanceStart"}},
	)
}

func (f *firecracker) Restore(ctx context.Context) (io.ReadWriteCloser, error) {
	return f.start(ctx, call{http.MethodPut, "/snapshot/load", object{
		"snapshot_path": DevicesFile, "resume_vm": true,
		"mem_backend": object{"backend_type": "File", "backend_path": MemoryFile},
	}})
}

func (f *firecracker) Snapshot(ctx context.Context) error {
	// A restored machine still reads the memory file, so that is replaced only afterwards.
	err := f.do(ctx,
		call{http.MethodPatch, "/vm", object{"state": "Paused"}},
		call{http.MethodPut, "/snapshot/create", object{"snapshot_type": "Full", "snapshot_path": DevicesFile, "mem_file_path": memoryDraft}},
	)
	f.Stop()
	if err != nil {
		return err
	}
	return os.Rename(filepath.Join(f.Dir, memoryDraft), filepath.Join(f.Dir, MemoryFile))
}

func (f *firecracker) start(ctx context.Context, calls ...call) (io.ReadWriteCloser, error) {
	// Firecracker will not listen where an earlier run did.
	for _, name := range []string{apiSocket, vsockSocket, memoryDraft} {
		if err := os.Remove(filepath.Join(f.Dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if err := f.process.start(f.Config, []string{"--api-sock", apiSocket}); err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, f.Stop)()
	err := f.until(ctx, func() (bool, error) {
		conn, err := wire.Dial(f.Dir, apiSocket)
		return err == nil && conn.Close() == nil, nil
	})
	if err == nil {
		err = f.do(ctx, calls...)
	}
	if err != nil {
		return nil, err
	}
	var link net.Conn
	err = f.until(ctx, func() (bool, error) {
		link = f.connect()
		return link != nil, nil
	})
	return link, err
}

// connect returns nil until the resident listens.
func (f *firecracker) connect() net.Conn {
	conn, err := wire.Dial(f.Dir, vsockSocket)
	if err != nil {
		return nil
	}
	_, err = fmt.Fprintf(conn, "CONNECT %d\n", VsockPort)
	var answer string
	for one := make([]byte, 1); err == nil && !strings.HasSuffix(answer, "\n"); answer += string(one) {
		_, err = conn.Read(one) // what follows the line is the resident's
	}
	if err != nil || !strings.HasPrefix(answer, "OK ") {
		conn.Close()
		return nil
	}
	return conn
}

func (f *firecracker) do(ctx context.Context, calls ...call) error {
	client := &http.Client{Transport: &http.Transport{
		DialContext:        func(context.Context, string, string) (net.Conn, error) { return wire.Dial(f.Dir, apiSocket) },
		DisableCompression: true,
	}}
	defer client.CloseIdleConnections()
	for _, c := range calls {
		if err := c.send(ctx, client); err != nil {
			return fmt.Errorf("firecracker's %s %s: %w", c.method, c.path, err)
		}
	}
	return nil
}

func (c call) send(ctx context.Context, client *http.Client) error {
	body, err := json.Marshal(c.body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, c.method, "http://localhost"+c.path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	fault := struct {
		Message string `json:"fault_message"`
	}{response.Status}
	_ = json.NewDecoder(response.Body).Decode(&fault) // or the status stands
	return errors.New(fault.Message)
}
