package catalog

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dogged/dogged/internal/model"
)

func resolve(t *testing.T, c Choice) model.Endpoint {
	t.Helper()
	e, err := Resolve(c)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func env(vars map[string]string) func(string) string {
	return func(name string) string { return vars[name] }
}

func TestResolveSizes(t *testing.T) {
	for _, tc := range []struct {
		choice            Choice
		window, maxOutput int
		priced            bool
	}{
		{Choice{Model: "anthropic/claude-sonnet-5-5"}, 1_000_000, 32_000, true},
		{Choice{Model: "anthropic/claude-haiku-4-5-20251001"}, 200_000, 32_000, true},
		{Choice{Model: "openai/gpt-5.5-2026-04-23"}, 272_000, 32_000, true},
		{Choice{Model: "openai/gpt-5.5-pro"}, 128_000, 16_384, false},
		{Choice{Model: "openrouter/some/model:free"}, 128_000, 8192, false},
		{Choice{Model: "ollama/qwen3"}, 4096, 1024, false},
		{Choice{Model: "ollama/qwen3", Window: 16_000}, 16_000, 4000, false},
		{Choice{Model: "llamacpp/x", Window: 2048}, 2048, 1024, false},
		{Choice{Model: "anthropic/x", MaxOutput: 64_000}, 200_000, 64_000, false},
	} {
		e := resolve(t, tc.choice)
		if e.ID() != tc.choice.Model || e.Window != tc.window || e.MaxOutput != tc.maxOutput || (e.Price != nil) != tc.priced {
			t.Errorf("Resolve(%+v) = %+v", tc.choice, e)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	for _, tc := range []struct {
		choice Choice
		want   string
	}{
		{Choice{Model: "claude"}, "PROVIDER/NAME"},
		{Choice{Model: "openai/"}, "PROVIDER/NAME"},
		{Choice{Model: "nobody/x"}, "anthropic, openai"},
		{Choice{Model: "compatible/x"}, "--base-url"},
		{Choice{Model: "compatible/x", BaseURL: "localhost:8000"}, "malformed"},
		{Choice{Model: "compatible/x", BaseURL: "http://me:hunter2@[::1"}, "malformed"},
		{Choice{Model: "compatible/x", BaseURL: "http://me:hunter2@host/v1"}, "credentials"},
		{Choice{Model: "compatible/x", BaseURL: "http://host/v1?key=hunter2"}, "credentials"},
		{Choice{Model: "ollama/x", Window: -1}, "too small"},
		{Choice{Model: "ollama/x", MaxOutput: 4096}, "max_output"},
		{Choice{Model: "ollama/x", Price: &model.Price{CacheRead: -1}}, "price"},
	} {
		_, err := Resolve(tc.choice)
		if err == nil || !strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("Resolve(%+v): %v, want %q and no secret", tc.choice, err, tc.want)
		}
	}
}

func TestCachePricesAreFilledIn(t *testing.T) {
	given := &model.Price{Input: 10, Output: 20}
	for id, want := range map[string]model.Price{
		"anthropic/unlisted":        {Input: 10, Output: 20, CacheRead: 1, CacheWrite: 12.5, CacheWriteLong: 20},
		"anthropic/claude-opus-5-5": {Input: 10, Output: 20, CacheRead: 0.5, CacheWrite: 12.5, CacheWriteLong: 20},
		"xai/unlisted":              {Input: 10, Output: 20, CacheRead: 10, CacheWrite: 10},
		"openai/gpt-5.5": {
			Input: 10, Output: 20, CacheRead: 1, CacheWrite: 10,
			LargeAbove: 272_000, LargeInputFactor: 2, LargeOutputFactor: 1.5,
		},
	} {
		got := resolve(t, Choice{Model: id, Price: given}).Price
		if diff := cmp.Diff(want, *got, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", id, diff)
		}
	}
	if given.CacheRead != 0 {
		t.Error("Resolve changed its argument")
	}
}

func TestTableIsSound(t *testing.T) {
	for id := range table() {
		p := resolve(t, Choice{Model: id}).Price
		if p.CacheRead <= 0 || p.CacheRead > p.Input || p.CacheWrite < p.Input || p.Output < p.Input {
			t.Errorf("%s has the unlikely price %+v", id, p)
		}
	}
}

func TestParsePrice(t *testing.T) {
	if p, err := ParsePrice(" 0.5, 15"); err != nil || *p != (model.Price{Input: 0.5, Output: 15}) {
		t.Errorf("got %+v, %v", p, err)
	}
	for _, bad := range []string{"", "3", "3,", "3,15,1", "-1,2", "NaN,1", "1,Inf", "1e300,1", "a,b"} {
		if _, err := ParsePrice(bad); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestKey(t *testing.T) {
	getenv := env(map[string]string{"OPENAI_API_KEY": " sk-1\n", "XAI_API_KEY": "a\nb"})
	for _, tc := range []struct{ id, key, err string }{
		{id: "openai/x", key: "sk-1"},
		{id: "compatible/x"},
		{id: "ollama/x"},
		{id: "anthropic/x", err: "ANTHROPIC_API_KEY"},
		{id: "xai/x", err: "XAI_API_KEY"},
	} {
		key, err := Key(resolve(t, Choice{Model: tc.id, BaseURL: "http://127.0.0.1"}), getenv)
		if key != tc.key || (err == nil) != (tc.err == "") || err != nil && !strings.Contains(err.Error(), tc.err) {
			t.Errorf("%s: got %q, %v", tc.id, key, err)
		}
	}
}

func TestDetect(t *testing.T) {
	if id, ok := Detect(env(map[string]string{"COMPATIBLE_API_KEY": "k", "OPENAI_API_KEY": " "})); ok {
		t.Errorf("detected %s with no usable key", id)
	}
	id, _ := Detect(env(map[string]string{"OPENAI_API_KEY": "k", "ZAI_API_KEY": "k"}))
	if id != "openai/gpt-6.1-sol" || !strings.Contains(SetupHelp(), id) {
		t.Errorf("detected %q; the help says:\n%s", id, SetupHelp())
	}
}
