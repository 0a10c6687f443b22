package check

import (
	"io"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/dogged/dogged/internal/computer"
)

// maxScriptBytes is the largest script whose conduct is read.
const maxScriptBytes = 64 << 10

// Conduct is what the text of a check, and of the shell scripts that it runs, says that it does.
type Conduct struct {
	Commands []string // each simple command, for the caller to examine
	Hosts    []string // outside this machine, that it contacts
	// Chancy means that it runs tests, or reads a clock or chance, so that two runs may differ.
	Chancy bool
	// Harmless means that nothing in it writes, or is unknown, so one run more changes nothing.
	Harmless bool
}

// ConductOf runs nothing. It takes a test runner's tests to be repeatable.
func ConductOf(c computer.Files, command string) Conduct {
	needs, _ := Inspect(c, command) // what cannot be parsed is not harmless
	conduct := Conduct{Harmless: true}
	conduct.read(command, needs.Scripts)
	for _, script := range needs.Scripts {
		if text, ok := shellScript(c, script); ok {
			conduct.read(text, needs.Scripts)
		} else {
			conduct.Harmless = false
		}
	}
	return conduct
}

func shellScript(c computer.Files, name string) (text string, ok bool) {
	f, err := c.Open(name)
	if err != nil {
		return "", false
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxScriptBytes+1))
	first, _, _ := strings.Cut(string(data), "\n")
	isShell := strings.HasSuffix(name, ".sh") || strings.HasPrefix(first, "#!") && strings.HasSuffix(strings.TrimSpace(first), "sh")
	return string(data), err == nil && isShell && len(data) <= maxScriptBytes
}

func (c *Conduct) read(text string, scripts []string) {
	file, err := parse(text)
	if err != nil {
		c.Harmless = false
		return
	}
	c.Chancy = c.Chancy || strings.Contains(text, "RANDOM") || strings.Contains(text, "/dev/urandom") || strings.Contains(text, "/dev/random")
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Redirect:
			reads := n.Op == syntax.RdrIn || n.Op == syntax.DplOut || n.Op == syntax.WordHdoc || n.Hdoc != nil
			c.Harmless = c.Harmless && (reads || n.Word.Lit() == "/dev/null")
		case *syntax.CallExpr:
			if len(n.Args) > 0 {
				c.Commands = append(c.Commands, text[n.Pos().Offset():n.End().Offset()])
				c.call(literals(n), scripts)
			}
		}
		return true
	})
}

func (c *Conduct) call(args, scripts []string) {
	program := path.Base(args[0])
	switch {
	case runsTests(args) || oneOf(program, "date shuf"):
		c.Chancy = true
	case oneOf(program, "test [ true false exit echo printf cd set cat grep diff cmp head tail wc cut tr od expr ls jq"):
	case slices.Contains(scripts, path.Clean(args[0])): // which is read by itself
	case oneOf(program, "sh bash") && len(args) > 1 && slices.Contains(scripts, path.Clean(args[1])):
	default:
		c.Harmless = false
		c.contact(args)
	}
}

func runsTests(args []string) bool {
	line := strings.Join(args, " ") + " "
	return slices.ContainsFunc([]string{
		"go test ", "cargo test ", "pytest ", "node --test ", "deno test ", "bun test ",
		"python -m pytest ", "python3 -m pytest ", "python -m unittest ", "python3 -m unittest ",
	}, func(runner string) bool { return strings.HasPrefix(line, runner) })
}

// contact notes the outside hosts among the arguments of a network client, even one that another program runs.
func (c *Conduct) contact(args []string) {
	at := slices.IndexFunc(args, func(arg string) bool {
		return oneOf(path.Base(arg), "curl wget http https xh grpcurl ssh ping nc psql mysql redis-cli mongosh lighthouse ab wrk hey")
	})
	if at < 0 || oneOf(args[0], "which command type") {
		return
	}
	for i, arg := range args[at+1:] {
		if !strings.Contains(arg, "://") {
			if !isBareHost(arg) || oneOf(args[at+i], "-o -O -d -T -K -i -f --output --data --config") && path.Ext(arg) != ".com" {
				continue
			}
			arg = "//" + arg
		}
		address, _, _ := strings.Cut(arg, dynamic)
		if u, err := url.Parse(address); err == nil && isOutside(u.Hostname()) && !slices.Contains(c.Hosts, u.Hostname()) {
			c.Hosts = append(c.Hosts, u.Hostname())
		}
	}
}

// isBareHost tells example.com/health from result.json by the commonest domains.
func isBareHost(arg string) bool {
	host, _, _ := strings.Cut(arg, "/")
	host, _, _ = strings.Cut(host, ":")
	return !strings.HasPrefix(arg, "-") && oneOf(path.Ext(host), ".com .org .net .io .dev .app .ai .cloud .cn .vn")
}

func isOutside(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.IsLoopback() && !ip.IsUnspecified()
	}
	return strings.Contains(host, ".") && !strings.HasSuffix(host, ".localhost")
}

func oneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
