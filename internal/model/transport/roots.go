package transport

import (
	"crypto/x509"
	"fmt"
	"os"
	"path/filepath"
)

// readCAFile returns the PEM text of the file, or nothing if path is empty.
func readCAFile(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("ca_file: %w: correct the path or remove the setting", err)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("ca_file: %s holds no certificate: give a PEM file, which has the line BEGIN CERTIFICATE", path)
	}
	return pem, nil
}

// trustedRoots adds extra, SSL_CERT_FILE and SSL_CERT_DIR to the system's pool.
// Go itself ignores the two variables on macOS and Windows. As with OpenSSL, what
// cannot be read is skipped.
func trustedRoots(getenv func(string) string, extra []byte) *x509.CertPool {
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	roots.AppendCertsFromPEM(extra)

	files := []string{getenv("SSL_CERT_FILE")}
	for _, dir := range filepath.SplitList(getenv("SSL_CERT_DIR")) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	for _, file := range files {
		if pem, err := os.ReadFile(file); err == nil {
			roots.AppendCertsFromPEM(pem)
		}
	}
	return roots
}
