package main

import (
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"driftbot/internal/redact"
	"driftbot/internal/textfile"
)

// ownSecrets are driftbot's credentials. No child gets them, and they are masked in errors and logs.
type ownSecrets struct {
	mutex  sync.Mutex
	values []string
	known  redact.Secrets
}

func (s *ownSecrets) add(value string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if value == "" || slices.Contains(s.values, value) {
		return
	}
	const shortest = 8 // a placeholder such as "token" would garble the very message that says it is wrong
	if s.values = append(s.values, value); len(value) >= shortest {
		s.known.AddExactly(value)
	}
}

func (s *ownSecrets) all() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.values)
}

func (s *ownSecrets) mask(text string) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.known.Mask(text)
}

// readSecret reads a credential from a variable, or else from a file. With neither it returns "".
func (a *app) readSecret(variable, file string) (string, error) {
	value := strings.TrimSpace(a.getenv(variable))
	if value == "" && file != "" {
		text, err := textfile.Read(file, textfile.MaxSettings)
		if err != nil {
			return "", fmt.Errorf("cannot read a credential: %w; check the path, and that it is mounted", err)
		}
		value = strings.TrimSpace(string(text))
	}
	a.secrets.add(value)
	return value, nil
}

// learnSecrets reads every credential within reach, needed or not, so that even
// a plain scan keeps them from its children. A file that is not there is no risk.
func (a *app) learnSecrets() {
	places := [][2]string{
		{"DRIFTBOT_TOKEN", ""}, {"", a.getenv("DRIFTBOT_TOKEN_FILE")}, {"", a.getenv("DRIFTBOT_GITHUB_APP_KEY_FILE")},
		{"DRIFTBOT_WEBHOOK_SECRET", a.getenv("DRIFTBOT_WEBHOOK_SECRET_FILE")},
	}
	for _, forge := range a.operator.Forges {
		places = append(places, [2]string{forge.TokenEnv, forge.TokenFile}, [2]string{"", forge.AppKeyFile})
	}
	for _, notification := range a.operator.Notifications {
		places = append(places, [2]string{notification.URLEnv, notification.URLFile})
	}
	for _, place := range places {
		if info, err := os.Stat(place[1]); err != nil || !info.Mode().IsRegular() {
			place[1] = "" // a pipe can be read only once, by whoever needs it
		}
		_, _ = a.readSecret(place[0], place[1])
	}
	for _, address := range []string{a.flags.forgeURL, a.operator.Metrics.Pushgateway} {
		if parsed, err := url.Parse(address); err == nil {
			password, _ := parsed.User.Password()
			a.secrets.add(password)
		}
	}
}
