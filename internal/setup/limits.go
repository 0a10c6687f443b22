package setup

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/session"
)

// The limits of a person who sets none.
const (
	defaultUSD          = 10 * model.Dollar
	defaultTokens       = 5_000_000 // only for a model with no price
	defaultRounds       = 30
	defaultTime         = 8 * time.Hour
	defaultDailyUSD     = 50 * model.Dollar
	defaultCheckTimeout = 10 * time.Minute
)

// GivenLimits reads the limits that are set in the layer given or above it. The others are zero.
func GivenLimits(c *config.Config, from config.Layer) (event.Limits, error) {
	get := func(key string) config.Setting {
		if s := c.Get(key); s.Layer >= from {
			return s
		}
		return config.Setting{}
	}
	var l event.Limits
	var errs [4]error
	l.USD, errs[0] = config.Parse(get("max_usd"), 0, config.USD)
	l.Tokens, errs[1] = config.Parse(get("max_tokens"), 0, config.Count)
	l.Rounds, errs[2] = config.Parse(get("max_rounds"), 0, config.Count)
	l.Time, errs[3] = config.Parse(get("max_time"), 0, config.Duration)
	return l, errors.Join(errs[:]...)
}

// Limits returns a new goal's limits, all finite. A model with no price is held
// to tokens, and a limit in USD that was given for this run is refused.
func Limits(c *config.Config, priced bool) (event.Limits, error) {
	l, err := GivenLimits(c, config.File)
	if err != nil {
		return l, err
	}
	l.Rounds, l.Time = cmp.Or(l.Rounds, defaultRounds), cmp.Or(l.Time, defaultTime)
	if priced {
		l.USD = cmp.Or(l.USD, defaultUSD)
		return l, nil
	}
	if usd := c.Get("max_usd"); usd.Layer > config.File {
		return l, fmt.Errorf("%s: %w; give it with --price IN,OUT (USD per million tokens), or use --max-tokens", usd.Origin, session.ErrUnpriced)
	}
	l.USD, l.Tokens = 0, cmp.Or(l.Tokens, defaultTokens)
	return l, nil
}

// DailyLimit is what all sessions together may spend in a day.
func DailyLimit(c *config.Config) (model.Money, error) {
	return config.Parse(c.Get("daily_usd"), defaultDailyUSD, config.USD)
}

// CheckTimeout is how long one run of a check may take.
func CheckTimeout(c *config.Config) (time.Duration, error) {
	return config.Parse(c.Get("check_timeout"), defaultCheckTimeout, config.Duration)
}
