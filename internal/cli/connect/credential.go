package connect

import (
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"driftbot/internal/config"
	"driftbot/internal/drift/redact"
	"driftbot/internal/system/proc"
	"driftbot/internal/system/textfile"
)

// This file reads driftbot's own credentials. Each is remembered, to be kept from child processes and masked in errors and logs.

// Credentials is safe for concurrent use.
type Credentials struct {
	Environment []string

	mutex  sync.Mutex
	values []string
	known  redact.Secrets
}

func (s *Credentials) add(value string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if value == "" || slices.Contains(s.values, value) {
		return
	}
	const shortest = 8 // a placeholder such as "token" would garble the very message that says it is wrong
	s.values = append(s.values, value)
	if len(value) >= shortest {
		s.known.AddExactly(value)
	}
}

// All lists every credential that has been read.
func (s *Credentials) All() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.values)
}

// Mask hides them in a text.
func (s *Credentials) Mask(text string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.known.Mask(text)
}

// ChildEnvironment is the environment less every credential.
func (s *Credentials) ChildEnvironment() []string {
	return proc.WithoutCredentials(s.Environment, s.All())
}

// Getenv returns a variable that is no credential.
func (s *Credentials) Getenv(name string) string { return proc.Getenv(s.Environment, name) }

// Read reads a credential from a variable, or else from a file. With neither it returns "".
func (s *Credentials) Read(variable, file string) (string, error) {
	value := strings.TrimSpace(s.Getenv(variable))
	if value == "" && file != "" {
		text, err := textfile.Read(file, textfile.MaxSettings)
		if err != nil {
			return "", fmt.Errorf("cannot read a credential: %w; check the path, and that it is mounted", err)
		}
		value = strings.TrimSpace(string(text))
	}
	s.add(value)
	return value, nil
}

// Learn reads every credential within reach, needed or not, so that even
// a plain scan keeps them from its children. A file that is not there is no risk.
func (s *Credentials) Learn(operator config.Operator, addresses ...string) {
	places := [][2]string{
		{"DRIFTBOT_TOKEN", ""}, {"", s.Getenv("DRIFTBOT_TOKEN_FILE")}, {"", s.Getenv("DRIFTBOT_GITHUB_APP_KEY_FILE")},
		{"DRIFTBOT_WEBHOOK_SECRET", s.Getenv("DRIFTBOT_WEBHOOK_SECRET_FILE")},
	}
	for _, forge := range operator.Forges {
		places = append(places, [2]string{forge.TokenEnv, forge.TokenFile}, [2]string{"", forge.AppKeyFile})
	}
	for _, notification := range operator.Notifications {
		places = append(places, [2]string{notification.URLEnv, notification.URLFile})
	}
	for _, place := range places {
		if info, err := os.Stat(place[1]); err != nil || !info.Mode().IsRegular() {
			place[1] = "" // a pipe can be read only once, by whoever needs it
		}
		_, _ = s.Read(place[0], place[1])
	}
	for _, address := range append(addresses, operator.Metrics.Pushgateway) {
		if parsed, err := url.Parse(address); err == nil {
			password, _ := parsed.User.Password()
			s.add(password)
		}
	}
}
