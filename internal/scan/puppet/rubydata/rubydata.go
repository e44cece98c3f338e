// Package rubydata reads what Puppet writes: JSON, Ruby-flavoured YAML, and errors.
//
// A document may follow log lines. Numbers stay exact, Ruby's tags are dropped and
// never acted on, bytes that differ stay different even where they are not UTF-8,
// and an error quotes nothing of the text, which holds secrets.
package rubydata

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"driftbot/internal/drift/diff"
	"driftbot/internal/system/textfile"
	"driftbot/internal/text/yamltree"
)

// ErrNotData means that the text is neither JSON nor a YAML mapping.
var ErrNotData = errors.New("it is neither JSON nor YAML that Puppet wrote")

// ErrWrongShape means that the text is data, and of another kind than was asked for.
var ErrWrongShape = errors.New("it is not what Puppet writes")

var (
	listOfObjects = regexp.MustCompile(`\A[ \t]*\[\s*\{`)
	yamlStart     = regexp.MustCompile(`\A---(\s|\z)`)
	yamlKey       = regexp.MustCompile(`\A[a-z_]+:(\s|\z)`)
	logLine       = regexp.MustCompile(`\A(\x1b\[[\d;]*m)?(Notice|Info|Warning|Debug|Error): `)
	errorLine     = regexp.MustCompile(`line \d+`)
)

// asJSON returns the document as JSON, which log lines may follow. JSON is not checked.
func asJSON(data []byte) ([]byte, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty")
	}
	data, _ = textfile.SkipLogs(data, func(text []byte) bool { return !logLine.Match(text) })
	if yamlKey.Match(data) { // unless it is a log line too, which the parser finds out
		if text, err := fromYAML(data); !errors.Is(err, ErrNotData) {
			return text, err
		}
	}
	text, found := textfile.SkipLogs(data, startsDocument)
	if !found || yamlStart.Match(text) {
		document, rest, _ := bytes.Cut(text, []byte("\n...\n"))
		if _, another := textfile.SkipLogs(rest, startsDocument); len(rest) > 0 && !another {
			text = text[:len(document)+1]
		}
		return fromYAML(text)
	}
	return spellOutBytes(text), nil
}

func startsDocument(text []byte) bool {
	return textfile.JSONObject(text) || listOfObjects.Match(text) || yamlStart.Match(text)
}

// spellOutBytes writes each byte that is not UTF-8 as U+FFFD and its hex digits. Puppet's older
// format holds binary content raw, and the JSON decoder would make all such bytes the same.
func spellOutBytes(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	var spelled []byte
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		spelled = utf8.AppendRune(spelled, r)
		if r == utf8.RuneError && size == 1 {
			spelled = hex.AppendEncode(spelled, text[:1])
		}
		text = text[size:]
	}
	return spelled
}

// Decode reads the one document in the text: an object, or a list of them as PuppetDB returns.
func Decode[T any](data []byte) ([]T, error) {
	text, err := asJSON(data)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	all := make([]T, 1)
	if listOfObjects.Match(text) {
		err = decoder.Decode(&all)
	} else {
		err = decoder.Decode(&all[0])
	}
	var syntax *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("its JSON is broken at byte %d; save it again", syntax.Offset)
	case errors.As(err, &mismatch):
		return nil, fmt.Errorf("%w: %q has the wrong type", ErrWrongShape, mismatch.Field)
	case err != nil:
		return nil, errors.New("its JSON is cut short; save it again")
	}
	if _, found := textfile.SkipLogs(text[decoder.InputOffset():], startsAnother[T]); found {
		return nil, errors.New("it holds several documents, and each needs its own file")
	}
	return all, nil
}

// startsAnother tells a second document from a log line that is JSON, which has none of its fields.
func startsAnother[T any](text []byte) bool {
	if !textfile.JSONObject(text) {
		return false
	}
	var next T
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return json.Unmarshal(line, &next) != nil || !reflect.ValueOf(next).IsZero()
}

// List is a JSON list, which PuppetDB puts under "data".
type List[T any] []T

// UnmarshalJSON takes both spellings, and keeps numbers exact.
func (l *List[T]) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if text[0] == '{' {
		return decoder.Decode(&struct{ Data *[]T }{(*[]T)(l)})
	}
	return decoder.Decode((*[]T)(l))
}

// Whole returns a count or a line number however it is written, and 0 for anything else.
func Whole(value any) int {
	number, _ := strconv.ParseFloat(diff.Text(value), 64) // 0 on failure
	return int(number)
}

func fromYAML(data []byte) ([]byte, error) {
	var unusable *yamltree.Error
	document, err := yamltree.Parse(data)
	switch {
	case errors.As(err, &unusable):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w: as YAML it is broken at %s", ErrNotData, cmp.Or(errorLine.FindString(err.Error()), "its start"))
	case document.Root.Kind != yamltree.Mapping:
		return nil, ErrNotData
	}
	return json.Marshal(document.Root.Value(scalar, func(key *yamltree.Node) string { return fmt.Sprint(scalar(key)) }))
}

var (
	number = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+([eE][-+]\d+)?)?$`)
	symbol = regexp.MustCompile(`^:[a-zA-Z_]\w*$`)
)

// scalar reads a value as Ruby does, which takes yes and no for flags.
func scalar(node *yamltree.Node) any {
	switch tag, text := node.Tag, node.Text; {
	case tag == "!!null":
		return nil
	case tag == "!!binary" || tag == "!binary":
		if decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), "")); err == nil {
			return string(spellOutBytes(decoded))
		}
	case !node.Bare && tag != "!!int" && tag != "!!float" && tag != "!!bool":
	case number.MatchString(text):
		return json.Number(text)
	case tag == "!!int":
		if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
			return whole
		}
	case symbol.MatchString(text):
		return text[1:]
	default:
		if flag, isFlag := flags[strings.ToLower(text)]; isFlag {
			return flag
		}
	}
	return node.Text
}

var flags = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}
