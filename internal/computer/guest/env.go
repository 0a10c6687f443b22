package guest

import (
	"errors"
	"net"
	"os"
	"slices"
	"strings"
)

// withoutProxy drops the variables that name a proxy, which is out of reach inside.
func withoutProxy(env []string) []string {
	return slices.DeleteFunc(env, func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		switch strings.ToLower(name) {
		case "http_proxy", "https_proxy", "all_proxy", "ftp_proxy", "no_proxy", "pip_proxy", "cargo_http_proxy",
			"npm_config_proxy", "npm_config_http_proxy", "npm_config_https_proxy", "npm_config_noproxy":
			return true
		}
		return false
	})
}

func proxyVariables(proxy net.Addr) []string {
	return slices.Concat(
		setAll("http://"+proxy.String(), "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"),
		setAll("localhost,127.0.0.1,::1,0.0.0.0", "NO_PROXY", "no_proxy"),
	)
}

func rootVariables(file string) []string {
	return setAll(file, "SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS", "npm_config_cafile",
		"REQUESTS_CA_BUNDLE", "PIP_CERT", "CARGO_HTTP_CAINFO")
}

func setAll(value string, names ...string) []string {
	pairs := make([]string, len(names))
	for i, name := range names {
		pairs[i] = name + "=" + value
	}
	return pairs
}

func saveRoots(pem []byte) (string, error) {
	file, err := os.CreateTemp("", "dogged-roots-*.pem")
	if err != nil {
		return "", err
	}
	_, err = file.Write(pem)
	return file.Name(), errors.Join(err, file.Chmod(0o644), file.Close())
}
