package page

import "testing"

func TestOnlyWhatAReaderSeesIsShown(t *testing.T) {
	for body, want := range map[string]bool{
		"- a row":                              true,
		"-  a row  my note\r\n":                true,
		"- a rowdy":                            false,
		"<!--\n- a row\n-->":                   false,
		"<!-- a key -->\n- a row":              true,
		"```diff\n <!-- open\n```\n- a row":    true,
		"```\n```\n<!-- never closed\n- a row": false,
	} {
		if got := Read("", body).Shows("- a row"); got != want {
			t.Errorf("%q: got %v, want %v", body, got, want)
		}
	}
}
