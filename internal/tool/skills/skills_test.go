package skills_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/skill"
	"github.com/dogged/dogged/internal/tool/skills"
)

func TestTopicFitsItsRoom(t *testing.T) {
	var all []skill.Skill
	for i := range 20 {
		all = append(all, skill.Skill{Name: fmt.Sprint("s", i), Description: strings.Repeat("word\n", 100) + "end", Source: skill.Project})
	}
	all = append(all, skill.Skill{Name: "own", Description: "Unseen.", Source: skill.Agent, Manual: true})
	for _, c := range []struct {
		room, whole, named int
		ending             string
	}{{15000, 20, 21, "end"}, {4000, 0, 21, "…"}, {1000, 0, 11, "[10 more; the tool list_skills searches them all]"}} {
		topic := skills.Topic(all, c.room)
		text := topic.Text
		if len(text) > c.room || strings.Count(text, " end") != c.whole || strings.Count(text, "\n- ") != c.named || !strings.HasSuffix(text, c.ending) {
			t.Errorf("in %d bytes:\n%s", c.room, text)
		}
		if !topic.Untrusted || !strings.Contains(text, "- own: (only when") {
			t.Errorf("in %d bytes: %+v", c.room, topic)
		}
	}
	if skills.Topic(all[20:], 1000).Untrusted || skills.Topic(nil, 1000).Text != "" {
		t.Error("the agent's own skills are trusted, and none make no topic")
	}
}
