package spec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/dogged/dogged/internal/output"
)

const (
	flagKeys     = "passes|tested|passed|done|completed"
	criteriaKeys = "acceptancecriteria|acceptance|criteria|successcriteria|definitionofdone"
	gateKeys     = "qualitygates|checks|verify|verification|verifycommand|verifycommands|verificationcommands|validationcommands|testcommand"
	// These tell of other runs, and nothing of the work.
	bookkeepingKeys = "version|schema|defaults|metadata|attempts|retries|createdat|startedat|completedat|updatedat"
)

// ralph reads prd.json.
type ralph struct {
	*jsonFile
	// The file's own dialect, for marking a story that does not show it.
	flagName, doneWord, openWord string
}

func readJSON(f *file) error {
	j, root, err := parseJSON(f)
	if err != nil {
		return err
	}
	f.Format = Ralph
	r := &ralph{jsonFile: j}
	list := root
	if object, ok := root.Value.(*hujson.Object); ok {
		list = r.readHead(r.fields(object))
	}
	if list == nil || list.Value.Kind() != '[' || len(elements(list)) == 0 {
		r.failf(root.StartOffset, `there are no stories; list them under "userStories" or "stories"`)
		return r.err
	}
	var stories [][]field
	for i, v := range elements(list) {
		if i == MaxTasks {
			return f.tooManyTasks(r.line(v.StartOffset))
		}
		object, ok := v.Value.(*hujson.Object)
		if !ok {
			r.failf(v.StartOffset, `a story must be an object, such as {"title": "...", "passes": false}`)
			return r.err
		}
		fields := r.fields(object)
		r.learnDialect(fields)
		stories = append(stories, fields)
		f.drafts = append(f.drafts, &draft{Task: Task{Line: r.line(v.StartOffset)}})
	}
	for i, fields := range stories {
		if r.readStory(f.drafts[i], fields); r.err != nil {
			return r.err
		}
		if f.drafts[i].Title == "" {
			return f.errorf(f.drafts[i].Line, `this story says nothing; give it a "title" or a "description"`)
		}
		r.readState(f.drafts[i], fields)
	}
	return r.err
}

// readHead reads all but the stories, which it returns.
func (r *ralph) readHead(fields []field) *hujson.Value {
	list := r.findStories(fields)
	var context []string
	for _, f := range fields {
		switch text := scalar(f.value); {
		case f.value == list || among(f.key, bookkeepingKeys):
		case among(f.key, "project|projectname|name|title") && r.Title == "" && text != "":
			r.Title = text
		case among(f.key, "description|objective|goal|overview") && r.Objective == "" && text != "":
			r.Objective = text
		case among(f.key, "branchname|branch"):
			if r.Branch = text; text != "" && !isBranch(text) {
				r.failf(f.value.StartOffset, "git does not allow a branch named %q; choose another", text)
			}
		case among(f.key, gateKeys):
			r.readGates(f, &r.Checks, &r.Criteria)
		case among(f.key, criteriaKeys):
			r.Criteria = append(r.Criteria, texts(f.value)...)
		case among(f.key, "scope|constraints|rules|nongoals|outofscope"):
			for _, entry := range texts(f.value) {
				r.addBound(f.key, entry)
			}
		default:
			context = append(context, f.prose())
		}
	}
	slices.Sort(context) // the order of keys means nothing
	r.Context = paragraphs(context...)
	return list
}

func (r *ralph) addBound(key, entry string) {
	switch key {
	case "scope":
		r.addScope(entry)
	case "nongoals", "outofscope":
		r.exclude(entry)
	default:
		r.Constraints = append(r.Constraints, entry)
	}
}

func (r *ralph) findStories(fields []field) *hujson.Value {
	for _, keys := range []string{"userstories|stories", "tasks", "features", "items"} {
		lists := slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
			return !among(f.key, keys) || f.value.Value.Kind() != '[' || len(elements(f.value)) == 0
		})
		if len(lists) > 1 {
			r.failf(lists[1].value.StartOffset, "both %q and %q list stories; merge them", lists[0].name, lists[1].name)
		}
		if len(lists) > 0 {
			return lists[0].value
		}
	}
	return nil
}

// readGates takes commands, alone or in objects, and leaves prose to the judge.
func (r *ralph) readGates(f field, checks, criteria *[]string) {
	for _, gate := range elements(f.value) {
		if object, ok := gate.Value.(*hujson.Object); ok {
			members := r.fields(object)
			if i := slices.IndexFunc(members, func(m field) bool { return among(m.key, "command|cmd|run") }); i >= 0 {
				*checks = append(*checks, texts(members[i].value)...)
				continue
			}
			for _, m := range members { // {"test": "npm test"}
				if text := scalar(m.value); isGate(text) {
					*checks = append(*checks, text)
				} else if prose := m.prose(); prose != "" {
					*criteria = append(*criteria, prose)
				}
			}
		} else if text := flatten(gate); isGate(text) {
			*checks = append(*checks, text)
		} else if text != "" {
			sortEntry(text, true, checks, criteria)
		}
	}
}

func (r *ralph) readStory(d *draft, fields []field) {
	var description string
	var rest []string
	for _, f := range fields {
		switch text := scalar(f.value); {
		case among(f.key, "id|storyid|taskid") && d.ID == "":
			d.ID = strings.Join(strings.Fields(strings.Map(narrow, text)), " ")
			d.Label = d.ID
		case among(f.key, "title|name") && d.Title == "":
			d.Title = text
		case among(f.key, "description|story|task|feature") && description == "":
			description = strings.Join(texts(f.value), "\n")
		case among(f.key, criteriaKeys):
			for _, criterion := range texts(f.value) {
				sortEntry(criterion, false, &d.Checks, &d.Criteria)
			}
		case among(f.key, gateKeys):
			r.readGates(f, &d.Checks, &d.Criteria)
		case !r.readOrder(d, f) && !among(f.key, flagKeys+"|status|blocked|skipped|"+bookkeepingKeys):
			rest = append(rest, f.prose())
		}
	}
	slices.Sort(rest)
	firstLine, _, _ := strings.Cut(description, "\n")
	d.Title = strings.Join(strings.Fields(cmp.Or(d.Title, firstLine, d.ID)), " ")
	d.Text = paragraphs(description, paragraphs(rest...))
}

// readOrder reports whether f says when the story runs.
func (r *ralph) readOrder(d *draft, f field) bool {
	switch text := flatten(f.value); {
	case f.key == "priority":
		if d.Priority, d.ranked = priorityOf(text); !d.ranked && !isNone(text) {
			r.failf(f.value.StartOffset, "the priority is %q; write a number, lowest first", output.Prefix(text, 60))
		}
	case among(f.key, "dependson|dependencies|blockedby|deps"):
		d.Parallel = true
		for _, v := range elements(f.value) {
			for id := range strings.SplitSeq(strings.Map(narrow, flatten(v)), ",") {
				if id = strings.TrimSpace(id); !isNone(id) {
					d.needs = append(d.needs, reference{first: id, line: r.line(v.StartOffset)})
				}
			}
		}
	default:
		return false
	}
	return true
}

func (r *ralph) learnDialect(fields []field) {
	for _, f := range fields {
		switch word := scalar(f.value); {
		case among(f.key, flagKeys):
			r.flagName = cmp.Or(r.flagName, f.key)
		case f.key != "status" || !isASCII(word) || strings.ContainsAny(word, "\"\\\n\t"):
		case statusOf(word) == doneStatus:
			r.doneWord = cmp.Or(r.doneWord, word)
		case among(fold(word), "open|todo|pending|failing|not_started"):
			r.openWord = cmp.Or(r.openWord, word)
		}
	}
}

// readState takes a story as done only if all of its fields that could say so do.
func (r *ralph) readState(d *draft, fields []field) {
	for _, f := range fields {
		text := flatten(f.value)
		truth, isTruth := truthOf(text)
		switch {
		case among(f.key, flagKeys) || f.key == "status" && isTruth && text != "":
			on, off := spellings(text)
			r.toggle(d, f, r.truth(f), on, off, f.value.Value.Kind() == '"')
		case f.key == "status":
			r.readStatus(d, f)
		case among(f.key, "blocked|skipped") && truth:
			d.Blocked = "the file marks it " + f.key
		case among(f.key, "blocked|skipped") && !isTruth:
			d.Blocked = text
		}
	}
	switch {
	case len(d.tick) > 0 && len(d.untick) > 0:
		r.warnf(d.Line, "the fields of %s disagree on whether it is done, so it counts as not done", cmp.Or(d.ID, d.Title))
	case len(d.untick) > 0:
		d.Done = true
	case len(d.tick) == 0:
		end := fields[len(fields)-1].value.EndOffset
		for !utf8.RuneStart(r.text[end]) { // within a curly quote
			end++
		}
		member := `, "` + cmp.Or(r.flagName, "passes") + `": true`
		if r.flagName == "" && r.doneWord+r.openWord != "" {
			member = `, "status": "` + cmp.Or(r.doneWord, "done") + `"`
		}
		d.tick = []edit{{end, end, member}}
	}
}

func (r *ralph) readStatus(d *draft, f field) {
	text := flatten(f.value)
	state := statusOf(text)
	switch state {
	case heldStatus:
		d.Blocked = "its status is " + text
	case unknownStatus:
		r.warnf(r.line(f.value.StartOffset), "the status %q is not known, so the story counts as not done", output.Prefix(text, 60))
	}
	r.toggle(d, f, state == doneStatus, cmp.Or(r.doneWord, "done"), cmp.Or(r.openWord, "open"), true)
}

// spellings gives true and false in the manner of a flag's present value.
func spellings(like string) (on, off string) {
	for _, pair := range [][2]string{{"1", "0"}, {"True", "False"}, {"TRUE", "FALSE"}, {"yes", "no"}, {"Yes", "No"}} {
		if like == pair[0] || like == pair[1] {
			return pair[0], pair[1]
		}
	}
	return "true", "false"
}

func (r *ralph) toggle(d *draft, f field, isOn bool, on, off string, quoted bool) {
	start, end := f.value.StartOffset, f.value.EndOffset
	switch kind := f.value.Value.Kind(); {
	case kind == '{' || kind == '[':
		r.failf(start, "%q must be a single value", f.name)
	case kind == '"':
		start, end = start+1, end-1
	case quoted:
		on, off = strconv.Quote(on), strconv.Quote(off)
	}
	d.toggle(start, end, isOn, on, off)
}
