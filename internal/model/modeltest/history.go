package modeltest

import "fmt"

// history holds the latest request of each conversation.
type history []*Request

// add files a request under the conversation that it extends or repeats. If
// there is none it starts one and, unless that is the first, says where the
// request left the conversation that it followed longest.
func (h *history) add(req *Request) (divergence error) {
	extended, nearest, nearestShared := -1, -1, -1
	for i, latest := range *h {
		shared := sharedBlocks(latest, req)
		if shared == len(latest.blocks) && (extended < 0 || shared > len((*h)[extended].blocks)) {
			extended = i
		}
		if shared >= nearestShared {
			nearest, nearestShared = i, shared
		}
	}
	if extended >= 0 {
		(*h)[extended] = req
		return nil
	}
	*h = append(*h, req)
	if nearest < 0 {
		return nil
	}
	return diverged((*h)[nearest], req, nearestShared)
}

func sharedBlocks(a, b *Request) int {
	n := 0
	for n < min(len(a.blocks), len(b.blocks)) && a.blocks[n].prefix == b.blocks[n].prefix {
		n++
	}
	return n
}

func diverged(earlier, req *Request, at int) error {
	was, now := earlier.blocks[at].source, "nothing"
	if at < len(req.blocks) {
		now = req.blocks[at].source
	}
	same := 0
	for same < min(len(was), len(now)) && was[same] == now[same] {
		same++
	}
	return fmt.Errorf("block %d differs from request %d (use AllowRestart if that is meant)\n\twas: %s\n\tnow: %s",
		at, earlier.number, around(was, same), around(now, same))
}

// around is the text near an offset.
func around(text string, offset int) string {
	const reach = 80
	return text[max(0, offset-reach):min(len(text), offset+reach)]
}
