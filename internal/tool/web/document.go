package web

import (
	"bytes"
	"fmt"
	"mime"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/output"
	"github.com/dogged/dogged/internal/picture"
	"github.com/dogged/dogged/internal/tool/web/htmlmd"
)

// A document is a reply as the model reads it.
type document struct {
	heading string // goes before each part of the text
	text    string
	images  []model.Image
}

// read goes by the content where it can, since servers often misname a type. Secrets
// are masked before any cut could split one.
func read(r reply, raw bool, mask func(string) string) (document, error) {
	doc := document{heading: fmt.Sprintf("[%.200s]\n", mask(r.url.Redacted()))}
	declared, _, _ := mime.ParseMediaType(r.header.Get("Content-Type"))
	sniffed, _, _ := mime.ParseMediaType(http.DetectContentType(r.body))
	if declared == "" || declared == "application/octet-stream" {
		declared = sniffed
	}
	if picture.Is(r.body) && !r.cut {
		image, err := picture.Load(r.body)
		doc.text, doc.images = fmt.Sprintf("[an image, shown at %dx%d]", image.Width, image.Height), []model.Image{image}
		return doc, err
	}
	text := decode(r.body, r.header.Get("Content-Type"), declared)
	if sniffed == "application/pdf" || strings.ContainsRune(text, 0) {
		return document{}, fmt.Errorf("it is a file of the type %.80s, and neither text nor an image of up to %d MB; download it with curl in the shell, and convert it there", declared, maxBodyBytes>>20)
	}
	whole := !r.cut
	if isHTML(declared) && !raw {
		var converted bool
		text, converted = htmlmd.Convert(text, r.url)
		if whole = whole && converted; !strings.Contains(text, "\n") && bytes.Contains(r.body, []byte("<script")) {
			text += "\n[the page may need its scripts, which are not run. " + elsewhere + "]"
		}
	}
	if doc.text = output.Clean(mask(text)); strings.TrimSpace(doc.text) == "" {
		doc.text = "[there is no text]"
	}
	if !whole {
		doc.heading += "[too long to read to its end; for the rest use curl in the shell]\n"
	}
	return doc, nil
}

func isHTML(kind string) bool { return kind == "text/html" || kind == "application/xhtml+xml" }

// decode goes by a byte order mark, the header and a page's own <meta>, in that order.
func decode(body []byte, header, kind string) string {
	encoding, name, certain := charset.DetermineEncoding(body, header)
	// The guess is from the first kilobyte, and text that is valid UTF-8 is hardly ever anything else.
	if certain || name == "iso-2022-jp" && isHTML(kind) || !utf8.Valid(body) {
		if decoded, err := encoding.NewDecoder().Bytes(body); err == nil {
			body = decoded
		}
	}
	return strings.ReplaceAll(strings.TrimPrefix(string(body), "\ufeff"), "\r\n", "\n")
}
