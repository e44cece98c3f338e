package github_test

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"driftbot/internal/forge"
	"driftbot/internal/forge/github"
	. "driftbot/internal/lab/forgelab"
)

func TestACachedReplyThatWasChangedIsNotBelieved(t *testing.T) {
	s, dir := GitHub(t), t.TempDir()
	login := func() string {
		client := connect(t, s, github.Options{Token: s.Token, HTTP: forge.HTTPOptions{Cache: forge.Cache(dir)}})
		return Try(client.Login(t.Context())).Must(t)
	}
	login()
	before := s.GitHub.Charged()
	Equal(t, "the login from the cache", login(), Bot)
	Equal(t, "requests that count", s.GitHub.Charged(), before)

	file := Try(filepath.Glob(dir + "/*.json")).Must(t)[0]
	var saved map[string]string
	Must(t, json.Unmarshal(Try(os.ReadFile(file)).Must(t), &saved))
	saved["Body"] = base64.StdEncoding.EncodeToString([]byte(`{"login": "someone-else"}`))
	Must(t, os.WriteFile(file, Try(json.Marshal(saved)).Must(t), 0o600))
	Equal(t, "the login after the change", login(), Bot)
}
