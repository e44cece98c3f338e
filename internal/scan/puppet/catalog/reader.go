package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// maxDepth bounds the nesting of a value. Puppet itself stops at 100.
const maxDepth = 200

var errCutShort = errors.New("its JSON is cut short; save it again")

// A reader walks JSON in one pass. With encoding/json, which takes several,
// reading was two thirds of a whole comparison. Values come out as that package
// gives them with UseNumber, and share no memory with the text. After the first
// error every method does nothing.
type reader struct {
	text      []byte
	at, depth int
	err       error
	// words holds one copy of the keys, types and file names, which repeat thousands of times.
	words map[string]string
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.at = len(r.text)
}

// broken says where the text went wrong without quoting it.
func (r *reader) broken() {
	if r.at >= len(r.text) {
		r.fail(errCutShort)
	} else {
		r.fail(fmt.Errorf("its JSON is broken on line %d, at byte %d; save it again", 1+bytes.Count(r.text[:r.at], []byte("\n")), r.at))
	}
}

// peek returns the next byte that is not a space, or 0 at the end.
func (r *reader) peek() byte {
	for ; r.at < len(r.text); r.at++ {
		if b := r.text[r.at]; b != ' ' && b != '\n' && b != '\t' && b != '\r' {
			return b
		}
	}
	return 0
}

func (r *reader) take(b byte) bool {
	found := r.peek() == b
	if found {
		r.at++
	}
	return found
}

// each calls element before each entry of the list that comes next, or field
// before each value of the object. They must read it. Anything else is skipped.
func (r *reader) each(element func(), field func(key string)) {
	closing := byte(']')
	switch {
	case r.take('{'):
		closing = '}'
	case !r.take('['):
		r.scalar()
		return
	}
	if r.depth++; r.depth > maxDepth {
		r.fail(fmt.Errorf("its values are nested more than %d deep", maxDepth))
	}
	for first := true; r.err == nil && !r.take(closing); first = false {
		switch {
		case !first && !r.take(','):
			r.broken()
		case closing == ']':
			element()
		default:
			if key := r.word(r.quoted()); r.take(':') {
				field(key)
			} else {
				r.broken()
			}
		}
	}
	r.depth--
}

func (r *reader) skip() { r.each(r.skip, func(string) { r.skip() }) }

func (r *reader) value() any {
	switch r.peek() {
	case '"':
		return string(r.quoted())
	case '[':
		list := []any{}
		r.each(func() { list = append(list, r.value()) }, nil)
		return list
	case '{':
		table := map[string]any{}
		r.each(nil, func(key string) { table[key] = r.value() })
		return table
	}
	switch literal := r.scalar(); string(literal) {
	case "true", "false":
		return literal[0] == 't'
	case "null":
		return nil
	default:
		return json.Number(literal)
	}
}

// name reads a string that is likely to repeat. Anything else gives "".
func (r *reader) name() string {
	if r.peek() != '"' {
		r.skip()
		return ""
	}
	return r.word(r.quoted())
}

func (r *reader) word(text []byte) string {
	word, known := r.words[string(text)]
	if !known {
		word = string(text)
		r.words[word] = word
	}
	return word
}

// scalar reads a string, a number, a flag or null.
func (r *reader) scalar() []byte {
	if r.peek() == '"' {
		return r.quoted()
	}
	length := bytes.IndexAny(r.text[r.at:], ",]} \n\t\r")
	if length < 0 {
		r.fail(errCutShort)
		return nil
	}
	literal := r.text[r.at : r.at+length]
	if length == 0 || string(literal) != "false" && (literal[0] == '[' || literal[0] == '{' || !json.Valid(literal)) {
		r.broken()
		return nil
	}
	r.at += length
	return literal
}

// quoted reads a string. What it returns may be part of the text.
func (r *reader) quoted() []byte {
	if !r.take('"') {
		r.broken()
		return nil
	}
	rest := r.text[r.at:]
	if end := bytes.IndexByte(rest, '"'); end >= 0 && isPlain(rest[:end]) {
		r.at += end + 1
		return rest[:end]
	}
	for start, i := r.at, r.at; i < len(r.text); i++ {
		switch r.text[i] {
		case '"':
			r.at = i + 1
			return r.unescape(start-1, i+1)
		case '\\':
			i++
		}
	}
	r.fail(errCutShort)
	return nil
}

func isPlain(text []byte) bool {
	for _, b := range text {
		if b-' ' >= utf8.RuneSelf-' ' || b == '\\' {
			return false
		}
	}
	return true
}

// unescape keeps bytes that are not UTF-8 apart by reading them as Latin-1, which is how Puppet's older format writes binary content.
func (r *reader) unescape(start, end int) []byte {
	quoted := r.text[start:end]
	if !utf8.Valid(quoted) {
		quoted = nil
		for _, b := range r.text[start:end] {
			quoted = utf8.AppendRune(quoted, rune(b))
		}
	}
	var text string
	if json.Unmarshal(quoted, &text) != nil {
		r.at = start
		r.broken()
	}
	return []byte(text)
}
