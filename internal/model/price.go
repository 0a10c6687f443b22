package model

import (
	"fmt"
	"math"
	"strconv"
)

// Usage counts the tokens of one call, or of many.
type Usage struct {
	Input  int `json:"input"`  // the whole prompt, Cached and Written included
	Cached int `json:"cached"` // read from the cache
	Output int `json:"output"` // reasoning included
	// Written went into the cache; WrittenLong is the part with the long lifetime.
	Written     int `json:"written,omitempty"`
	WrittenLong int `json:"written_long,omitempty"`
}

// Total is what a token limit bounds.
func (u Usage) Total() int { return u.Input + u.Output }

// Plus adds two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Input:       u.Input + v.Input,
		Cached:      u.Cached + v.Cached,
		Output:      u.Output + v.Output,
		Written:     u.Written + v.Written,
		WrittenLong: u.WrittenLong + v.WrittenLong,
	}
}

// Price is what a model costs, in USD per million tokens.
type Price struct {
	Input          float64 `json:"input"`
	Output         float64 `json:"output"`
	CacheRead      float64 `json:"cache_read"`
	CacheWrite     float64 `json:"cache_write"`
	CacheWriteLong float64 `json:"cache_write_long,omitempty"`
	// A prompt of more than LargeAbove tokens pays the factors on all its tokens.
	LargeAbove        int     `json:"large_above,omitempty"`
	LargeInputFactor  float64 `json:"large_input_factor,omitempty"`
	LargeOutputFactor float64 `json:"large_output_factor,omitempty"`
}

// Cost is the price of one call. An unknown (nil) price gives zero.
func (p *Price) Cost(u Usage) Money {
	if p == nil {
		return 0
	}
	input := float64(max(0, u.Input-u.Cached-u.Written))*p.Input +
		float64(u.Cached)*p.CacheRead +
		float64(u.Written-u.WrittenLong)*p.CacheWrite +
		float64(u.WrittenLong)*max(p.CacheWrite, p.CacheWriteLong)
	output := float64(u.Output) * p.Output
	if p.LargeAbove > 0 && u.Input > p.LargeAbove {
		input *= max(1, p.LargeInputFactor)
		output *= max(1, p.LargeOutputFactor)
	}
	return Dollars((input + output) / 1e6)
}

// Worst is the most that a call of these sizes can cost: nothing is read from
// the cache, and all of it is written there with the short lifetime.
func (p *Price) Worst(input, output int) Money {
	return max(
		p.Cost(Usage{Input: input, Output: output}),
		p.Cost(Usage{Input: input, Written: input, Output: output}),
	)
}

// WorstLong is Worst for a call that asks for the long lifetime.
func (p *Price) WorstLong(input, output int) Money {
	return max(p.Worst(input, output), p.Cost(Usage{Input: input, Written: input, WrittenLong: input, Output: output}))
}

// Money is an amount in billionths of a US dollar, so that sums are exact.
// In JSON it is a number of dollars.
type Money int64

// Dollar is one US dollar.
const Dollar Money = 1e9

// Dollars converts a number of dollars.
func Dollars(usd float64) Money { return Money(math.Round(usd * float64(Dollar))) }

// USD is the amount in dollars.
func (m Money) USD() float64 { return float64(m) / float64(Dollar) }

// String shows cents, or four decimals where cents would hide the amount.
func (m Money) String() string {
	if m%(Dollar/100) != 0 && m < Dollar/10 {
		return fmt.Sprintf("$%.4f", m.USD())
	}
	return fmt.Sprintf("$%.2f", m.USD())
}

// MarshalJSON writes dollars.
func (m Money) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, m.USD(), 'f', -1, 64), nil
}

// UnmarshalJSON reads dollars.
func (m *Money) UnmarshalJSON(data []byte) error {
	usd, err := strconv.ParseFloat(string(data), 64)
	if err != nil {
		return fmt.Errorf("%s is not a number of dollars", data)
	}
	*m = Dollars(usd)
	return nil
}
