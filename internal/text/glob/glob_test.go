package glob

import (
	"slices"
	"testing"
)

func TestAddressPatterns(t *testing.T) {
	for pattern, want := range map[string][]string{
		"aws_instance.web":    {"aws_instance.web", "aws_instance.web[0]"},
		"aws_instance.web[0]": {"aws_instance.web[0]"},
		"aws_instance.web[*]": {"aws_instance.web[0]"},
		"*.web":               {"aws_instance.web", "aws_instance.web[0]"},
		"module.web":          {`module.web["a/b"].aws_db.main`},
		"File[/etc/*]":        {"File[/etc/a/b.conf]"},
	} {
		all := []string{"aws_instance.web", "aws_instance.web[0]", "aws_instance.web2", `module.web["a/b"].aws_db.main`, "File[/etc/a/b.conf]"}
		if got := slices.DeleteFunc(all, func(address string) bool { return !MatchAddress(pattern, address) }); !slices.Equal(got, want) {
			t.Errorf("%s matches %q, want %q", pattern, got, want)
		}
	}
}
