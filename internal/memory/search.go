package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/dogged/dogged/internal/words"
)

const (
	maxQueryBytes = 500
	// candidates is how many of the index's best matches get a closer look.
	candidates = 200
)

// Hit is a passage that search found.
type Hit struct {
	Page    string `json:"page"`
	Line    int    `json:"line"`
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text"`
	Excerpt string `json:"excerpt"`           // a line's worth of Text
	Partial bool   `json:"partial,omitempty"` // it has only some of the words

	score float64
}

// Search returns the passages that have all the words of a query or, if none does, some
// of them. The best is first. Case, accents and punctuation count only towards the rank.
func (m *Memory) Search(ctx context.Context, query string, limit int) (hits []Hit, err error) {
	phrases := words.Phrases(query)
	if len(phrases) == 0 || len(query) > maxQueryBytes {
		return nil, fmt.Errorf("%w: search for a few words, of at most %d bytes together", ErrInvalid, maxQueryBytes)
	}
	partial := false
	err = m.locked(ctx, func(c *catalog) error {
		if _, err := c.sweep(ctx); err != nil {
			return err
		}
		if hits, err = c.match(ctx, expression(phrases, " AND "), max(limit, candidates)); err != nil || hits != nil {
			return err
		}
		partial, phrases = true, loosen(phrases)
		hits, err = c.match(ctx, expression(phrases, " OR "), max(limit, candidates))
		return err
	})
	hits = rank(hits, query)
	hits = hits[:min(len(hits), max(limit, 0))]
	for i, hit := range hits {
		hits[i].Partial, hits[i].Excerpt = partial, excerpt(hit.Text, phrases)
	}
	return hits, err
}

// expression also asks for longer words that begin with a phrase, unless that is so short
// that too many do. The word itself then matches twice, and ranks higher.
func expression(phrases []string, operator string) string {
	var terms []string
	for _, phrase := range phrases {
		term := `"` + phrase + `"`
		if last := phrase[strings.LastIndexByte(phrase, ' ')+1:]; len([]rune(last)) > 2 {
			term = "(" + term + " OR " + term + "*)"
		}
		terms = append(terms, term)
	}
	return strings.Join(terms, operator)
}

// loosen breaks phrases into pairs of words, since a Chinese question is one long phrase.
func loosen(phrases []string) (pairs []string) {
	for _, phrase := range phrases {
		parts := strings.Fields(phrase)
		for i := range max(1, len(parts)-1) {
			pairs = append(pairs, strings.Join(parts[i:min(i+2, len(parts))], " "))
		}
	}
	return pairs
}

// match scores by BM25, in which a page's name and a heading weigh double. Of equals,
// the later day of the journal is first.
func (c *catalog) match(ctx context.Context, expression string, limit int) (hits []Hit, err error) {
	var h Hit
	err = c.each(ctx, `
		WITH best AS MATERIALIZED (
			SELECT id, -bm25(passage_words, 2, 1) AS score
			FROM passage_words(?) CROSS JOIN passages INDEXED BY passage_pages ON id = passage_words.rowid
			WHERE instr(page, ?) = 1 ORDER BY score DESC, page DESC, id DESC LIMIT ?)
		SELECT page, line, heading, text, score FROM best JOIN passages USING (id) ORDER BY score DESC, page DESC, id DESC`,
		[]any{expression, c.scope, limit}, []any{&h.Page, &h.Line, &h.Heading, &h.Text, &h.score}, func() bool {
			h.Text = withoutEnds(h.Text)
			hits = append(hits, h)
			return true
		})
	return hits, err
}

// rank favours passages that have the words together, and more so with the same accents.
func rank(hits []Hit, query string) []Hit {
	spelling := func(text string) string { return strings.ToLower(norm.NFC.String(text)) }
	folded, spelt := " "+words.Fold(query)+" ", spelling(strings.TrimSpace(query))
	for i, hit := range hits {
		if strings.Contains(" "+words.Fold(hit.Text)+" ", folded) {
			hits[i].score *= 2
			if strings.Contains(spelling(hit.Text), spelt) {
				hits[i].score *= 2
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.score, a.score) })
	return hits
}

// excerpt begins near the first phrase that text has, or at its beginning.
func excerpt(text string, phrases []string) string {
	folded := " " + words.Fold(text)
	if i := slices.IndexFunc(phrases, func(p string) bool { return strings.Contains(folded, " "+p) }); i >= 0 {
		return words.Excerpt(text, phrases[i])
	}
	return words.Excerpt(text, "")
}
