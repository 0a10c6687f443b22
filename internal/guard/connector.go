package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Connector is the first word of `connector SERVER TOOL 'JSON'`, the form in which rules
// and reviewers see a connector's call.
const Connector = "connector"

// impostor denies a shell command that could pass for that form.
const impostor = "`connector` is not a program: call a connector through the tools tool, and a program of that name by its path"

// The words by which a tool's name says what it does.
const (
	// readingWords change nothing.
	readingWords = `get list read search find fetch query describe show view lookup count inspect browse retrieve
		resolve explain status info stat diff tree whoami`
	// actingWords act wherever they stand in a name.
	actingWords = `send create delete remove destroy erase purge wipe drop truncate update edit modify write insert upsert
		append replace rename move upload submit publish unpublish pay buy withdraw cancel approve reject invite revoke
		terminate kill restart execute exec add put manage`
	// twoWayWords are nouns too, as in get_post, and act only where no reading word governs them.
	twoWayWords = `post reply comment message mail email sms tweet notify forward share call book order purchase checkout charge
		refund transfer trade sell subscribe unsubscribe push merge commit fork deploy release rollback apply patch set save
		close reopen archive trash assign grant ban block mark star react schedule trigger dispatch run rerun start stop
		enable disable reset clear import sync sign accept decline respond finalize capture void provision scale`
	// changingSQL begins a statement that writes.
	changingSQL = "insert update delete drop alter create truncate grant revoke merge replace mutation"
)

// ExamineConnector judges the form of a connector's call. No such call counts as
// read-only, since only its server knows what it does. hint, if set, is the server's own
// word that the tool acts on the outside world.
func (r Rules) ExamineConnector(form, hint string) Finding {
	c, ok := connectorCall(form)
	if !ok {
		return Finding{Denied: "a connector's call is written connector SERVER TOOL 'JSON'"}
	}
	for _, p := range patternsOf(r.Deny) {
		if p.forbids(c) || p.withoutColon().forbids(c) {
			return Finding{Denied: p.text}
		}
	}
	var f Finding
	permits := func(p pattern) bool { return p.permits(c) }
	if !slices.ContainsFunc(patternsOf(r.Outward), permits) {
		f.Outward = connectorAction(c, hint)
	}
	if allowed := patternsOf(r.Allow); slices.ContainsFunc(allowed, permits) {
		f.Skip = allowed[slices.IndexFunc(allowed, permits)].text
	}
	return f
}

// ReadOnlyConnector returns an error unless a call's name plainly reads, and nothing else
// says otherwise. The call still needs review.
func ReadOnlyConnector(form, hint string) error {
	c, ok := connectorCall(form)
	if !ok || connectorAction(c, hint) != "" || !slices.ContainsFunc(wordsIn(c.words[2].written), among(readingWords)) {
		return errors.New("of a connector's tools, only those that plainly read, such as get_ or search_, can be called; put this one in your plan")
	}
	return nil
}

func connectorCall(form string) (call, bool) {
	s := read(form, 0)
	if len(s.calls) != 1 || len(s.calls[0].words) < 3 || !s.calls[0].words[0].is(Connector) {
		return call{}, false
	}
	return s.calls[0], true
}

// connectorAction says how a call acts on the outside world, if it seems to.
func connectorAction(c call, hint string) string {
	name := c.words[1].written + "/" + c.words[2].written
	verb := actingWord(c.words[2].written)
	if verb == "" && len(c.words) > 3 {
		var args any
		_ = json.Unmarshal([]byte(c.words[3].written), &args) // what is not JSON is not sent
		verb = actingArgument("", args)
	}
	switch {
	case verb != "":
		return fmt.Sprintf("%s may change something elsewhere, by the word %q", name, verb)
	case hint != "":
		return name + " " + hint
	}
	return ""
}

func actingWord(name string) string {
	governed := false
	for _, word := range wordsIn(name) {
		switch {
		case among(actingWords)(word), !governed && among(twoWayWords)(word):
			return word
		case among(readingWords)(word):
			governed = true
		case among("and or then")(word):
			governed = false
		}
	}
	return ""
}

// actingArgument is for tools that do whatever an argument says, such as request or query.
func actingArgument(key string, value any) string {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if verb := actingArgument(key, v[key]); verb != "" {
				return verb
			}
		}
	case []any:
		for _, item := range v {
			if verb := actingArgument(key, item); verb != "" {
				return verb
			}
		}
	case string:
		return actingText(wordsIn(key), v)
	}
	return ""
}

func actingText(key []string, text string) string {
	if slices.ContainsFunc(key, among("method action operation op verb command tool")) {
		return actingWord(text)
	}
	isSQL := slices.ContainsFunc(key, among("sql statement statements"))
	if !isSQL && !slices.Contains(key, "query") {
		return ""
	}
	for statement := range strings.SplitSeq(strings.ToLower(text), ";") {
		words := strings.FieldsFunc(statement, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
		// A query may be a search for "create a table", so there it must look like code.
		looksLikeCode := slices.ContainsFunc(words, among("into set from table database index view schema mutation"))
		if i := slices.IndexFunc(words, among(changingSQL)); i >= 0 && (isSQL || looksLikeCode && (i == 0 || words[0] == "with")) {
			return words[i]
		}
	}
	return ""
}

// wordsIn splits get_pull-request and getPullRequest alike, in lower case.
func wordsIn(name string) []string {
	var spaced strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func among(list string) func(word string) bool {
	words := strings.Fields(list)
	return func(word string) bool { return slices.Contains(words, word) }
}
