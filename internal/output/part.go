package output

import (
	"fmt"
	"strings"
)

// Part returns at most room bytes of a document, from a byte offset on, and whether more
// follow. It then ends with the offset at which to go on, after a whole line if it can.
func Part(text string, offset, room int) (part string, more bool, err error) {
	if offset < 0 || offset > 0 && offset >= len(text) {
		return "", false, fmt.Errorf(`there are %d bytes; give an "offset" from 0 to below that`, len(text))
	}
	start := len(Prefix(text, offset))
	if part = text[start:]; len(part) <= room {
		return part, false, nil
	}
	const footer, least = 70, 16
	part = Prefix(part, max(room-footer, least))
	if i := strings.LastIndexByte(part, '\n'); i >= len(part)/2 {
		part = part[:i+1]
	}
	return fmt.Sprintf("%s\n[%s in all; continue with \"offset\":%d]", strings.TrimSuffix(part, "\n"), Bytes(int64(len(text))), start+len(part)), true, nil
}
