package vault

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// noise makes the body of a key. No key is spelled out here, so that scanners find none.
func noise(n int) string { return strings.Repeat("q7ZxK2mW9vB4", n)[:n] }

func TestKeysAreCaptured(t *testing.T) {
	block := "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n" + noise(70) + "\n" + noise(30)
	for _, c := range []struct{ before, value, after, name string }{
		{"use ", "ghp" + "_" + noise(36), ".", "GITHUB_TOKEN"},
		{"密钥是", "sk-" + "ant-api03-" + noise(90), "。", "PASTED_ANTHROPIC_KEY"},
		{"`", "sk-" + "proj-" + noise(90), "`", "PASTED_OPENAI_KEY"},
		{"export OPENAI_API_KEY=", "sk-" + noise(48), "\n", "PASTED_OPENAI_API_KEY"},
		{"ZAI_API_KEY=", noise(32), "", "PASTED_ZAI_API_KEY"},
		{"CLAUDE_CODE_OAUTH_TOKEN=", noise(32), "", "PASTED_CLAUDE_CODE_OAUTH_TOKEN"},
		{"DOGGED_TOKEN=", noise(32), "", "PASTED_DOGGED_TOKEN"},
		{"", "xox" + "b-1234-" + noise(24), "", "SLACK_TOKEN"},
		{"id ", "AK" + "IA" + strings.ToUpper(noise(16)), "", "AWS_ACCESS_KEY_ID"},
		{"aws_secret_access_key = ", noise(20) + "/+" + noise(18), "\r\n", "AWS_SECRET_ACCESS_KEY"},
		{"DEPLOY_TOKEN=", "8d1f6c0e-52ab-4c7e-9f03-b6a1d2e47c55", ", thanks", "DEPLOY_TOKEN"},
		{"DB_PASSWORD='", "tr0ub&dor;", "'", "DB_PASSWORD"},
		{"DB_PASSWORD=", "tr0ub4dor&" + noise(5), "\n", "DB_PASSWORD"},
		{"https://example.com/a?access_token=", noise(24), "&page=2", "ACCESS_TOKEN"},
		{`{"api_key": "`, noise(24), `"}`, "API_KEY"},
		{"postgres://app:", "s3cr@t%21", "@db.example.com/shop", "POSTGRES_PASSWORD"},
		{"https://x:", "ghp" + "_" + noise(36), "@example.com/a.git", "GITHUB_TOKEN"},
		{"Authorization: Bearer ", noise(30), "'", "BEARER_TOKEN"},
		{"key:\n", block + "\n-----END OPENSSH PRIVATE" + " KEY-----", "\nthanks", "PRIVATE_KEY"},
		{"cut short: ", block, "", "PRIVATE_KEY"},
	} {
		v := Open(t.TempDir())
		want := c.before + labelOf(c.name) + c.after
		clean, names, err := v.Capture(c.before + c.value + c.after)
		if err != nil || clean != want || !slices.Equal(names, []string{c.name}) || v.Mask(c.value) != labelOf(c.name) {
			t.Errorf("got %q, %v, %v, want %q", clean, names, err, want)
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	v := Open(t.TempDir())
	for line := range strings.Lines(`
		revert 3f786850e387550fdab836ed7e6dc881de23001b and sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
		request 8d1f6c0e-52ab-4c7e-9f03-b6a1d2e47c55 failed; CACHE_KEY=build-2f9c81d7a6b3e4f5
		"integrity": "sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwvY7kxvUdBeoGlODJ6+SfaPg=="
		GITHUB_TOKEN=$GITHUB_TOKEN API_TOKEN=${{ secrets.API_TOKEN }} API_KEY=<your-key-1> API_KEY=your_api_key_123
		API_TOKEN = os.environ["API_TOKEN_V2"]; const SECRET = process.env.OAUTH2_SECRET; token := lexer.Next2(input)
		token = base64UrlEncodedToken; password = hashlib.sha256(raw).hexdigest(); secret: oauth2-client-secret-v2
		MAX_TOKEN=40000000 EOS_TOKEN="<|endoftext|>" next_page_token=CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA
		PRIVATE_KEY=/etc/keys/rsa2048.pem PRIVATE_KEY=certs/rsa2048.pem SECRET=https://vault.example.com/v1/a
		postgres://postgres:postgres@localhost:5432/db mysql://root:password@db redis://:${REDIS_PASSWORD}@cache
		https://example.com:8443/users/@me git@example.com:team/a.git http://localhost:3000?mail=a@example.com
		The password: required, and the token: expired. The bearer responsibilities-and-obligations apply.
		the task-runner-configuration-for-the-whole-monorepo uses sk-learn and npm_config_registry
		password: sha256Hash, password = md5_digest, Token: utf8Decoder
		-----BEGIN PRIVATE KEY----- is how the file starts, and -----END PRIVATE KEY----- how it ends
		ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl
		` + "ghp" + "_" + strings.Repeat("x", 36)) {
		if clean, names, err := v.Capture(line); clean != line || names != nil || err != nil {
			t.Errorf("%q became %q (%v)", line, clean, err)
		}
	}
}

func TestCaptureChangesNoSecret(t *testing.T) {
	v := Open(t.TempDir())
	old, pasted := "ghp"+"_"+noise(36), "ghp"+"_A"+noise(36)
	address := "postgres://app:" + noise(9) + "@db.example.com"
	must(t, v.SetLimited("GITHUB_TOKEN", old, Limits{Hosts: []string{"example.com"}}))
	must(t, v.SetLimited("DATABASE", address, Limits{Agents: []string{"other"}}))
	for range 2 {
		clean, _, err := v.Capture(strings.Join([]string{pasted, old, "A_TOKEN=" + pasted, address}, " "))
		if want := "[secret GITHUB_TOKEN_2] [secret GITHUB_TOKEN] A_TOKEN=[secret GITHUB_TOKEN_2] [secret DATABASE]"; clean != want {
			t.Errorf("got %q, %v, want %q", clean, err, want)
		}
	}
	wantNames(t, v, "DATABASE", "GITHUB_TOKEN", "GITHUB_TOKEN_2")
	if bound := v.For(DefaultAgent).Bound(); len(bound) != 1 || bound[0].Value != old {
		t.Errorf("Bound = %v", bound)
	}
}

func TestTooManyKeysAreRefused(t *testing.T) {
	v := Open(t.TempDir())
	var text strings.Builder
	for i := range maxCaptured + 1 {
		fmt.Fprintf(&text, "A_TOKEN=%s%d\n", noise(20), i)
	}
	if clean, _, err := v.Capture(text.String()); err == nil || clean != "" {
		t.Errorf("got %.40q, %v", clean, err)
	}
	wantNames(t, v)
}

func BenchmarkFindKeys(b *testing.B) {
	text := strings.Repeat(strings.Repeat("2026-01-02 12:00:01 INFO served /cart in 12 ms\n", 9)+"WARN the token has expired\n", 200)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		findKeys(text)
	}
}
