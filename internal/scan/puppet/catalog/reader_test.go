package catalog

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"
)

func FuzzReaderAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -2.5e3, true, false, null, {}], "b": "\u00e9\n\ud83d\ude00 é \\", "a": []}`, `1,`, `,1`, `{"a" 1}`, `{"a": 1,}`, `{1: 2}`, `01`, `nul`, `"\x"`, "\"\n\"", `"`, `[`, `1"a"`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, inner []byte) {
		text := append(append([]byte("["), inner...), ']')
		if !utf8.Valid(text) || bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxDepth {
			t.Skip()
		}
		read, skipped := reader{text: text, words: map[string]string{}}, reader{text: text, words: map[string]string{}}
		got := read.value()
		skipped.skip()
		var want any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		err := decoder.Decode(&want)
		if (err == nil) != (read.err == nil) || (err == nil) != (skipped.err == nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("got %#v, %v and %v; want %#v, %v", got, read.err, skipped.err, want, err)
		}
	})
}
