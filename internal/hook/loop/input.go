package loop

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/dogged/dogged/internal/hook"
	"github.com/dogged/dogged/internal/textfile"
)

const (
	maxInput = 16 << 20
	// transcriptTail is how much of a transcript's end is searched for the last message.
	transcriptTail = 4 << 20
)

// ReadInput reads what an agent gives its Stop hook.
func ReadInput(r io.Reader) (in hook.Input, _ error) {
	data, err := io.ReadAll(io.LimitReader(r, maxInput+1))
	if err != nil {
		return in, err
	}
	if len(data) > maxInput {
		return in, fmt.Errorf("the hook's input is over %d MB", maxInput>>20)
	}
	text, _, err := textfile.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(text), &in)
	}
	if err == nil && in.Session == "" {
		err = errors.New("it has no session_id")
	}
	if err != nil {
		return in, fmt.Errorf("standard input must be the JSON that an agent gives its Stop hook: %w", err)
	}
	return in, nil
}

// lastWords reads the transcript, which may lag, only for a Claude Code too old to pass the message.
func lastWords(in hook.Input) string {
	if in.LastWords != nil {
		return *in.LastWords
	}
	for _, line := range slices.Backward(bytes.Split(tail(in.Transcript), []byte("\n"))) {
		var entry struct {
			Message struct {
				Role    string
				Content []struct{ Type, Text string }
			}
		}
		_ = json.Unmarshal(line, &entry) // other entries have other shapes
		if entry.Message.Role == "user" {
			break // what was said before it belongs to an earlier step
		}
		for _, part := range slices.Backward(entry.Message.Content) {
			if entry.Message.Role == "assistant" && part.Type == "text" {
				return part.Text
			}
		}
	}
	return ""
}

// tail returns nothing of a file that cannot be read, which then holds no promise.
func tail(path string) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-transcriptTail), transcriptTail))
	return data
}
