package memory_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/memory"
)

// found lists the pages of the hits, the best first.
func (r *rig) found(m *memory.Memory, query string) (pages []string) {
	r.Helper()
	hits, err := m.Search(r.Context(), query, 10)
	r.must(nil, err)
	for _, hit := range hits {
		pages = append(pages, hit.Page)
	}
	return pages
}

func TestSearch(t *testing.T) {
	r := newRig(t)
	for name, text := range map[string]string{
		"trip":               "下周三去北京出差，住在朝阳区。",
		"compass":            "京都在北边。",
		"mother":             "Má tôi sống ở Đà Nẵng.",
		"ghost":              "Con ma ở nhà.",
		"decomposed":         "Ca\u0300 phe\u0302 su\u031b\u0303a",
		"together":           "The red car is parked outside the house today.",
		"apart":              "A car, and a red door.",
		"login":              "The login fails.",
		"logs":               "The log fails.",
		"people/dentist":     "Open on Mondays.",
		"journal/2029-01-01": "Watered the fern.",
		"journal/2029-06-01": "Watered the fern.",
	} {
		r.byHand(name+".md", text)
	}
	for query, want := range map[string]string{
		"北京": "trip", "出差": "trip", "什么时候去北京": "trip",
		"da nang": "mother", "ĐÀ NẴNG": "mother", "má": "mother ghost", "ma": "ghost mother", "cà phê sữa": "decomposed",
		"red car": "together apart", "log": "logs login", "dentist": "people/dentist", "when is my dentist open?": "people/dentist together",
		"fern": "journal/2029-06-01 journal/2029-01-01", `"fern* NEAR(`: "journal/2029-06-01 journal/2029-01-01", "zebra": "",
	} {
		if got := strings.ReplaceAll(strings.Join(r.found(r.Memory, query), " "), ".md", ""); got != want {
			t.Errorf("%s: found %q, want %q", query, got, want)
		}
	}
	for _, query := range []string{"", "?!", strings.Repeat("a ", 300)} {
		_, err := r.Search(t.Context(), query, 10)
		r.wantError(err, "a few words")
	}
}

func TestSearchFollowsEditsAndNamesThePlace(t *testing.T) {
	r := newRig(t)
	r.byHand("p.md", "old words\n")
	r.now = r.now.Add(time.Hour)
	r.want(r.found(r.Memory, "old"), []string{"p.md"})
	r.byHand("p.md", "# Top\n\n## Boats\n"+strings.Repeat("filler ", 1000)+"needle\n")
	r.want(r.found(r.Memory, "old"), []string(nil))
	hits, err := r.Search(t.Context(), "boats needle", 10)
	if err != nil || len(hits) != 1 {
		t.Fatal(hits, err)
	}
	if h := hits[0]; h.Line != 4 || h.Heading != "Boats" || h.Partial || len(h.Text) > 2000 || !strings.HasSuffix(h.Excerpt, "needle") {
		t.Errorf("found %+v", h)
	}
}

// BenchmarkFiveYears has a journal of about 10 kB a day, in words whose frequencies follow Zipf's law.
func BenchmarkFiveYears(b *testing.B) {
	r := newRig(b)
	random := rand.New(rand.NewPCG(1, 2))
	ranks := rand.NewZipf(random, 1.1, 2, 50000)
	word := func(rank uint64) string {
		if rank%5 == 4 {
			return string([]rune{0x4e00 + rune(rank%3000), 0x4e00 + rune(rank/7)})
		}
		return fmt.Sprintf("%x", (rank+1)*2654435761%0xfffff)
	}
	size := 0
	for range 5 * 365 {
		var day strings.Builder
		for i := range 1650 {
			if day.WriteString(word(ranks.Uint64()) + " "); i%110 == 109 {
				day.WriteString("\n\n")
			}
		}
		r.byHand("journal/"+r.now.Format(time.DateOnly)+".md", day.String())
		r.now, size = r.now.AddDate(0, 0, 1), size+day.Len()
	}
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			r.must(nil, os.RemoveAll(r.Dir()+".db"))
			r.must(r.List(b.Context()))
		}
		info, err := os.Stat(r.Dir() + ".db")
		r.must(nil, err)
		b.ReportMetric(float64(size)/1e6, "MB-pages")
		b.ReportMetric(float64(info.Size())/1e6, "MB-database")
	})
	for name, query := range map[string]string{"rare": word(5000), "chinese": word(2004), "two": word(100) + " " + word(200), "commonest": word(0)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if r.found(r.Memory, query) == nil {
					b.Fatal("nothing was found")
				}
			}
		})
	}
	r.must(nil, r.addFact("Likes tea", ""))
	b.Run("facts", func(b *testing.B) {
		for b.Loop() {
			r.must(r.Facts(b.Context(), 1000))
		}
	})
}
