package wire

import (
	"encoding/json"
	"hash/crc32"
	"slices"

	"github.com/dogged/dogged/internal/model"
)

// Preamble is what a cache matches before the history, as it is sent but without
// markers. Settings leaves out those that may differ from call to call.
type Preamble struct{ Settings, Tools, System any }

// receipt takes the same time however long the history is.
func receipt(p Preamble, h *History) model.Receipt {
	return model.Receipt{
		Settings: checksum(p.Settings), Tools: checksum(p.Tools), System: checksum(p.System),
		History: h.last().sum, Bytes: len(h.json),
	}
}

func checksum(v any) uint32 {
	sum := crc32.NewIEEE()
	_ = json.NewEncoder(sum).Encode(v) // it has been encoded for the body
	return sum.Sum32()
}

// firstDifference returns the first section in which a request, whose history is h,
// does not extend the previous one, or "".
func firstDifference(previous, now model.Receipt, h *History) model.Section {
	switch {
	case previous.Bytes == 0:
		return ""
	case previous.Settings != now.Settings:
		return model.SettingsSection
	case previous.Tools != now.Tools:
		return model.ToolsSection
	case previous.System != now.System:
		return model.SystemSection
	}
	i, found := slices.BinarySearchFunc(h.spans, previous.Bytes, func(s span, end int) int { return s.end - end })
	if !found || h.spans[i].sum != previous.History {
		return model.HistorySection
	}
	return ""
}
