// Package web holds the web page as it was built. The build is committed, so
// that `go install` needs no Node.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var built embed.FS

// Page is the page's files, with index.html at the root.
func Page() fs.FS {
	page, _ := fs.Sub(built, "dist") // it fails only for a malformed name
	return page
}
