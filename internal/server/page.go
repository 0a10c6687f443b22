package server

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
)

// pagePolicy lets the page load nothing from outside, and run nothing that is inline.
const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; font-src 'self'; " +
	"connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// hashedFolder holds the files whose names change with their contents.
const hashedFolder = "assets/"

// mediaTypes does not depend on the machine's own table, as package mime would.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8",
	".txt": "text/plain; charset=utf-8", ".json": "application/json", ".webmanifest": "application/manifest+json",
	".svg": "image/svg+xml", ".png": "image/png", ".ico": "image/x-icon", ".woff2": "font/woff2",
}

// asset is a file of the page, read and compressed when it is first asked for.
type asset struct {
	plain, zipped []byte
	etag          string
}

// pageFiles returns a server for each file of the page, by its URL's path. They hold no secret, and need no sign-in.
func pageFiles(page fs.FS) map[string]methods {
	files := map[string]methods{}
	if page == nil {
		return files
	}
	_ = fs.WalkDir(page, ".", func(name string, entry fs.DirEntry, err error) error { // it is embedded
		if err == nil && !entry.IsDir() {
			load := sync.OnceValues(func() (asset, error) { return readAsset(page, name) })
			serve := func(c *call) error {
				a, err := load()
				if err != nil {
					return err
				}
				return c.sendAsset(name, a)
			}
			files["/"+strings.TrimSuffix(name, "index.html")] = methods{"GET": serve, "HEAD": serve}
		}
		return err
	})
	return files
}

func readAsset(page fs.FS, name string) (asset, error) {
	plain, err := fs.ReadFile(page, name)
	var zipped bytes.Buffer
	w, _ := gzip.NewWriterLevel(&zipped, gzip.BestCompression) // fails only for a bad level
	_, _ = w.Write(plain)                                      // into memory
	_ = w.Close()
	sum := sha256.Sum256(plain)
	return asset{plain: plain, zipped: zipped.Bytes(), etag: fmt.Sprintf(`W/"%x"`, sum[:12])}, err
}

func (c *call) sendAsset(name string, a asset) error {
	header := c.reply.Header()
	header.Set("Content-Security-Policy", pagePolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Vary", "Accept-Encoding")
	header.Set("ETag", a.etag)
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(name, hashedFolder) {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	if strings.Contains(c.Header.Get("If-None-Match"), a.etag) {
		c.reply.WriteHeader(http.StatusNotModified)
		return nil
	}
	body := a.plain
	if len(a.zipped) < len(a.plain) && acceptsGzip(c.Header.Get("Accept-Encoding")) {
		header.Set("Content-Encoding", "gzip")
		body = a.zipped
	}
	return c.reply.whole(http.StatusOK, cmp.Or(mediaTypes[path.Ext(name)], "application/octet-stream"), body)
}

func acceptsGzip(accepted string) bool {
	for entry := range strings.SplitSeq(strings.ReplaceAll(accepted, " ", ""), ",") {
		if coding, weight, _ := strings.Cut(entry, ";q="); coding == "gzip" {
			q, err := strconv.ParseFloat(weight, 64)
			return err != nil || q > 0
		}
	}
	return false
}
