package catalog

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
)

// hidesContent reports whether show_diff is off for the resource, or for the file that it is a fragment of.
func hidesContent(r, concatFile *Resource) bool {
	return r.off("show_diff") || concatFile != nil && concatFile.off("show_diff")
}

// Secrets lists every value that the catalog marks as Sensitive or keeps out
// of diffs, changed or not, and those that are passwords by their name.
func (c *Catalog) Secrets() []any {
	var secrets []any
	all := side{Catalog: c, serves: true, concatFile: c.concatFiles()}
	for _, r := range c.Resources {
		marked := len(r.sensitive) > 0 || hidesContent(r, all.concatFile(r))
		for name, value := range r.Parameters {
			switch v := value.(type) {
			case string:
				if isPassword(name, v) {
					secrets = append(secrets, v)
				}
			case []any, map[string]any:
				marked = marked || holdsRich(v)
			}
		}
		if marked {
			s := all.settingsOf(r)
			secrets = append(secrets, diff.MarkedParts(s.values, s.mask)...)
			if slices.Contains(r.sensitive, r.nameParameter()) || holdsRich(r.Parameters[r.nameParameter()]) {
				secrets = append(secrets, plain(r.Parameters[r.nameParameter()]))
			}
		}
	}
	return secrets
}

// HiddenSums hashes the settings of each resource whose values an agent may withhold. With no key, a sum is as secret as they are.
func (c *Catalog) HiddenSums() map[string]string {
	sums := map[string]string{}
	all := side{Catalog: c, serves: true, concatFile: c.concatFiles()}
	for _, r := range c.Resources {
		if r.Container || !r.mayBeWithheld() {
			continue
		}
		values := all.settingsOf(r).values
		for _, name := range relationships {
			delete(values, name)
		}
		text, _ := json.Marshal([]any{r.Name(), values}) // it all came from JSON
		sums[r.Ref] = fmt.Sprintf("%x", sha256.Sum256(text))
	}
	return sums
}

// mayBeWithheld also goes by names, since some types withhold a value unasked, as User does its password.
func (r *Resource) mayBeWithheld() bool {
	for name, value := range r.Parameters {
		if redact.SecretName(name) || holdsRich(value) {
			return true
		}
	}
	return len(r.sensitive) > 0
}

var passwordEndings = []string{"password", "passwd", "passphrase", "_pass", "secret", "token", "api_key", "secret_key", "private_key"}

// isPassword is narrower than what redaction hides by name, because every copy
// of what it finds is masked, in titles too. A path or a short word names a secret without being one.
func isPassword(name, value string) bool {
	const shortest = 8
	return len(value) >= shortest && !strings.HasPrefix(value, "/") && !strings.HasPrefix(value, "puppet://") &&
		slices.ContainsFunc(passwordEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}
