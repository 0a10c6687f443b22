package report

import (
	"fmt"
	"strings"
	"time"
)

// Spend words what the goal has used of its limits.
func (r Result) Spend() string {
	money, used := "cost unknown", Count(r.Tokens.Input+r.Tokens.Output)
	if r.Priced {
		money = r.USD.String()
	}
	if r.Limits.USD > 0 {
		money += " of " + r.Limits.USD.String()
	}
	if r.Limits.Tokens > 0 {
		used += " of " + Count(r.Limits.Tokens)
	}
	return fmt.Sprintf("%s · %s tokens, %.0f%% cache hits · %s of %s",
		money, used, 100*r.Tokens.CacheHitRate(), seconds(r.Seconds), seconds(r.Limits.Seconds))
}

func (l Limits) String() string {
	var parts []string
	if l.USD > 0 {
		parts = append(parts, l.USD.String())
	}
	if l.Tokens > 0 {
		parts = append(parts, Count(l.Tokens)+" tokens")
	}
	return strings.Join(append(parts, Plural(l.Rounds, "round"), seconds(l.Seconds)), ", ")
}

func seconds(s float64) string { return Duration(time.Duration(s * float64(time.Second))) }

// Duration words a time without needless zeros.
func Duration(d time.Duration) string {
	if d < 10*time.Second {
		return fmt.Sprintf("%.3gs", d.Round(100*time.Millisecond).Seconds())
	}
	text := d.Round(time.Second).String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// Count words a number of tokens, such as 8.2k.
func Count(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 999_950:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/1e3), ".0") + "k"
	default:
		return strings.TrimSuffix(fmt.Sprintf("%.2f", float64(n)/1e6), ".00") + "M"
	}
}

// Plural words a number of things.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
