package admin

import (
	"strconv"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// written gives limits as their flags would. Here and below, zero is "".
func written(l event.Limits) api.Limits {
	return api.Limits{USD: dollars(l.USD), Tokens: count(l.Tokens), Rounds: count(l.Rounds), Time: duration(l.Time)}
}

func dollars(m model.Money) string {
	if m == 0 {
		return ""
	}
	return strconv.FormatFloat(m.USD(), 'f', -1, 64)
}

func count(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

func duration(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return strings.NewReplacer("h0m0s", "h", "m0s", "m").Replace(d.String())
}
