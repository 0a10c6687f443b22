package catalog

// reviewModels are each provider's cheap model. A server of the person's own has
// none, and reviews with the model that it has loaded.
var reviewModels = map[string]string{
	"anthropic":  "claude-haiku-4-5",
	"openai":     "gpt-6-luna",
	"deepseek":   "deepseek-flash",
	"xai":        "grok-4-fast-reasoning",
	"gemini":     "gemini-flash-lite-latest",
	"openrouter": "anthropic/claude-haiku-4.5",
	"qwen":       "qwen-flash",
	"kimi":       "kimi-k2.5",
	"glm":        "glm-4.7-flash",
}

// ReviewModel names the model that reviews commands for a provider's other models, if there is one.
func ReviewModel(provider string) (modelID string, ok bool) {
	name, ok := reviewModels[provider]
	return provider + "/" + name, ok
}
