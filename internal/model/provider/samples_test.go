package provider_test

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/model"
)

// samples holds recordings of real services, which are not ours to distribute.
const samples = "../../../../shared/samples/streams"

func TestRecordedStreams(t *testing.T) {
	index, err := os.ReadFile(filepath.Join(samples, "index.tsv"))
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("no recorded streams in %s", samples)
	} else if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(index)), "\n")
	if len(lines) < 2 {
		t.Fatal("the index lists no stream")
	}
	columns := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range strings.Split(line, "\t") {
			row[columns[i]] = cell
		}
		t.Run(row["file"], func(t *testing.T) { checkRecording(t, row) })
	}
}

func checkRecording(t *testing.T, row map[string]string) {
	stream, err := os.ReadFile(filepath.Join(samples, row["file"]))
	if err != nil {
		t.Fatal(err)
	}
	client, _ := replay(t, modelOn[model.Wire(row["wire"])], string(stream))
	reply, err := client.Call(t.Context(), request(model.Say("hi")), nil)
	if (err != nil) != (row["outcome"] == "error") || (reply.Stop == model.Truncated) != (row["outcome"] == "incomplete") {
		t.Errorf("stop %q and error %v, want %s", reply.Stop, err, row["outcome"])
	}

	var names []string
	for _, call := range callsOf(reply) {
		names = append(names, call.Name)
	}
	for column, got := range map[string]string{
		"tool_calls":         cmp.Or(strings.Join(names, ","), "-"),
		"input_tokens":       strconv.Itoa(reply.Usage.Input),
		"cached_tokens":      strconv.Itoa(reply.Usage.Cached),
		"output_tokens":      strconv.Itoa(reply.Usage.Output),
		"cache_write_tokens": strconv.Itoa(reply.Usage.Written),
	} {
		if want := row[column]; got != want && (want != "-" || got != "0") {
			t.Errorf("%s = %s, want %s", column, got, want)
		}
	}
}
