package setup

import (
	"os"
	"time"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/mcp"
	"github.com/dogged/dogged/internal/mcp/mcpconfig"
	"github.com/dogged/dogged/internal/model/transport"
	"github.com/dogged/dogged/internal/provision"
	"github.com/dogged/dogged/internal/vault"
)

// Connectors returns a hub that reaches servers by the same proxies and certificates
// as models. It starts nothing, and must be closed once it has been used.
func Connectors(c *config.Config) (*mcp.Hub, error) {
	client, err := transport.New(transport.Options{CAFile: c.Get("ca_file").Text, Silence: mcpconfig.LongestTimeout + time.Minute})
	if err != nil {
		return nil, err
	}
	return &mcp.Hub{
		Home: c.Home, Vault: vault.Open(c.Home), HTTP: client, Withheld: provision.OwnKeys(),
		Environ: func() []string { return provision.WithoutKeys(os.Environ()) },
	}, nil
}
