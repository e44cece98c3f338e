package github

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"driftbot/internal/forge"
	"driftbot/internal/forge/rest"
)

const enterprisePath = "/api/v3"

// address is a URL as it was given, and where the API may be, likeliest first.
type address struct {
	given string
	roots []string
}

// identity is where the API turned out to be, and who the bot is there.
type identity struct{ root, login string }

func parseAddress(text string) (address, error) {
	parsed, err := rest.ParseURL(cmp.Or(strings.TrimSpace(text), "github.com"))
	if err != nil {
		return address{}, err
	}
	// Gitea's API is alike enough to pass for GitHub's at first, so it must not become a root.
	given := strings.TrimSuffix(parsed.String(), "/api/v1")
	if root := rest.HostedAPI(given); root != "" {
		return address{given, []string{root}}, nil
	}
	if strings.HasSuffix(given, enterprisePath) {
		return address{given, []string{given}}, nil
	}
	return address{given, []string{given + enterprisePath, given}}, nil
}

// signIn finds the API and the account's name. As the first request, it is where a wrong URL shows.
func (s *server) signIn(ctx context.Context) (identity, error) {
	return s.identity.Get(func() (identity, error) {
		var firstAnswer string
		for _, root := range s.address.roots {
			login, err := s.account.identify(ctx, root)
			answer, wrong := rest.WrongAddress(err, login != "")
			if !wrong {
				return identity{root, login}, rest.Wrap(err, "sign in to GitHub")
			}
			firstAnswer = cmp.Or(firstAnswer, answer)
		}
		if rest.Identify(ctx, s.address.given, s.options) == forge.Gitea {
			return identity{}, fmt.Errorf("%s is Gitea or Forgejo, not GitHub; use --forge gitea", s.address.given)
		}
		return identity{}, fmt.Errorf("there is no GitHub API at %s: %s; give --forge-url the address of the server's home page",
			s.address.given, firstAnswer)
	})
}
