package diff_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"driftbot/internal/drift/diff"
)

func FuzzValidJSONIsReadAsTheStandardLibraryReadsIt(f *testing.F) {
	for _, text := range []string{
		`null`, ` -1.50E+3 `, `""`, `[]`, `{}`, `[true,false,null,0,[{}]]`, `{"a":1,"a":{"":"]"}}`, "{\r\n\t\"a\" : [ 1 , 2 ]\n}",
		`["\\","\"","\u00e9\ud83d\ude00\ud800","é, :"]`, "{\"\xff\":\"\xc3\"}", `12345678901234567890123`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if !json.Valid(text) {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if got := diff.FromValidJSON(text); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %#v, want %#v", text, got, want)
		}
	})
}
