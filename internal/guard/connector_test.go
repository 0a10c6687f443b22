package guard

import (
	"strings"
	"testing"
)

func TestWhichConnectorCallsActOutward(t *testing.T) {
	const outward = `create_issue sendEmail slack_post_message add_issue_comment API-delete-a-block issue_write merge_pull_request
		get_or_create_user search_and_reply list_delete chat.postMessage pay_invoice create_refund push_files execute_sql HTTPPost`
	const not = `get_post list_comments search_messages getOrder pull_request_read get_workflow_run echo resolve-library-id
		sequentialthinking browser_snapshot list_commits get_latest_release`
	for want, names := range map[bool]string{true: outward, false: not} {
		for name := range strings.FieldsSeq(names) {
			if f := (Rules{}).ExamineConnector("connector s "+name+" '{}'", ""); (f.Outward != "") != want || f.Skip != "" {
				t.Errorf("%s gave %+v", name, f)
			}
		}
	}
	for args, want := range map[string]bool{
		`{"method":"POST"}`: true, `{"a":[{"action":"delete"}]}`: true, `{"sql":"select 1; DROP TABLE t"}`: true,
		`{"query":"delete from t"}`: true, `{"query":"mutation { x }"}`: true,
		`{"method":"GET"}`: false, `{"sql":"select created_at from t"}`: false, `{"query":"how to delete a row from a table"}`: false,
	} {
		form := "connector s query '" + args + "'"
		if f := (Rules{}).ExamineConnector(form, ""); (f.Outward != "") != want || (ReadOnlyConnector(form, "") != nil) != want {
			t.Errorf("%s gave %+v", args, f)
		}
	}
	if (Rules{}).ExamineConnector("connector s get_x '{}'", "says so").Outward == "" || ReadOnlyConnector("connector s get_x '{}'", "says so") == nil {
		t.Error("the server's own warning was ignored")
	}
	if ReadOnlyConnector("connector s frobnicate '{}'", "") == nil {
		t.Error("plan mode allows a tool that does not plainly read")
	}
}

func TestRulesForConnectors(t *testing.T) {
	r := Rules{
		Allow: []string{"connector mail *"}, Outward: []string{`connector mail send '*"to":"me@example.com"}'`},
		Deny: []string{"connector * delete_*", "connector 'my bank'"},
	}
	for form, want := range map[string]Finding{
		`connector mail get '{}'`:                       {Skip: "connector mail *"},
		`connector mail send '{"to":"me@example.com"}'`: {Skip: "connector mail *"},
		`connector mail send '{"to":"x"}'`:              {Skip: "connector mail *", Outward: `mail/send may change something elsewhere, by the word "send"`},
		`connector mail delete_all '{}'`:                {Denied: "connector * delete_*"},
		`connector 'my bank' get '{}'`:                  {Denied: "connector 'my bank'"},
		`connector other get '{"a":"$(rm x) mail"}'`:    {},
	} {
		if got := r.ExamineConnector(form, ""); got != want {
			t.Errorf("%s gave %+v", form, got)
		}
	}
	for _, command := range []string{"connector mail get '{}'", "true && env 'connector' mail get", "sh -c 'connector mail get'"} {
		if got := r.Examine(command); got.Denied == "" {
			t.Errorf("the shell's %s gave %+v", command, got)
		}
	}
	if got := r.Examine("./connector mail get"); got != (Finding{}) {
		t.Errorf("a program by its path gave %+v", got)
	}
}
