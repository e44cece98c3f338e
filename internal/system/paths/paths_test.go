package paths

import "testing"

func TestRelative(t *testing.T) {
	for _, c := range [][3]string{
		{"a/b", "a", "b"}, {"a", "a", "."}, {"ab", "a", ""}, {"a", "a/b", ""}, {"a/b", ".", "a/b"}, {"", ".", ""},
		{"/a/b", "/", "a/b"}, {"/a/../b", "/a", ""}, {"/a/..b", "/a/", "..b"}, {"a", "/a", ""},
	} {
		if got := Relative(c[0], c[1]); got != c[2] {
			t.Errorf("%q in %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
