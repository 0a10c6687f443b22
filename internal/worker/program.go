package worker

import "encoding/json"

// program is what Dogged knows of one agent's CLI.
type program struct {
	name, title string
	npmPackage  string
	logIn       string // what a person does to log in

	hosts []string // its vendor's
	// variables choose its service and model. Keys are variables too, and are billed by the token.
	variables, keys []string

	// Its files are in home, below the person's home folder, unless homeVariable names another
	// place. An isolated computer gets copies of them, and only logins are ever copied back.
	home, homeVariable string
	logins, settings   []string
	// ownHome means that it gets the copies on the host too, since launch writes beside them.
	ownHome bool

	reportsCost, takesBudget bool
	// endsUnannounced means that its stream has no final event, so its exit status counts.
	endsUnannounced bool

	launch func(start) launch
	// read takes a line of its output, and complain one of its errors.
	read     func(*stream, []byte)
	complain func(*stream, string)
}

// start is what a program's command line depends on.
type start struct {
	model, resume string
	access        Access
	isolated      bool
	impartial     bool     // it must not read instructions that the agent could have written
	budget        float64  // in USD, or zero
	server        []string // the command that connects to Dogged's tools
	folder        string   // temporary
	home          string   // in place of its usual one, or ""
	settings      string   // the last of its settings that was copied there
}

// launch is how a program is started. The prompt is its standard input.
type launch struct {
	args, env []string
	files     map[string]string // by path
}

// serverName is what programs know Dogged's MCP server as.
const serverName = "dogged"

// toolSeconds is how long a program is to wait for one of Dogged's tools: a day.
const toolSeconds = 24 * 60 * 60

func programs() []*program { return []*program{claude(), codex(), opencode(), gemini()} }

// Names lists the programs that Dogged knows.
func Names() (names []string) {
	for _, p := range programs() {
		names = append(names, p.name)
	}
	return names
}

func programNamed(name string) *program {
	for _, p := range programs() {
		if p.name == name {
			return p
		}
	}
	return nil
}

// flag adds a flag and its value, unless that is empty.
func (l *launch) flag(name, value string) {
	if value != "" {
		l.args = append(l.args, name, value)
	}
}

type object = map[string]any

func encode(value any) string {
	text, _ := json.Marshal(value) // only plain data is passed
	return string(text)
}
