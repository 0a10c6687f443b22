package project

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/dogged/dogged/internal/hook"
)

// ErrChanged means that the configuration is no longer the one that was reviewed.
var ErrChanged = errors.New("the configuration has changed since it was shown; read it again")

// A Review is a repository's configuration as it was read once, for a person to weigh.
type Review struct {
	Files      []string
	Trusted    bool // all of them are
	Digest     string
	Settings   Settings
	Hooks      []hook.Hook
	Connectors []ConnectorFile
}

// Review reads what Trust would make apply. It fails for the files that Trust would refuse.
func (p Project) Review() (Review, error) {
	r, err := p.load()
	if err != nil {
		return Review{}, err
	}
	files := p.files()
	review := Review{Trusted: len(files) > 0, Digest: digestOf(files)}
	for _, f := range files {
		review.Files = append(review.Files, f.Name)
		review.Trusted = review.Trusted && r.trusts(f)
		switch f.Name {
		case configFile:
			review.Settings, err = p.decode(f)
		case hooksFile:
			review.Hooks, err = p.hooks(f)
		default:
			list := ConnectorFile{Name: f.Name, Trusted: r.trusts(f)}
			list.Entries, err = p.entries(f)
			review.Connectors = append(review.Connectors, list)
		}
		if err != nil {
			return Review{}, err
		}
	}
	return review, nil
}

// TrustReviewed is Trust for the files that had a Review's digest, and no others.
func (p Project) TrustReviewed(digest string) error {
	files := p.files()
	if digestOf(files) != digest {
		return ErrChanged
	}
	return p.trust(files)
}

func digestOf(files []File) string {
	var listed []byte
	for _, f := range files {
		listed = fmt.Appendln(listed, f.Name, f.hash)
	}
	sum := sha256.Sum256(listed)
	return hex.EncodeToString(sum[:])
}
