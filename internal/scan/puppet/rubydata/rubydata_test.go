package rubydata

import "testing"

func TestLogLinesMayFollowADocument(t *testing.T) {
	type catalog struct{ Certname string }
	for text, readable := range map[string]bool{
		`{"certname": "a"}` + "\nNotice: x\n" + `{"level": "info"}`:                   true,
		"---\ncertname: a\n...\nbye\n":                                                true,
		`{"certname": "a"}` + "\n" + `{"level": "info"}` + "\n" + `{"certname": "b"}`: false,
		"---\ncertname: a\n...\n---\ncertname: b\n":                                   false,
	} {
		got, err := Decode[catalog]([]byte(text))
		if (err == nil) != readable || readable && got[0].Certname != "a" {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}
