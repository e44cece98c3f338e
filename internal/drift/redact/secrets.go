package redact

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/lazy"
)

// Hidden stands in for text that may not be shown.
const Hidden = "[hidden]"

const (
	// A secret shorter than this is hidden only where it is the whole value: "a" occurs everywhere.
	minInside = 4
	// Names and keys are masked for a plain word or name only if it is this long, since words like "app" get marked along with real secrets.
	minInName = 8
	// A secret that is known only by its name is found inside a longer word from this length on.
	minInWord = 6
)

// reach says where a secret is masked, beyond where it stands alone in a text.
type reach struct{ inNames, inWords bool }

// Secrets is a set of known secrets that recognizes their copies: plain,
// base64 at any offset, hex, URL-encoded or escaped. The zero value is
// empty and ready. It is not safe to add to it concurrently.
type Secrets struct {
	// added holds each secret whose parts have been recorded.
	added map[string]bool
	// forms holds every encoding of every secret, and says where it is masked.
	forms map[string]reach
	// whole holds the secrets that are too short to be searched for.
	whole map[string]bool
	// lengths lists, longest first, the lengths of the forms that start with each prefix.
	lengths map[[minInside]byte][]int

	// suspects may be secrets, and are masked only in what a tool printed.
	suspects *Secrets
	// folders has each of this machine's, followed by what to show in its place.
	folders []string

	harmless harmlessNames
}

var urlPassword = lazy.Regexp(`://[^/\s:@]*:([^\s/]+)@`)

// Add records a secret, and the parts of it that get copied alone: its lines,
// the values of a document, a URL's password, what it decodes to.
func (s *Secrets) Add(secret string) {
	secret = strings.TrimSpace(secret)
	if saysNothing(secret) || s.added[secret] {
		return
	}
	s.AddExactly(secret)
	if s.added == nil {
		s.added = map[string]bool{}
	}
	s.added[secret] = true

	if document, ok := diff.Document(secret); ok {
		s.addParts(document, true)
		return
	}
	if strings.Contains(secret, "\n") {
		for line := range strings.Lines(secret) {
			if len(strings.TrimSpace(line)) >= minInName {
				s.Add(line)
			}
		}
		return
	}
	if strings.ContainsAny(secret, ":= ") {
		if match := urlPassword().FindStringSubmatch(secret); match != nil {
			s.Add(match[1])
			if unescaped, err := url.PathUnescape(match[1]); err == nil {
				s.Add(unescaped)
			}
		}
		for _, match := range assignment().FindAllStringSubmatch(secret, -1) {
			if value := strings.Trim(match[2], `"'`); !saysNothing(value) {
				s.AddExactly(value)
			}
		}
	}
	if decoded, err := base64.StdEncoding.DecodeString(secret); err == nil && len(decoded) >= minInside && utf8.Valid(decoded) {
		s.Add(string(decoded))
	}
}

// saysNothing reports whether the text is a flag or a number of one or two digits, which recur by chance.
func saysNothing(text string) bool {
	return text == "true" || text == "false" || len(text) <= 2 && strings.Trim(text, "0123456789") == ""
}

// AddExactly records a secret without its parts.
func (s *Secrets) AddExactly(secret string) {
	s.record(secret, reach{inNames: len(secret) >= minInName || !isPlainName(secret), inWords: true})
}

func (s *Secrets) record(secret string, where reach) {
	switch {
	case secret == "":
	case len(secret) < minInside:
		s.addWhole(secret)
		s.addWhole(base64.StdEncoding.EncodeToString([]byte(secret)))
	default:
		for _, form := range encodings(secret) {
			s.addForm(form, where)
		}
	}
}

func (s *Secrets) addWhole(text string) {
	if s.whole == nil {
		s.whole = map[string]bool{}
	}
	s.whole[text] = true
}

func (s *Secrets) addForm(form string, where reach) {
	if s.forms == nil {
		s.forms = map[string]reach{}
		s.lengths = map[[minInside]byte][]int{}
	}
	known := s.forms[form]
	s.forms[form] = reach{inNames: known.inNames || where.inNames, inWords: known.inWords || where.inWords}
	prefix := [minInside]byte([]byte(form[:minInside]))
	if lengths := s.lengths[prefix]; !slices.Contains(lengths, len(form)) {
		lengths = append(lengths, len(form))
		slices.SortFunc(lengths, func(a, b int) int { return b - a })
		s.lengths[prefix] = lengths
	}
}

// AddAll records the secrets, suspects and folders that another set holds.
func (s *Secrets) AddAll(other *Secrets) {
	s.folders = slices.Concat(other.folders, s.folders)
	if other.suspects != nil {
		s.suspects = cmp.Or(s.suspects, &Secrets{})
		s.suspects.AddAll(other.suspects)
	}
	for text := range other.whole {
		s.addWhole(text)
	}
	for form, where := range other.forms {
		s.addForm(form, where)
	}
}

// Suspect records text that might be a secret. Hiding it in an error costs little, and in a value too much.
func (s *Secrets) Suspect(text string) {
	s.suspects = cmp.Or(s.suspects, &Secrets{})
	s.suspects.Add(text)
}

// AddFolder records a folder of this machine, which a message would otherwise carry into an issue.
// Paths in it become relative, or start with the name if there is one. A folder added later goes first.
func (s *Secrets) AddFolder(path, name string) {
	if path == "" || path == "/" {
		return
	}
	if name == "" {
		path += "/"
	}
	s.folders = slices.Insert(s.folders, 0, path, name)
}

// WithoutFolders makes a text the same on every machine.
func (s *Secrets) WithoutFolders(text string) string {
	return strings.NewReplacer(s.folders...).Replace(text)
}

// AddValue records every string and number in a JSON-shaped value.
func (s *Secrets) AddValue(value any) {
	if text := diff.Text(value); text != "" {
		s.Add(text)
		return
	}
	s.addParts(value, diff.Get(value, "apiVersion") != nil && diff.Get(value, "kind") != nil)
}

var (
	// plainWords is a name such as "production", which turns up in an address without being a copy of anything.
	plainWords = regexp.MustCompile(`^[a-z]{1,14}([-_./][a-z]{1,14}){0,2}$`)
	// commonplace is such a name, a keyword, a quantity, a version or an image.
	commonplace = lazy.Match(plainWords.String() + `|^([A-Z][a-z]+)+[A-Z]{0,2}$|^[A-Z]{2,4}$|^([a-z8./-]+[:/])?v?\d[\d./]*[A-Za-z]{0,2}$`)
)

// addParts records what is in a collection. One secret marks a whole manifest or
// document, so there it leaves out the names and settings that all of them share.
func (s *Secrets) addParts(collection any, isDocument bool) {
	for _, leaf := range diff.Compare(diff.Input{After: collection, ExactText: true}) {
		text, path := diff.Text(leaf.After), leaf.Path
		identifies := path.Has("labels", "matchLabels", "selector") || slices.Contains([]string{"apiVersion", "kind", "name", "namespace"}, path.Name())
		switch {
		case saysNothing(text):
		case isDocument && commonplace(text) && !path.Has("data", "stringData") && (identifies || s.harmless.fits(path, text)) && !secretPlace(leaf, text):
		case plainWords.MatchString(text) && !secretPlace(leaf, text):
			s.record(text, reach{inWords: true})
		default:
			s.Add(text)
		}
	}
}

var (
	backslashes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	urlAlphabet = strings.NewReplacer("+", "-", "/", "_")
)

// encodings returns forms that are no shorter than minInside, for a secret that is not.
func encodings(secret string) []string {
	quoted, _ := json.Marshal(secret) // a string always encodes
	escaped := string(quoted[1 : len(quoted)-1])
	hexadecimal := hex.EncodeToString([]byte(secret))
	forms := []string{
		secret, escaped, backslashes.Replace(secret),
		backslashes.Replace(escaped), // an error quotes the JSON that holds it
		strings.ReplaceAll(secret, "'", "''"), html.EscapeString(secret),
		url.QueryEscape(secret), url.PathEscape(secret), hexadecimal, strings.ToUpper(hexadecimal),
	}
	// Inside longer base64 text the secret starts at one of three offsets. Only
	// the characters that depend on the secret alone can be searched for.
	for offset, skip := range []int{0, 2, 3} {
		shifted := append(make([]byte, offset), secret...)
		encoded := base64.RawStdEncoding.EncodeToString(shifted)[skip : len(shifted)*8/6]
		forms = append(forms, encoded, urlAlphabet.Replace(encoded))
	}
	return forms
}

// In reports whether the text is, or holds a copy of, a known secret.
func (s *Secrets) In(text string) bool {
	return s.whole[strings.TrimSpace(text)] || s.Mask(text) != text
}

// Mask replaces every copy of a known secret.
func (s *Secrets) Mask(text string) string { return s.mask(text, false) }

func (s *Secrets) mask(text string, isName bool) string {
	var out strings.Builder
	hiddenTo := 0 // copies may overlap, so every position is tried
	for i := 0; i+minInside <= len(text); i++ {
		for _, length := range s.lengths[[minInside]byte([]byte(text[i:i+minInside]))] {
			if i+length > len(text) {
				continue
			}
			where, known := s.forms[text[i:i+length]]
			if !known || isName && !where.inNames || !where.inWords && (isLetterAt(text, i-1) || isLetterAt(text, i+length)) {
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

func isLetterAt(text string, at int) bool {
	return at >= 0 && at < len(text) && text[at]|0x20 >= 'a' && text[at]|0x20 <= 'z'
}
