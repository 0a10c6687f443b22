package wire

import (
	"io"
	"net/http"

	"github.com/dogged/dogged/internal/model"
)

// Warmer is a Protocol that can ask for a prompt to be cached with no reply.
type Warmer interface {
	// ReadWarmUp folds the answer to that, which is a document and not a stream.
	ReadWarmUp(document []byte, draft *Draft) error
}

var errCannotWarm = &model.Error{Fault: model.Rejected, Message: "its cache cannot be warmed"}

func readWarmUp(w Warmer, resp *http.Response, draft *Draft) error {
	document, err := io.ReadAll(io.LimitReader(resp.Body, longestWarmUp))
	if err != nil {
		return err
	}
	if _, failed := parseProblem(document); failed {
		return StreamError(document)
	}
	return w.ReadWarmUp(document, draft)
}

// longestWarmUp leaves room for a service to echo the system prompt and the tools.
const longestWarmUp = 8 << 20
