package fakegithub

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

// maxJWTLife is how far ahead GitHub lets an App's JWT expire.
const maxJWTLife = 10 * time.Minute

// appKey is made once, since that is slow.
var appKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

type app struct {
	id        int64
	slug      string
	key       *rsa.PublicKey
	tokenLife time.Duration
	owners    []string // an installation's id is its place here, counted from 1
}

// InstallApp registers the server's one App, installs it on each owner, and returns its ID and
// private key. GitHub's own tokenLife is an hour.
func (s *Server) InstallApp(slug string, tokenLife time.Duration, owners ...string) (id int64, privateKey []byte) {
	key, err := appKey()
	if err != nil {
		s.t.Fatal(err)
	}
	defer s.lock()()
	s.app = &app{id: s.nextID(), slug: slug, key: &key.PublicKey, tokenLife: tokenLife, owners: owners}
	s.accounts[slug+"[bot]"] = "Bot"
	return s.app.id, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

func (s *Server) asApp(next handler) handler {
	return func(r *request) reply {
		if s.app == nil || !s.app.signed(r.token()) {
			return failure(http.StatusUnauthorized, "A JSON web token could not be decoded")
		}
		return next(r)
	}
}

func (a *app) signed(token string) bool {
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return a.key, nil }, jwt.WithValidMethods([]string{"RS256"}))
	return err == nil && claims.Issuer == strconv.FormatInt(a.id, 10) &&
		claims.ExpiresAt != nil && time.Until(claims.ExpiresAt.Time) <= maxJWTLife
}

func (s *Server) getApp(*request) reply { return ok(s.appJSON()) }

func (s *Server) listInstallations(r *request) reply {
	return page(r, s.app.owners, s.installationJSON)
}

func (s *Server) getInstallation(r *request) reply {
	repo, renamed := s.findRepo(r.PathValue("owner") + "/" + r.PathValue("repo"))
	switch {
	case repo == nil || !slices.Contains(s.app.owners, repo.owner()):
		return notFound()
	case renamed:
		return moved(r, "/repos/"+repo.name+"/installation")
	}
	return ok(s.installationJSON(repo.owner()))
}

func (s *Server) createToken(r *request) reply {
	id := r.number("installation_id")
	if id < 1 || id > len(s.app.owners) {
		return notFound()
	}
	granted := &credential{login: s.app.slug + "[bot]", installedOn: s.app.owners[id-1], expires: now().Add(s.app.tokenLife)}
	// Installation tokens have no fixed length.
	token := s.issueToken("ghs_"+strings.Repeat("x", 100), granted)
	return created(object{"token": token, "expires_at": granted.expires})
}
