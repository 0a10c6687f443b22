package setup

import (
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/engine"
	"github.com/dogged/dogged/internal/model/transport"
	"github.com/dogged/dogged/internal/tool/web"
)

// webAccess reaches the web by the same proxies and certificates as models.
func webAccess(c *config.Config) (engine.Web, error) {
	name, err := searchService(c)
	if err != nil {
		return engine.Web{}, err
	}
	service, err := web.NewService(name, c.Get("search_url").Text)
	if err != nil {
		return engine.Web{}, err
	}
	client, err := transport.New(transport.Options{CAFile: c.Get("ca_file").Text})
	if err != nil {
		return engine.Web{}, err
	}
	return engine.Web{Direct: client.Do, Search: service, Getenv: c.Getenv}, nil
}

func searchService(c *config.Config) (string, error) {
	return config.Parse(c.Get("search_service"), "", config.OneOf(web.SearXNG, web.Brave, web.Tavily))
}

// withoutSearchKey keeps the key that Dogged itself searches with from commands, which
// could print it. That of another service may be meant for them.
func withoutSearchKey(c *config.Config, environ []string) []string {
	name, _ := searchService(c) // webAccess reports the fault
	key := web.KeyOf(name)
	return slices.DeleteFunc(environ, func(entry string) bool { return key != "" && strings.HasPrefix(entry, key+"=") })
}
