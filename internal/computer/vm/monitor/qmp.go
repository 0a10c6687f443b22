package monitor

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"syscall"
)

// qmp speaks QEMU's machine protocol.
type qmp struct {
	conn    *net.UnixConn
	answers *json.Decoder
}

type object = map[string]any

// execute runs a command, hands QEMU the files, and decodes the result unless that is nil.
func (q qmp) execute(command string, arguments object, result any, files ...*os.File) error {
	request := object{"execute": command}
	if arguments != nil {
		request["arguments"] = arguments
	}
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	var rights []byte
	for _, file := range files {
		rights = append(rights, syscall.UnixRights(int(file.Fd()))...)
	}
	if _, _, err := q.conn.WriteMsgUnix(data, rights, nil); err != nil {
		return fmt.Errorf("QEMU's %s: %w", command, err)
	}
	for { // past the greeting and events
		var answer struct {
			Return json.RawMessage
			Error  *struct{ Desc string }
		}
		switch err := q.answers.Decode(&answer); {
		case err != nil:
			return fmt.Errorf("QEMU's %s: %w", command, err)
		case answer.Error != nil:
			return fmt.Errorf("QEMU's %s: %s", command, answer.Error.Desc)
		case answer.Return != nil && result == nil:
			return nil
		case answer.Return != nil:
			return json.Unmarshal(answer.Return, result)
		}
	}
}
