package vault

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/host"
)

func TestAgentsGetOnlyTheirOwn(t *testing.T) {
	v := holding(t, "SHARED", "shared-value")
	must(t, v.SetLimited("MAIL", "mailer-value", Limits{Agents: []string{"mailer"}}))
	must(t, v.SetLimited("BOUND", "bound-value", Limits{Hosts: []string{"API.example.com"}, Agents: []string{DefaultAgent}}))
	bound := v.For("").Bound()
	if len(bound) != 1 || bound[0].Value != "bound-value" || !slices.Equal(bound[0].Hosts, []string{"api.example.com"}) {
		t.Fatalf("Bound = %v", bound)
	}
	mailer := v.For("mailer")
	if names, _ := mailer.Names(); !slices.Equal(names, []string{"MAIL", "SHARED"}) || mailer.Bound() != nil {
		t.Errorf("the mailer has %v and %v", names, mailer.Bound())
	}

	// Neither the limits nor the placeholder change with the value.
	must(t, v.Set("BOUND", "another-value"))
	dir := t.TempDir()
	c, err := host.Open(host.Options{Dir: dir, Session: dir})
	must(t, err)
	defer c.Close()
	for agent, want := range map[string]string{
		DefaultAgent: "[secret SHARED],," + bound[0].Placeholder + ",[secret MAIL],[secret BOUND]\n",
		"mailer":     "[secret SHARED],[secret MAIL],,[secret MAIL],[secret BOUND]\n",
	} {
		var out strings.Builder
		command := computer.Command{Script: `echo "$SHARED,$MAIL,$BOUND,mailer-value,another-value"`, Output: &out}
		_, err := computer.Run(t.Context(), v.For(agent).Wrap(c), command)
		if err != nil || out.String() != want {
			t.Errorf("%s saw %q (%v), want %q", agent, out.String(), err, want)
		}
	}
}

func TestBadLimitsChangeNothing(t *testing.T) {
	v := Open(t.TempDir())
	for _, l := range []Limits{{Hosts: []string{""}}, {Hosts: []string{"a,b"}}, {Hosts: []string{"/tmp"}}, {Agents: []string{"a b"}}} {
		if v.SetLimited("TOKEN", token, l) == nil {
			t.Errorf("%v was accepted", l)
		}
	}
	wantNames(t, v)
}

func TestABareValueIsASecretWithoutLimits(t *testing.T) {
	var secrets map[string]secret
	must(t, json.Unmarshal([]byte(`{"TOKEN":"YSB2YWx1ZQ=="}`), &secrets))
	if s := secrets["TOKEN"]; s.forCommands() != "a value" {
		t.Errorf("got %+v", s)
	}
}
