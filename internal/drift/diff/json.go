package diff

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// FromValidJSON returns what encoding/json decodes with UseNumber. The text must be valid, or empty for nil.
// That package would check the text again and copy it, which takes a tenth of a large plan's time.
func FromValidJSON(text []byte) any {
	reader := jsonReader{rest: text}
	return reader.value()
}

type jsonReader struct{ rest []byte }

// next returns the first byte of the next token, or 0 at the end. In valid JSON, commas and colons say nothing.
func (r *jsonReader) next() byte {
	for i, c := range r.rest {
		if c > ' ' && c != ',' && c != ':' {
			r.rest = r.rest[i:]
			return c
		}
	}
	return 0
}

func (r *jsonReader) take(length int) []byte {
	token := r.rest[:length]
	r.rest = r.rest[length:]
	return token
}

func (r *jsonReader) value() any {
	switch r.next() {
	case 0:
		return nil
	case '{':
		return r.object()
	case '[':
		return r.list()
	case '"':
		return r.text()
	case 'n':
		r.take(len("null"))
		return nil
	case 't':
		r.take(len("true"))
		return true
	case 'f':
		r.take(len("false"))
		return false
	}
	after := bytes.TrimLeft(r.rest, "0123456789+-.eE")
	return json.Number(r.take(len(r.rest) - len(after)))
}

func (r *jsonReader) object() map[string]any {
	fields := map[string]any{}
	r.take(1)
	for r.next() != '}' {
		key := r.text()
		fields[key] = r.value()
	}
	r.take(1)
	return fields
}

func (r *jsonReader) list() []any {
	elements := []any{}
	r.take(1)
	for r.next() != ']' {
		elements = append(elements, r.value())
	}
	r.take(1)
	return elements
}

func (r *jsonReader) text() string {
	end := 1
	hasEscape := false
	for ; r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			hasEscape = true
			end++
		}
	}
	quoted := r.take(end + 1)
	if !hasEscape && utf8.Valid(quoted) {
		return string(quoted[1:end])
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // it is valid
	return text
}
