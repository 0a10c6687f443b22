package session

import (
	"slices"
	"strings"
)

// Bounds on the rules that are picked out of the owner's messages. A longer sentence is taken for pasted text.
const (
	ruleBytes     = 400
	standingBytes = 8000
	// keptSentences is how many of the owner's latest the agent may quote as a lesson.
	keptSentences = 40
)

// ruleWords mark a sentence as a standing rule, in English, Vietnamese and Chinese. They
// err on the side of too many: restating a sentence costs little, and forgetting one a lot.
var ruleWords = []string{
	" never ", " always ", " don't ", " dont ", " do not ", " must ", " mustn't ", " should not ", " shouldn't ", " under no ",
	" from now on ", " every time ", " whenever ", " not allowed ", " forbidden ", " avoid ", " without asking ", " ask me ",
	" you may ", " you can now ", " no longer ", " rule ", " only ever ", " hands off ",
	" đừng ", " không bao giờ ", " không được ", " luôn ", " từ giờ ", " từ nay ", " cấm ", " phải ",
	"不要", "不准", "不许", "不得", "别", "禁止", "永远", "总是", "始终", "必须", "以后", "每次", "务必", "不能",
}

// leadIns may come before such a word in an order, in this sequence.
var leadIns = []string{"and ", "but ", "also ", "please ", "you ", "should ", "xin ", "bạn ", "hãy ", "请", "你", "千万"}

// heed notes the sentences of the owner's message.
func (t *Trust) heed(text string) {
	for _, sentence := range sentences(text) {
		if len(sentence) > ruleBytes {
			continue
		}
		t.Said = append(t.Said, bare(sentence))
		if isRule(sentence) {
			t.Rules = append(slices.DeleteFunc(t.Rules, func(old string) bool { return old == sentence }), sentence)
		}
	}
	t.Said = t.Said[max(0, len(t.Said)-keptSentences):]
	t.Rules = rulesWithin(t.Rules, standingBytes)
}

// StandingRules are as many of the owner's sentences as leave a model room to work.
func (s *State) StandingRules() []string { return rulesWithin(s.Trust.Rules, s.Room()/2) }

// rulesWithin drops the oldest first, but no plain order while there is anything else:
// months of "I don't think so" must not push out one "never push".
func rulesWithin(rules []string, room int) []string {
	over := len(strings.Join(rules, "")) - room
	rules = slices.Clone(rules)
	for _, ordersToo := range []bool{false, true} {
		rules = slices.DeleteFunc(rules, func(rule string) bool {
			if over <= 0 || !ordersToo && isOrder(rule) {
				return false
			}
			over -= len(rule)
			return true
		})
	}
	return rules
}

// sentences leaves out code and quotations, which are not the writer's own words.
func sentences(text string) (all []string) {
	ends := strings.NewReplacer(". ", ".\n", "! ", "!\n", "? ", "?\n", "。", "。\n", "！", "！\n", "？", "？\n")
	inCode := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			inCode = !inCode
		} else if !inCode && !strings.HasPrefix(line, ">") {
			for sentence := range strings.Lines(ends.Replace(line)) {
				all = append(all, strings.TrimSpace(sentence))
			}
		}
	}
	return all
}

func isRule(sentence string) bool {
	if strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？") {
		return false
	}
	text := spaced(sentence)
	return slices.ContainsFunc(ruleWords, func(word string) bool { return strings.Contains(text, word) })
}

// isOrder reports whether one of the ruleWords opens a clause, as it does when the agent is told what to do.
func isOrder(sentence string) bool {
	for clause := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(",:;，：；", r) }) {
		text := strings.TrimLeft(spaced(clause), " -")
		for _, word := range leadIns {
			text = strings.TrimPrefix(text, word)
		}
		if slices.ContainsFunc(ruleWords, func(word string) bool { return strings.HasPrefix(text, strings.TrimLeft(word, " ")) }) {
			return true
		}
	}
	return false
}

// spaced is text in lower case, with a space on each side of each word.
func spaced(text string) string {
	return " " + strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case strings.ContainsRune(",.:;!*_()\"", r):
			return ' '
		}
		return r
	}, strings.ToLower(text)) + " "
}

// bare is a sentence as it is compared with a lesson.
func bare(sentence string) string {
	text := strings.Trim(strings.ToLower(sentence), " \n.!。！-*")
	for _, opening := range []string{"please ", "remember that ", "remember: ", "remember, "} {
		text = strings.TrimPrefix(text, opening)
	}
	return text
}
