package egress

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// registries are allowed to everyone. Hosts that keep or show whatever a stranger
// sends them, such as code forges and object stores, do not belong here.
var registries = []string{
	"proxy.golang.org", "sum.golang.org", "vuln.go.dev",
	"registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "nodejs.org", "jsr.io", "npm.jsr.io",
	"pypi.org", "files.pythonhosted.org", "conda.anaconda.org", "repo.anaconda.com",
	"index.crates.io", "static.crates.io", "static.rust-lang.org",
	"repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org",
	"rubygems.org", "index.rubygems.org", "api.nuget.org", "repo.packagist.org", "repo.hex.pm",
	"cloud.r-project.org", "cran.r-project.org", "www.cpan.org", "cpan.metacpan.org",
	"deb.debian.org", "security.debian.org", "archive.ubuntu.com", "security.ubuntu.com", "ports.ubuntu.com",
	"dl-cdn.alpinelinux.org",
}

// target is where a command wants to go. Its host is canonical.
type target struct {
	host string
	port int
}

// parseTarget reads HOST:PORT, or HOST if there is a usual port.
func parseTarget(authority string, usual int) (target, bool) {
	host, port, err := net.SplitHostPort(authority)
	if err != nil {
		host, port = strings.Trim(authority, "[]"), strconv.Itoa(usual)
	}
	host, ok := canonical(host)
	if isLocal(host) {
		host = "localhost"
	}
	number, err := strconv.ParseUint(port, 10, 16)
	return target{host, int(number)}, ok && err == nil && number != 0
}

func (t target) String() string { return net.JoinHostPort(t.host, strconv.Itoa(t.port)) }

func (t target) isWeb() bool { return t.port == 80 || t.port == 443 }

// grant is what a person would write to allow t.
func (t target) grant() string {
	if t.isWeb() && t.host != "localhost" {
		return t.host
	}
	return t.String()
}

// standing is how far a target is trusted.
type standing int

const (
	unknown standing = iota
	public           // allowed, if it leads to a public address
	named            // the person wrote this very host
)

// standingIn gives the best standing that any of the grants gives t.
func (t target) standingIn(grants []string) standing {
	best := unknown
	for _, text := range grants {
		g, err := parseHost(text)
		if err != nil || g.Port != t.port && (g.Port != 0 || !t.isWeb()) {
			continue
		}
		if g.Host == t.host {
			return named
		}
		if suffix, wild := strings.CutPrefix(g.Host, "*"); wild && strings.HasSuffix(t.host, suffix) {
			best = public
		}
	}
	return best
}

// Covers reports whether any of the grants is for the host and port of a web address.
func Covers(grants []string, u *url.URL) bool {
	usual := 443
	if u.Scheme == "http" {
		usual = 80
	}
	t, ok := parseTarget(u.Host, usual)
	return ok && t.standingIn(grants) != unknown
}

// judge gives t's standing at this moment, and the secrets that may be sent to it.
func (p *Proxy) judge(t target) (standing, []Secret) {
	s := t.standingIn(slices.Concat(p.config.Allowed(), p.config.Mirrors.Hosts))
	if t.host == "localhost" && slices.Contains(p.config.Mirrors.Ports, t.port) {
		s = named
	}
	if t.isWeb() && slices.Contains(registries, t.host) {
		s = max(s, public)
	}
	var secrets []Secret
	for _, secret := range slices.Concat(p.config.Secrets(), p.config.Mirrors.Secrets) {
		if own := t.standingIn(secret.Hosts); own != unknown && secret.Placeholder != "" {
			s, secrets = max(s, own), append(secrets, secret)
		}
	}
	return s, secrets
}

var (
	// Besides link-local addresses, these are where clouds hand a machine its credentials.
	metadata = prefixes("100.100.100.200/32", "168.63.129.16/32", "192.0.0.0/24", "fd00:ec2::/32")
	// Besides netip's private ones: carrier-grade NAT and VPNs, site-local, and local NAT64.
	inner = prefixes("0.0.0.0/8", "100.64.0.0/10", "fec0::/10", "64:ff9b:1::/48")
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
)

func prefixes(texts ...string) (list []netip.Prefix) {
	for _, text := range texts {
		list = append(list, netip.MustParsePrefix(text))
	}
	return list
}

// mayLeadTo reports whether a name of this standing may be reached at addr. No name
// leads to a cloud's metadata: whoever owns a name chooses where it points.
func (s standing) mayLeadTo(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if nat64.Contains(addr) {
		addr, _ = netip.AddrFromSlice(addr.AsSlice()[12:])
	}
	holds := func(p netip.Prefix) bool { return p.Contains(addr) }
	switch {
	case addr.IsLinkLocalUnicast() || slices.ContainsFunc(metadata, holds):
		return false
	case !addr.IsGlobalUnicast() || addr.IsPrivate() || slices.ContainsFunc(inner, holds):
		return s == named
	}
	return true
}

// denial is a refusal that a grant would lift.
type denial struct{ why, grant string }

func (d denial) Error() string {
	return fmt.Sprintf("%s. Its owner can allow it with --allow %s", d.why, d.grant)
}

// Refused reports whether err is a refusal, and the grant that would lift it.
func Refused(err error) (grant string, refused bool) {
	d, refused := errors.AsType[denial](err)
	return d.grant, refused
}

// maxDenied bounds what a command that tries many hosts can make the proxy remember.
const maxDenied = 20

func (p *Proxy) record(d denial) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.denied) < maxDenied && !slices.Contains(p.denied, d.grant) {
		p.denied = append(p.denied, d.grant)
	}
}

// Denied returns and forgets what was refused since the last call, each as the grant
// that would allow it. Many clients hide a proxy's answer, so someone has to repeat it.
func (p *Proxy) Denied() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	denied := p.denied
	p.denied = nil
	return denied
}
