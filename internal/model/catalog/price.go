package catalog

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/dogged/dogged/internal/model"
)

// highestPrice, a dollar a token, keeps every cost within the range of model.Money.
const highestPrice = 1e6

// ParsePrice reads IN,OUT: USD per million input and output tokens.
func ParsePrice(s string) (*model.Price, error) {
	in, out, _ := strings.Cut(s, ",")
	input, inErr := strconv.ParseFloat(strings.TrimSpace(in), 64)
	output, outErr := strconv.ParseFloat(strings.TrimSpace(out), 64)
	price := &model.Price{Input: input, Output: output}
	if inErr != nil || outErr != nil || !validPrice(price) {
		return nil, fmt.Errorf("%q is not a price: give USD per million input and output tokens, such as 3,15", s)
	}
	return price, nil
}

func validPrice(p *model.Price) bool {
	for _, usd := range []float64{p.Input, p.Output, p.CacheRead, p.CacheWrite, p.CacheWriteLong} {
		if inRange := usd >= 0 && usd <= highestPrice; !inRange { // NaN is in no range
			return false
		}
	}
	return true
}

// completePrice fills in what a person's price leaves out: in the proportions of
// the listed price if there is one, and otherwise at the provider's dearest.
func completePrice(given model.Price, listed *model.Price, factors cacheFactors) *model.Price {
	if listed != nil {
		factors = cacheFactors{
			read:      listed.CacheRead / listed.Input,
			write:     listed.CacheWrite / listed.Input,
			writeLong: listed.CacheWriteLong / listed.Input,
		}
		if given.LargeAbove == 0 {
			given.LargeAbove = listed.LargeAbove
			given.LargeInputFactor, given.LargeOutputFactor = listed.LargeInputFactor, listed.LargeOutputFactor
		}
	}
	given.CacheRead = cmp.Or(given.CacheRead, given.Input*factors.read)
	given.CacheWrite = cmp.Or(given.CacheWrite, given.Input*factors.write)
	given.CacheWriteLong = cmp.Or(given.CacheWriteLong, given.Input*factors.writeLong)
	return &given
}
