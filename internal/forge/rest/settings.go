package rest

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

var (
	repositoryName = regexp.MustCompile(`^([\w.-]*\w[\w.-]*)/([\w.-]*[\w-][\w.-]*)$`)
	tokenShape     = regexp.MustCompile(`^[!-~]+$`)
)

// ParseURL reads a server's address as people type it. The result has no trailing slash.
// Its errors do not quote the address, which may hold a password.
func ParseURL(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "https" && parsed.Scheme != "http") {
		return nil, errors.New("the forge's URL is missing or malformed; give --forge-url an address such as https://git.example.com")
	}
	if parsed.User != nil {
		return nil, errors.New("the forge's URL holds a user or a password; take it out, and put the token in DRIFTBOT_TOKEN")
	}
	return &url.URL{Scheme: parsed.Scheme, Host: strings.ToLower(parsed.Host), Path: strings.TrimRight(parsed.Path, "/")}, nil
}

// CleanToken drops what an editor or a shell leaves around a token.
func CleanToken(token string) (string, error) {
	token = strings.TrimSpace(strings.TrimPrefix(token, "\ufeff"))
	switch {
	case token == "":
		return "", errors.New("there is no token for the forge; set DRIFTBOT_TOKEN or DRIFTBOT_TOKEN_FILE")
	case !tokenShape.MatchString(token):
		return "", errors.New("the token holds a space or a character that no token has; give the token alone, as plain ASCII text")
	}
	return token, nil
}

// SplitName splits OWNER/NAME, which is how repositories and teams are named.
func SplitName(full string) (owner, name string, err error) {
	parts := repositoryName.FindStringSubmatch(strings.Trim(full, " /"))
	if parts == nil {
		return "", "", fmt.Errorf("%q is not of the form OWNER/NAME", full)
	}
	return parts[1], parts[2], nil
}
