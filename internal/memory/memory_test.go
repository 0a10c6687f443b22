package memory_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/memory"
	"github.com/dogged/dogged/internal/vault"
)

// rig is a memory with a clock that the test moves.
type rig struct {
	testing.TB
	*memory.Memory
	home  string
	vault *vault.Vault
	now   time.Time
}

func newRig(tb testing.TB) *rig {
	r := &rig{TB: tb, home: tb.TempDir(), now: time.Date(2030, 3, 1, 9, 30, 0, 0, time.UTC)}
	r.vault = vault.Open(r.home)
	r.Memory = memory.Open(r.home, vault.DefaultAgent, r.vault, func() time.Time { return r.now })
	return r
}

func (r *rig) must(_ any, err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// byHand saves a file as a person's editor would.
func (r *rig) byHand(name, content string) {
	r.Helper()
	path := filepath.Join(r.Dir(), name)
	r.must(nil, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, r.now, r.now)))
}

// onDisk is empty for a file that does not exist.
func (r *rig) onDisk(name string) string {
	data, _ := os.ReadFile(filepath.Join(r.Dir(), name))
	return string(data)
}

func (r *rig) want(got, want any) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("(-want +got)\n%s", diff)
	}
}

func (r *rig) wantError(err error, part string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		r.Errorf("got %v, want an error with %q", err, part)
	}
}

// versions lists the authors and texts of a page, oldest first.
func (r *rig) versions(name string) (all []string) {
	r.Helper()
	changes, err := r.History(r.Context(), name, -1)
	r.must(nil, err)
	for _, c := range slices.Backward(changes) {
		p, err := r.ReadVersion(r.Context(), name, c.Version)
		r.must(nil, err)
		all = append(all, string(c.By)+": "+p.Text)
	}
	return all
}

func (r *rig) wantInNoFile(text string) {
	r.Helper()
	r.must(nil, filepath.WalkDir(filepath.Dir(r.Dir()), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
			r.Errorf("%s holds %q", path, text)
		}
		return err
	}))
}

func (r *rig) addFact(text, old string) error {
	fact, err := r.ProposeFact(r.Context(), text, old)
	for range 2 { // as after a crash
		if err == nil {
			_, err = r.KeepFact(r.Context(), fact, memory.ByOwner)
		}
	}
	return err
}

func TestFactsAreAddedReplacedAndForgotten(t *testing.T) {
	r := newRig(t)
	r.byHand("facts.md", "# Me\n* Likes  tea\n- Likes tea cakes")
	r.must(nil, r.addFact("- Lives in\nHanoi", ""))
	r.wantError(r.addFact("", "tea"), "2 facts have")
	r.wantError(r.addFact(" ", ""), "no text")
	r.must(nil, r.addFact("Likes tea and coffee", "Likes tea"))
	r.must(nil, r.addFact("", "cakes"))
	r.want(r.onDisk("facts.md"), "# Me\n- Likes tea and coffee\n- Lives in Hanoi\n")
	r.want(len(r.versions("facts")), 4)
}

func TestFactsAreCappedAndClipped(t *testing.T) {
	r := newRig(t)
	none, err := r.Facts(t.Context(), 1000)
	r.must(nil, err)
	r.want(none, "")

	r.byHand("facts.md", "- first\n"+strings.Repeat("- 喜欢喝茶\n", 1000))
	r.wantError(r.addFact("one more", ""), "make room by")
	r.must(nil, r.addFact("1st", "first"))
	for room, ending := range map[int]string{1200: "from line 81.]\n", 1 << 20: "from line 534.]\n"} {
		shown, err := r.Facts(t.Context(), room)
		if err != nil || len(shown) > min(room, memory.MaxFacts)+100 || !strings.HasSuffix(shown, ending) || !strings.Contains(shown, "茶\n[Only") {
			t.Errorf("in %d bytes: %d bytes ending %q, %v", room, len(shown), shown[len(shown)-120:], err)
		}
	}
}

func TestEveryChangeHasAHistory(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	r.must(r.Append(ctx, "trip", "one", memory.BySession("a")))
	r.byHand("trip.md", "two\n") // of the same size and time
	r.must(r.List(ctx))
	r.byHand("trip.md", "six\n")
	r.must(r.List(ctx))
	r.must(nil, os.RemoveAll(r.Dir()))
	r.must(r.Restore(ctx, "trip", 2, memory.ByOwner))
	r.want(r.versions("trip"), []string{"session a: one\n", "outside Dogged: two\n", "outside Dogged: six\n", "outside Dogged: ", "owner: two\n"})
	r.want(r.onDisk("trip.md"), "two\n")
	_, err := r.Restore(ctx, "trip", 9, memory.ByOwner)
	r.wantError(err, "its latest is 5")
}

func TestAStaleWriteIsMergedOrRefused(t *testing.T) {
	for name, c := range map[string]struct{ theirs, mine, want string }{
		"apart":          {"A\nb\nc\n", "a\nb\nC", "A\nb\nC\n"},
		"both add":       {"a\nb\nc\nd\n", "a\nb\nc\ne\n", "a\nb\nc\nd\ne\n"},
		"the same edit":  {"a\nB\nc\n", "a\nB\nc\n", "a\nB\nc\n"},
		"no edit":        {"a\nB\nc\n", "a\nb\nc\n", "a\nB\nc\n"},
		"added, emptied": {"a\nb\nc\nd\n", "", "d\n"},
		"the same line":  {"a\nB\nc\n", "a\nbee\nc\n", ""},
		"removed":        {"", "a\nbee\nc\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			base, err := r.Write(t.Context(), "p", "a\nb\nc\n", 0, memory.ByOwner)
			r.must(nil, err)
			r.byHand("p.md", c.theirs)
			_, err = r.Write(t.Context(), "p", c.mine, base.Version, memory.ByOwner)
			if c.want != "" {
				r.must(nil, err)
				r.want(r.onDisk("p.md"), c.want)
			} else if conflict, ok := errors.AsType[*memory.ConflictError](err); !ok || conflict.Current.Text != c.theirs || r.onDisk("p.md") != c.theirs {
				t.Errorf("got %v and %q, want a conflict", err, r.onDisk("p.md"))
			}
		})
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	r.byHand("p.md", "start\n")
	base, err := r.Read(ctx, "p")
	r.must(nil, err)
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			_, appended := r.Append(ctx, "p", fmt.Sprint("added ", i), memory.ByOwner)
			_, written := r.Write(ctx, "p", fmt.Sprint("stale ", i, "\nstart\n"), base.Version, memory.ByOwner)
			if err := errors.Join(appended, written); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	for i := range 8 {
		r.want(strings.Count(r.onDisk("p.md"), fmt.Sprint(i)), 2)
	}
	r.want(len(r.versions("p")), 17)
}

func TestAFileKeepsHowItWasSaved(t *testing.T) {
	for before, after := range map[string]string{
		"\ufeff- a\r\n":              "\ufeff- a\r\n- é茶\r\n",
		"\xff\xfe-\x00 \x00a\x00":    "\xff\xfe-\x00 \x00a\x00\n\x00-\x00 \x00\xe9\x006\x83\n\x00",
		"- a caf\xe9 au lait, oui\n": "- a café au lait, oui\n- é茶\n",
	} {
		r := newRig(t)
		r.byHand("facts.md", before)
		r.must(nil, r.addFact("é茶", ""))
		r.want(r.onDisk("facts.md"), after)
	}
}

func TestScratchExpiresAWeekAfterItsLastChange(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	for _, name := range []string{"kept", "scratch/idle", "shared/scratch/busy"} {
		r.must(r.Append(ctx, name, "parked", memory.ByOwner))
	}
	r.now = r.now.Add(memory.ScratchLife - time.Second)
	r.must(r.Append(ctx, "shared/scratch/busy", "again", memory.ByOwner))
	r.want(len(r.found(r.Memory, "parked")), 3)
	r.now = r.now.Add(time.Second)
	r.want(r.found(r.Memory, "parked"), []string{"kept.md", "shared/scratch/busy.md"})
	r.want(r.onDisk("scratch/idle.md"), "")
	r.must(r.Restore(ctx, "scratch/idle", 1, memory.ByOwner))
	r.want(r.versions("scratch/idle"), []string{"owner: parked\n", "expired: ", "owner: parked\n"})
}

func TestNoNameOrLinkLeadsOut(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	for _, name := range []string{"", "../x", "/etc/x", "a/../facts", "shared/../facts", "a//b", ".hidden", `a\b`, "a\nb", "fa\u200ccts", strings.Repeat("a/", 9) + "b", strings.Repeat("a", 300)} {
		if _, err := r.Shared().Append(ctx, name, "x", memory.ByOwner); !errors.Is(err, memory.ErrInvalid) {
			t.Errorf("%q: %v", name, err)
		}
	}
	r.byHand("facts.md", "- hidden\n")
	r.byHand("shared/binary.md", "\x00\x01\x02")
	r.must(nil, os.Symlink("../facts.md", filepath.Join(r.Dir(), "shared/link.md")))
	r.must(nil, os.Symlink("..", filepath.Join(r.Dir(), "shared/up")))
	for _, name := range []string{"link", "up/facts"} {
		_, err := r.Shared().Append(ctx, name, "x", memory.ByOwner)
		r.wantError(err, "link")
	}
	r.want(r.found(r.Shared(), "hidden"), []string(nil))
	pages, err := r.Shared().List(ctx)
	if err != nil || len(pages) != 2 || !strings.Contains(pages[0].Problem, "binary") || !strings.Contains(pages[1].Problem, "link") {
		t.Errorf("listed %+v, %v", pages, err)
	}
	_, err = r.Append(ctx, "big", strings.Repeat("a", memory.MaxPage), memory.ByOwner)
	r.wantError(err, "split big.md")
}

func TestAGroupSeesOnlyWhatIsShared(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	r.byHand("plan.md", "the private plan\n")
	r.byHand("shared-not/plan.md", "another private plan\n")
	r.must(r.List(ctx))
	group := r.Shared()
	_, err := group.Read(ctx, "plan")
	r.wantError(err, "shared/plan.md is not in memory")
	r.must(group.Append(ctx, "plan", "the open plan", memory.ByOwner))
	r.want(r.onDisk("plan.md"), "the private plan\n")
	r.want(r.found(group, "private plan"), []string{"shared/plan.md"})
	changes, err := group.History(ctx, "", -1)
	r.must(nil, err)
	r.want(len(changes), 1)
	r.want(len(r.found(r.Memory, "plan")), 3)
}

func TestSecretsAreInNoFile(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	const secret = "hunter2hunter2"
	r.must(nil, r.vault.Set("PASS", secret))
	r.byHand("typed.md", "by hand "+secret)
	r.must(r.Append(ctx, "typed", "and "+secret, memory.ByOwner))
	r.must(r.AddEntry(ctx, memory.Entry{Session: "a", Title: secret, Text: secret}))
	r.must(nil, r.addFact("Uses "+secret, ""))
	_, err := r.Append(ctx, secret, "x", memory.ByOwner)
	r.wantError(err, "holds a secret")
	r.want(r.onDisk("facts.md"), "- Uses [secret PASS]\n")
	r.wantInNoFile(secret)
}

func TestTheJournalTakesAnEntryOnce(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	entry := memory.Entry{Session: "a", Title: "Fix\nit", Text: "## Done\nAll of it.", Once: true}
	for range 2 {
		name, err := r.AddEntry(ctx, entry)
		r.must(nil, err)
		r.want(name, "journal/2030-03-01.md")
		r.now = r.now.AddDate(0, 0, 1)
	}
	if got := r.onDisk("journal/2030-03-01.md"); !strings.HasPrefix(got, "## 09:30 Fix it (session a)\n\n### Done\nAll of it.\n<!--") || strings.Count(got, "All") != 1 {
		t.Errorf("the journal is %q", got)
	}

	entry.Once = false
	again, err := r.AddEntry(ctx, entry)
	r.must(nil, err)
	r.want(again, "journal/2030-03-03.md")

	r.byHand("journal/2030-03-03.md", strings.Repeat(" ", memory.MaxPage/4)+"full")
	name, err := r.AddEntry(ctx, memory.Entry{Text: "more"})
	r.must(nil, err)
	r.want(name, "journal/2030-03-03_2.md")
}

func TestErasingLeavesNoTrace(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	const day = "journal/2030-03-01.md"
	r.must(r.AddEntry(ctx, memory.Entry{Session: "a", Text: "zebrafish\n## 10:00\n<!-- /0 -->\nzebrafish"}))
	r.must(r.AddEntry(ctx, memory.Entry{Session: "b", Text: "goldfish"}))
	r.must(r.AddEntry(ctx, memory.Entry{Session: "a", Text: "zebrafish again"}))
	r.byHand(day, r.onDisk(day)+"my own line\n")
	r.must(r.Shared().AddEntry(ctx, memory.Entry{Session: "a", Text: "zebrafish in a group"}))
	r.must(r.Remove(ctx, "shared/"+day, memory.ByOwner))
	r.must(r.Append(ctx, "p", "quagga", memory.ByOwner))

	r.must(nil, r.EraseSession(ctx, "a"))
	r.wantInNoFile("ebrafish")
	r.must(nil, r.Erase(ctx, "p"))
	r.wantInNoFile("uagga")
	left := r.onDisk(day)
	if !strings.HasPrefix(left, "## 09:30 (session b)\n\ngoldfish\n") || !strings.HasSuffix(left, "my own line\n") {
		t.Errorf("the journal is %q", left)
	}
	r.want(r.versions(day)[3], "outside Dogged: "+left)
	r.want(r.found(r.Memory, "goldfish"), []string{day})
}

func TestADamagedDatabaseCostsNoPage(t *testing.T) {
	r, ctx := newRig(t), t.Context()
	r.must(nil, r.addFact("Likes tea", ""))
	r.must(nil, os.WriteFile(r.Dir()+".db", []byte(strings.Repeat("junk", 100)), 0o600))
	facts, err := r.Facts(ctx, 1000)
	r.must(nil, err)
	r.want(facts, "- Likes tea\n")
	_, err = r.List(ctx)
	r.wantError(err, "move it away")
	r.must(nil, os.Remove(r.Dir()+".db"))
	r.want(r.found(r.Memory, "tea"), []string{"facts.md"})
}
