package workspace

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func (f *fixture) collect(keep ...ID) (left []ID) {
	t := f.t
	frozen, err := Freeze(f.store.dir)
	must(t, err)
	defer frozen.Close()
	must(t, frozen.Collect(keep))
	all, err := frozen.List()
	must(t, err)
	f.store.recent = nil
	return slices.Sorted(maps.Keys(all))
}

func TestCollectKeepsOnlyWhatIsPointedInto(t *testing.T) {
	f := newFixture(t, Options{}, tree{"a": "1", "b": "1"})
	first := f.snapshot("")
	f.write(tree{"b": "2"})
	second := f.snapshot(first)
	f.write(tree{"b": "3"})
	third := f.snapshot(second)

	equal(t, f.collect(third), slices.Sorted(slices.Values([]ID{first, third})))
	equal(t, len(f.collect()), 0)
	equal(t, f.snapshot(""), third)
}

func TestCollectFollowsSharedPages(t *testing.T) {
	files := tree{}
	for i := range 300 { // enough for several pages
		files[fmt.Sprint(i)] = fmt.Sprint(i)
	}
	f := newFixture(t, Options{}, files)
	var last ID
	for _, name := range []string{"0", "99", "0", "0"} {
		files[name] += " changed"
		f.write(tree{name: files[name]})
		last = f.snapshot(last)
	}
	equal(t, len(f.collect(last)), 3)
	for name, want := range files {
		got, err := f.Content(last, name)
		must(t, err)
		equal(t, string(got), want)
	}
}
