package api

// SignIn has either the one-time code of a link, or a token.
type SignIn struct {
	Code  string `json:"code,omitempty"`
	Token string `json:"token,omitempty"`
}

// SignedIn comes with a cookie. Neither is any use without the other.
type SignedIn struct {
	// Page is sent with every request, as the header X-Dogged-Page.
	Page string `json:"page"`
}

// Link signs a browser in, once, at /#code=CODE.
type Link struct {
	Code string `json:"code"`
}

// At is the link's address on the server at baseURL.
func (l Link) At(baseURL string) string { return baseURL + "/#code=" + l.Code }

// Me is who is asking, and what they will find.
type Me struct {
	Name    string `json:"name"`
	Role    Role   `json:"role"`
	Version string `json:"version"` // of the server
	// Ready means that a new session would have a model, and that model its key.
	Ready    bool     `json:"ready"`
	Defaults Defaults `json:"defaults"`
	// Workers are those installed on the server. A member is told of none.
	Workers []Worker `json:"workers,omitempty"`
}

// Worker is another agent's program, which can stand in for a model.
type Worker struct {
	Title string `json:"title"`
	Model string `json:"model"` // what the model setting calls it
}

// Role says what a user may do.
type Role string

// The roles.
const (
	Owner  Role = "owner"
	Member Role = "member"
)

// Defaults are what a new session or goal gets unless it says otherwise.
type Defaults struct {
	Dir      string `json:"dir"` // a folder to offer; "" for a member
	Model    string `json:"model"`
	Computer string `json:"computer"`
	Review   string `json:"review"`
	Limits   Limits `json:"limits"`
}
