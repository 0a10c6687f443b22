package service

import (
	"context"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"
)

const label = "dogged.server"

// Unless the job has files for its output, inetd's mode would point that at the socket too.
const propertyList = xml.Header + `<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>` + label + `</string>
	<key>ProgramArguments</key>
	<array>
		%[1]s
	</array>
	<key>Sockets</key>
	<dict>
		<key>Listeners</key>
		<dict>
			<key>SockNodeName</key><string>%[2]s</string>
			<key>SockServiceName</key><string>%[3]d</string>
		</dict>
	</dict>
	<key>inetdCompatibility</key><dict><key>Wait</key><true/></dict>
	<key>RunAtLoad</key><true/>
	<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
	<key>StandardOutPath</key>%[4]s
	<key>StandardErrorPath</key>%[4]s
</dict>
</plist>
`

// launchd has a daemon for root, and an agent for everyone else.
type launchd struct{ path, domain string }

func newLaunchd(uid int, getenv func(string) string) launchd {
	if uid == 0 {
		return launchd{path: "/Library/LaunchDaemons/" + label + ".plist", domain: "system"}
	}
	return launchd{path: filepath.Join(getenv("HOME"), "Library", "LaunchAgents", label+".plist"), domain: fmt.Sprint("gui/", uid)}
}

func (d launchd) paths() []string { return []string{d.path} }

func (d launchd) units(s Spec) ([]Unit, error) {
	command := s.command()
	for i, word := range command {
		command[i] = d.quote(word)
	}
	text := fmt.Sprintf(propertyList, strings.Join(command, "\n\t\t"), s.Address.Addr(), s.Address.Port(), d.quote(s.Log))
	return []Unit{{Path: d.path, Text: text}}, nil
}

func (launchd) quote(word string) string {
	var text strings.Builder
	_ = xml.EscapeText(&text, []byte(word)) // a Builder takes everything
	return "<string>" + text.String() + "</string>"
}

func (d launchd) load(ctx context.Context) error {
	return run(ctx, "launchctl", "bootstrap", d.domain, d.path)
}

func (d launchd) unload(ctx context.Context) error {
	if !d.holdsPort(ctx) {
		return nil // bootout refuses a job that is not loaded
	}
	return run(ctx, "launchctl", "bootout", d.domain+"/"+label)
}

func (d launchd) holdsPort(ctx context.Context) bool {
	return run(ctx, "launchctl", "print", d.domain+"/"+label) == nil
}

func (d launchd) advice() string {
	if d.domain == "system" {
		return "It starts at boot, and runs the agent's commands as root. It is safer to install it as an ordinary user."
	}
	return "It starts when you log in, and stops when you log out."
}
