package api

// Connectors are the MCP servers that the agent has in one folder.
type Connectors struct {
	Connectors []Connector `json:"connectors"`
	Problem    string      `json:"problem,omitempty"` // with a file that lists some
}

// Connector is all that is shown of one. It holds no secret.
type Connector struct {
	Name      string         `json:"name"`
	Transport string         `json:"transport"`
	Target    string         `json:"target"` // its command line or address
	Own       bool           `json:"own"`    // it is the agent's, and not the repository's
	File      string         `json:"file"`
	State     ConnectorState `json:"state"`
	Problem   string         `json:"problem,omitempty"`
	LoggedIn  bool           `json:"logged_in"`
	// Env and Headers are the names that it sets.
	Env     []string `json:"env,omitempty"`
	Headers []string `json:"headers,omitempty"`
	// Tools are those of its latest listing.
	Tools []ConnectorTool `json:"tools,omitempty"`
}

// ConnectorState is what is known of a connector without connecting to it.
type ConnectorState string

// The states.
const (
	ConnectorUntried    ConnectorState = "untried"
	ConnectorReady      ConnectorState = "ready"
	ConnectorNeedsLogin ConnectorState = "needs_login"
	ConnectorFailed     ConnectorState = "failed"
	ConnectorInvalid    ConnectorState = "invalid"
	ConnectorDisabled   ConnectorState = "disabled"
	ConnectorUntrusted  ConnectorState = "untrusted"
	ConnectorShadowed   ConnectorState = "shadowed"
)

// ConnectorTool is a tool in its server's words.
type ConnectorTool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"` // its beginning
}

// NewConnector adds one to the agent's own. It has either a URL or a Command.
type NewConnector struct {
	Name      string            `json:"name"`
	Transport string            `json:"transport,omitempty"` // needed only for "sse"
	URL       string            `json:"url,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	Command   string            `json:"command,omitempty"`
	Args      []string          `json:"args,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
}

// ConnectorLogin is a login with OAuth, which waits for a person to open URL.
type ConnectorLogin struct {
	URL     string `json:"url"`
	Over    bool   `json:"over"`
	Failure string `json:"failure,omitempty"`
}

// LoginReturn is the address at which a browser on another machine ended its login.
type LoginReturn struct {
	Address string `json:"address"`
}

// Trust is what a folder's own configuration does once it is trusted.
type Trust struct {
	Files   []string `json:"files"` // none if there is nothing to trust
	Trusted bool     `json:"trusted"`
	Digest  string   `json:"digest"`

	Allow      []string        `json:"allow"`
	Env        []string        `json:"env"`
	Setup      []string        `json:"setup"`
	Hooks      []string        `json:"hooks"`
	Connectors []ConnectorSpec `json:"connectors"`
}

// ConnectorSpec is a repository's connector in full, but for its keys.
type ConnectorSpec struct {
	Name string `json:"name"`
	File string `json:"file"`
	Text string `json:"text"`
}

// TrustGiven trusts a folder's configuration, if it still is what was shown.
type TrustGiven struct {
	Digest string `json:"digest"`
}
