package spec

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/output"
)

// reference names the tasks from first to last that another depends on.
type reference struct {
	first, last string
	line        int
	inProse     bool // it may name something other than a task
}

// link gives every draft its id, dependencies and priority.
func (f *file) link() error {
	index, err := f.identify()
	if err != nil {
		return err
	}
	needs, err := f.resolve(index)
	if err != nil {
		return err
	}
	if loop := findCycle(needs); loop != nil {
		names := make([]string, len(loop))
		for i, task := range loop {
			names[i] = cmp.Or(f.drafts[task].Label, f.drafts[task].ID)
		}
		return f.errorf(f.drafts[loop[0]].Line, "there is a dependency cycle: %s; remove one of these dependencies", strings.Join(names, " -> "))
	}
	f.yieldOrder(needs)

	last := 0.0
	for _, d := range f.drafts {
		if d.ranked {
			last = max(last, d.Priority+1)
		}
	}
	for _, d := range f.drafts {
		if !d.ranked {
			d.Priority = last
		}
		d.Checks = unique(d.Checks)
		if d.Done {
			d.Blocked = ""
		}
	}
	return nil
}

// identify makes the missing ids, and returns each task's place by its id.
func (f *file) identify() (map[string]int, error) {
	index := make(map[string]int, len(f.drafts))
	alike := map[string]int{}
	for i, d := range f.drafts {
		if d.ID == "" {
			d.ID = makeID(d.Section, d.Title)
			if alike[d.ID]++; alike[d.ID] > 1 {
				f.warnf(d.Line, "this task reads the same as the one on line %d, so only their order tells them apart", f.drafts[index[d.ID]].Line)
				d.ID = fmt.Sprintf("%s-%d", d.ID, alike[d.ID])
			}
		}
		if first, taken := index[d.ID]; taken {
			return nil, f.errorf(d.Line, "the id %s is already used on line %d; give each task its own", d.ID, f.drafts[first].Line)
		}
		index[d.ID] = i
	}
	return index, nil
}

// makeID gives a title's first words and a hash. The section counts without its
// numbers and remarks, which change as the work goes on.
func makeID(section, title string) string {
	section, _, _ = strings.Cut(fold(section), "(")
	section = strings.Join(words(strings.Map(func(r rune) rune {
		if isDigit(r) {
			return -1
		}
		return r
	}, section)), " ")
	sum := sha256.Sum256([]byte(section + "\n" + strings.Join(strings.Fields(fold(title)), " ")))
	slug := words(title)
	return strings.TrimLeft(fmt.Sprintf("%s-%x", strings.TrimRight(output.Prefix(strings.Join(slug[:min(3, len(slug))], "-"), 24), "-"), sum[:4]), "-")
}

// names finds tasks as people refer to them: US-1 is US-001, and 3 is Task 3.
type names struct {
	ids    map[string]int
	labels map[string][]int
	series map[string]bool
}

func (f *file) resolve(ids map[string]int) (needs [][]int, err error) {
	n := names{ids, map[string][]int{}, map[string]bool{}}
	for i, d := range f.drafts {
		key, series := nameKey(cmp.Or(d.Label, d.Title))
		n.labels[key], n.series[series] = append(n.labels[key], i), true
	}
	needs = make([][]int, len(f.drafts))
	total := 0
	for i, d := range f.drafts {
		for _, ref := range d.needs {
			if _, series := nameKey(ref.first); ref.inProse && !n.series[series] {
				f.warnf(ref.line, "%s is not how tasks are named here, so it is not taken as a dependency", ref.first)
				continue
			}
			first, last, err := f.span(n, ref)
			if err != nil {
				return nil, err
			}
			if total += last - first + 1; total > MaxDependencies {
				return nil, f.errorf(ref.line, "there are more than %d dependencies; split the file", MaxDependencies)
			}
			for task := first; task <= last; task++ {
				needs[i] = append(needs[i], task)
			}
		}
		needs[i] = unique(needs[i])
		for _, task := range needs[i] {
			d.DependsOn = append(d.DependsOn, f.drafts[task].ID)
		}
	}
	return needs, nil
}

func (f *file) span(n names, ref reference) (first, last int, err error) {
	var ends [2]int
	for i, name := range []string{ref.first, cmp.Or(ref.last, ref.first)} {
		key, _ := nameKey(name)
		found := n.labels[key]
		if task, ok := n.ids[name]; ok {
			found = []int{task}
		}
		switch len(found) {
		case 0:
			return 0, 0, f.errorf(ref.line, "the dependency %s is not a task in this file; correct it or remove it", name)
		case 1:
			ends[i] = found[0]
		default:
			return 0, 0, f.errorf(ref.line, "the dependency %s could be the task on line %d or on line %d; rename one", name, f.drafts[found[0]].Line, f.drafts[found[1]].Line)
		}
	}
	return min(ends[0], ends[1]), max(ends[0], ends[1]), nil
}

// findCycle returns a path that ends where it starts, or nil.
func findCycle(needs [][]int) []int {
	followed := make([]int, len(needs)) // how many of each task's needs
	onPath := make([]bool, len(needs))
	for root := range needs {
		for path := []int{root}; len(path) > 0; {
			task := path[len(path)-1]
			if onPath[task] = followed[task] < len(needs[task]); !onPath[task] {
				path = path[:len(path)-1]
				continue
			}
			next := needs[task][followed[task]]
			followed[task]++
			if onPath[next] {
				return append(path[slices.Index(path, next):], next)
			}
			path = append(path, next)
		}
	}
	return nil
}

// yieldOrder lets a stated dependency on a later task overrule the order of the
// tasks between the two, which would otherwise wait for each other.
func (f *file) yieldOrder(needs [][]int) {
	from, to := 0, -1
	for i, d := range f.drafts {
		if i > to {
			from = i
		}
		d.After = min(d.After, from)
		for _, task := range needs[i] {
			to = max(to, task)
		}
	}
}
