package users

import (
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/dogged/dogged/internal/atomicfile"
	"github.com/dogged/dogged/internal/event"
)

const (
	// SignInLife is how long a browser stays signed in.
	SignInLife = 90 * 24 * time.Hour
	// CodeLife is how long a link waits to be opened.
	CodeLife = time.Hour
	// maxKept bounds one user's sign-ins. The oldest make room.
	maxKept = 100
)

// Pass is a browser's proof that it has signed in. A cookie goes to every port
// of a host, and a page's storage can be read by its scripts, so it takes both.
type Pass struct{ Cookie, Page string }

// SignIns are the browsers that have signed in to a home's one server. They outlast
// it, but not the token of their user. It is safe for concurrent use.
type SignIns struct {
	users *Users
	path  string

	mu      sync.Mutex
	signIns []grant          // oldest first
	codes   map[string]grant // by the code's hash
}

// grant is an entry of the file. Its proof covers the user's token, and so fails once that is another.
type grant struct {
	User    string    `json:"user"`
	Proof   string    `json:"proof_sha256"`
	Expires time.Time `json:"expires"`
}

// SignIns reads the sign-ins. Only the server may call it.
func (u *Users) SignIns() (*SignIns, error) {
	s := &SignIns{users: u, path: filepath.Join(filepath.Dir(u.path), "signins.json"), codes: map[string]grant{}}
	data, err := os.ReadFile(s.path)
	if err == nil {
		err = json.Unmarshal(data, &s.signIns)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s (%w): delete it, and sign in again", s.path, err)
	}
	return s, nil
}

// NewCode returns a code that Redeem takes once, for a while. A restart forgets it.
func (s *SignIns) NewCode(p event.Person) string {
	code := rand.Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.codes, func(_ string, g grant) bool { return g.expired() })
	s.codes[hash(code)] = s.grant(p, code, CodeLife)
	return code
}

// Redeem uses a code up, and returns the person whom it was made for.
func (s *SignIns) Redeem(code string) (event.Person, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g, found := s.codes[hash(code)]
	if !found {
		return event.Person{}, false
	}
	delete(s.codes, hash(code))
	return g.person(), g.proves(code, s.users.tokenHashes())
}

// Begin signs a person in. The sign-in is on the disk when it returns.
func (s *SignIns) Begin(p event.Person) (Pass, error) {
	pass := Pass{Cookie: rand.Text(), Page: rand.Text()}
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := slices.DeleteFunc(slices.Clone(s.signIns), grant.expired)
	theirs := func(g grant) bool { return g.User == p.Name }
	if others := slices.DeleteFunc(slices.Clone(kept), theirs); len(kept)-len(others) >= maxKept {
		oldest := slices.IndexFunc(kept, theirs)
		kept = slices.Delete(kept, oldest, oldest+1)
	}
	return pass, s.save(append(kept, s.grant(p, pass.secret(), SignInLife)))
}

// Check returns the person whose pass this is.
func (s *SignIns) Check(pass Pass) (event.Person, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.find(pass); i >= 0 {
		return s.signIns[i].person(), true
	}
	return event.Person{}, false
}

// End signs a browser out. An unknown pass is no error.
func (s *SignIns) End(pass Pass) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.find(pass); i >= 0 {
		return s.save(slices.Delete(slices.Clone(s.signIns), i, i+1))
	}
	return nil
}

func (s *SignIns) find(pass Pass) int {
	tokens := s.users.tokenHashes()
	return slices.IndexFunc(s.signIns, func(g grant) bool { return g.proves(pass.secret(), tokens) })
}

func (s *SignIns) save(signIns []grant) error {
	data, err := json.MarshalIndent(signIns, "", "  ")
	if err == nil {
		err = atomicfile.Write(s.path, append(data, '\n'))
	}
	if err == nil {
		s.signIns = signIns
	}
	return err
}

func (s *SignIns) grant(p event.Person, secret string, life time.Duration) grant {
	return grant{User: p.Name, Proof: hash(secret + s.users.tokenHashes()[p.Name]), Expires: time.Now().Add(life)}
}

func (p Pass) secret() string { return p.Cookie + "\n" + p.Page }

func (g grant) expired() bool { return !time.Now().Before(g.Expires) }

func (g grant) person() event.Person { return event.Person{Name: g.User, Owner: g.User == ownerName} }

func (g grant) proves(secret string, tokens map[string]string) bool {
	token, known := tokens[g.User]
	return known && !g.expired() && subtle.ConstantTimeCompare([]byte(hash(secret+token)), []byte(g.Proof)) == 1
}

// tokenHashes are by name. While the file is unreadable, only the owner is known.
func (u *Users) tokenHashes() map[string]string {
	hashes := map[string]string{}
	members, _ := u.read()
	for _, m := range members {
		hashes[m.Name] = m.TokenHash
	}
	hashes[ownerName] = u.ownerHash
	return hashes
}
