package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"driftbot/internal/diff"
)

// Hidden stands in for text that may not be shown.
const Hidden = "[hidden]"

const (
	// A secret shorter than this is hidden only where it is the whole value: "a" occurs everywhere.
	minInside = 4
	// Names and keys are masked only for secrets this long, since words like "app" get marked along with real secrets.
	minInName = 8
)

// Secrets is a set of known secrets that recognizes their copies: plain,
// base64 at any offset, hex, URL-encoded or JSON-escaped. The zero value is
// empty and ready. It is not safe to add to it concurrently.
type Secrets struct {
	seen  map[string]bool
	forms map[string]bool
	// lengths lists, longest first, the lengths of the forms that start with each prefix.
	lengths map[[minInside]byte][]int
}

var urlPassword = regexp.MustCompile(`://[^/\s:@]*:([^\s/]+)@`)

// Add records a secret, and the parts of it that get copied alone: its lines,
// the values of a document, a URL's password, what it decodes to.
func (s *Secrets) Add(secret string) {
	secret = strings.TrimSpace(secret)
	if secret == "" || s.seen[secret] {
		return
	}
	s.AddExactly(secret)

	if document, ok := diff.Document(secret); ok {
		s.AddValue(document)
	} else if strings.Contains(secret, "\n") {
		for line := range strings.Lines(secret) {
			if line = strings.TrimSpace(line); len(line) >= minInName {
				s.Add(line)
			}
		}
	}
	if match := urlPassword.FindStringSubmatch(secret); match != nil {
		s.Add(match[1])
	}
	for _, match := range assignment.FindAllStringSubmatch(secret, -1) {
		s.AddExactly(strings.Trim(match[2], `"'`))
	}
	if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil && len(decoded) >= minInside && utf8.Valid(decoded) {
		s.Add(string(decoded))
	}
}

// AddExactly records a secret without its parts.
func (s *Secrets) AddExactly(secret string) {
	if s.seen == nil {
		s.seen, s.forms, s.lengths = map[string]bool{}, map[string]bool{}, map[[minInside]byte][]int{}
	}
	if secret == "" || s.seen[secret] {
		return
	}
	s.seen[secret] = true
	s.forms[base64.StdEncoding.EncodeToString([]byte(secret))] = true
	if len(secret) < minInside {
		return
	}
	for _, form := range encodings(secret) {
		if len(form) < minInside {
			continue
		}
		s.forms[form] = true
		prefix := [minInside]byte([]byte(form[:minInside]))
		if lengths := s.lengths[prefix]; !slices.Contains(lengths, len(form)) {
			lengths = append(lengths, len(form))
			slices.SortFunc(lengths, func(a, b int) int { return b - a })
			s.lengths[prefix] = lengths
		}
	}
}

// AddValue records every string and number in a JSON-shaped value. A flag or a
// one- or two-digit number says too little to be recognized elsewhere.
func (s *Secrets) AddValue(value any) {
	diff.Walk(value, func(_ diff.Path, scalar any) {
		_, isText := scalar.(string)
		if text := diff.Text(scalar); isText || len(text) > 2 && scalar != true && scalar != false {
			s.Add(text)
		}
	})
}

// AddMarked records the parts of a value that its mask marks.
func (s *Secrets) AddMarked(value, mask any) {
	switch m := mask.(type) {
	case bool:
		if m {
			s.AddValue(value)
		}
	case map[string]any:
		for key, child := range m {
			s.AddMarked(diff.Child(value, diff.Key(key)), child)
		}
	case []any:
		for i, child := range m {
			s.AddMarked(diff.Child(value, diff.Index(i)), child)
		}
	}
}

// AddEnvironment records the values of the NAME=VALUE entries whose names say that they are secret.
func (s *Secrets) AddEnvironment(environment []string) {
	for _, entry := range environment {
		if name, value, _ := strings.Cut(entry, "="); SecretName(name) && len(value) >= minInName && !strings.HasPrefix(value, "/") {
			s.Add(value)
		}
	}
}

func encodings(secret string) []string {
	escaped, _ := json.Marshal(secret) // a string always encodes
	hexadecimal := hex.EncodeToString([]byte(secret))
	forms := []string{
		secret, string(escaped[1 : len(escaped)-1]), strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(secret),
		url.QueryEscape(secret), url.PathEscape(secret), hexadecimal, strings.ToUpper(hexadecimal),
	}
	// Inside longer base64 text the secret starts at one of three offsets. Only
	// the characters that depend on the secret alone can be searched for.
	for offset, skip := range []int{0, 2, 3} {
		shifted := append(make([]byte, offset), secret...)
		encoded := base64.RawStdEncoding.EncodeToString(shifted)[skip : len(shifted)*8/6]
		forms = append(forms, encoded, strings.NewReplacer("+", "-", "/", "_").Replace(encoded))
	}
	return forms
}

// In reports whether the text is, or holds a copy of, a known secret.
func (s *Secrets) In(text string) bool {
	trimmed := strings.TrimSpace(text)
	return s.seen[trimmed] || s.forms[trimmed] || s.mask(text, minInside) != text
}

// Mask replaces every copy of a known secret.
func (s *Secrets) Mask(text string) string { return s.mask(text, minInside) }

func (s *Secrets) mask(text string, minLength int) string {
	var out strings.Builder
	hiddenTo := 0 // copies may overlap, so every position is tried
	for i := 0; i+minInside <= len(text); i++ {
		for _, length := range s.lengths[[minInside]byte([]byte(text[i:i+minInside]))] {
			if length < minLength || i+length > len(text) || !s.forms[text[i:i+length]] {
				continue
			}
			if i >= hiddenTo {
				out.WriteString(text[hiddenTo:i] + Hidden)
			}
			hiddenTo = max(hiddenTo, i+length)
			break
		}
	}
	if hiddenTo == 0 {
		return text
	}
	return out.String() + text[hiddenTo:]
}
