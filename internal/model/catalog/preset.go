// Package catalog knows the providers and their models: addresses, key
// variables, prices, windows and departures from the wire. It contacts nothing.
package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/model"
)

// A preset is what holds for every model of one provider.
type preset struct {
	name        string
	wire        model.Wire
	baseURL     string
	keyEnv      string
	keyOptional bool
	// defaultModel is what Detect picks when the key is set.
	defaultModel string
	// unlisted is assumed of a model that the table does not have.
	unlisted size
	// cache gives the cache prices, as multiples of the input price, that no model
	// of the provider is known to exceed.
	cache cacheFactors
	// caching is what holds for a model unless the table says otherwise.
	caching model.Caching
	quirks  Quirks
}

type size struct {
	Window    int `json:"window"`
	MaxOutput int `json:"max_output"`
}

type cacheFactors struct{ read, write, writeLong float64 }

var (
	hosted = size{Window: 128_000, MaxOutput: 8192}

	freeWrites = cacheFactors{read: 1, write: 1}
	paidWrites = cacheFactors{read: 1, write: 1.25, writeLong: 2.5}
)

// presets is in the order in which Detect looks for keys.
var presets = []preset{
	{
		name: "anthropic", wire: model.Messages, baseURL: "https://api.anthropic.com",
		keyEnv: "ANTHROPIC_API_KEY", defaultModel: "claude-sonnet-5-5",
		unlisted: size{Window: 200_000, MaxOutput: 32_000},
		cache:    cacheFactors{read: 0.1, write: 1.25, writeLong: 2},
		caching:  model.Caching{Short: 5 * time.Minute, Long: time.Hour, Minimum: 4096, Prewarm: true, Diagnoses: true},
	},
	{
		name: "openai", wire: model.Responses, baseURL: "https://api.openai.com/v1",
		keyEnv: "OPENAI_API_KEY", defaultModel: "gpt-6.1-sol",
		unlisted: size{Window: 128_000, MaxOutput: 16_384},
		cache:    cacheFactors{read: 0.5, write: 1.25, writeLong: 2.5},
	},
	{
		name: "deepseek", wire: model.Chat, baseURL: "https://api.deepseek.com/v1",
		keyEnv: "DEEPSEEK_API_KEY", defaultModel: "deepseek-v4-pro", unlisted: hosted, cache: freeWrites,
		quirks: Quirks{TextOnly: true, NeedsReasoning: true},
	},
	{
		name: "xai", wire: model.Chat, baseURL: "https://api.x.ai/v1",
		keyEnv: "XAI_API_KEY", defaultModel: "grok-4.7", unlisted: hosted, cache: freeWrites,
		quirks: Quirks{RoutingHeader: "x-grok-conv-id"},
	},
	{
		name: "gemini", wire: model.Chat, baseURL: "https://generativelanguage.googleapis.com/v1beta/openai",
		keyEnv: "GEMINI_API_KEY", defaultModel: "gemini-flash-latest", unlisted: hosted, cache: freeWrites,
		caching: model.Caching{Minimum: 4096},
		quirks:  Quirks{NeedsSignature: true},
	},
	{
		name: "openrouter", wire: model.Chat, baseURL: "https://openrouter.ai/api/v1",
		keyEnv: "OPENROUTER_API_KEY", defaultModel: "anthropic/claude-sonnet-5.5", unlisted: hosted, cache: paidWrites,
		quirks:  Quirks{RoutingField: "session_id"},
		caching: model.Caching{Minimum: 4096}, // the largest among the services behind it
	},
	{
		name: "qwen", wire: model.Chat, baseURL: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
		keyEnv: "DASHSCOPE_API_KEY", defaultModel: "qwen-plus", unlisted: hosted, cache: paidWrites,
	},
	{
		name: "kimi", wire: model.Chat, baseURL: "https://api.moonshot.ai/v1",
		keyEnv: "MOONSHOT_API_KEY", defaultModel: "kimi-k3", unlisted: hosted, cache: paidWrites,
		quirks: Quirks{NeedsReasoning: true, RoutingField: "prompt_cache_key"},
	},
	{
		name: "glm", wire: model.Chat, baseURL: "https://api.z.ai/api/paas/v4",
		keyEnv: "ZAI_API_KEY", defaultModel: "glm-5.2", unlisted: hosted, cache: freeWrites,
		quirks: Quirks{KeepThinking: true},
	},
	{
		// Ollama cuts a longer prompt without a word, so assume its smallest default.
		name: "ollama", wire: model.Chat, baseURL: "http://127.0.0.1:11434/v1",
		keyEnv: "OLLAMA_API_KEY", keyOptional: true, unlisted: size{Window: 4096, MaxOutput: 8192}, cache: freeWrites,
	},
	{
		name: "llamacpp", wire: model.Chat, baseURL: "http://127.0.0.1:8080/v1",
		keyEnv: "LLAMA_API_KEY", keyOptional: true, unlisted: size{Window: 32_768, MaxOutput: 8192}, cache: freeWrites,
	},
	{
		// The variable is its own, so that OPENAI_API_KEY never goes to a third party.
		name: "compatible", wire: model.Chat,
		keyEnv: "COMPATIBLE_API_KEY", keyOptional: true, unlisted: hosted, cache: paidWrites,
	},
}

func findPreset(provider string) (preset, bool) {
	i := slices.IndexFunc(presets, func(p preset) bool { return p.name == provider })
	if i < 0 {
		return preset{}, false
	}
	return presets[i], true
}

func providerNames() string {
	var names []string
	for _, p := range presets {
		names = append(names, p.name)
	}
	return strings.Join(names, ", ")
}
