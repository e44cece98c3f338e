package drift

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"
)

func TestShardsShareTargetsEvenlyAndStably(t *testing.T) {
	byName, byRepository := make([]int, 3), make([]int, 3)
	for i := range 300 {
		for index := range 3 {
			share := Share{Shard: Shard{Index: index, Count: 3}}
			if share.Shard.Owns(fmt.Sprint("stacks/", i)) {
				byName[index]++
			}
			if share.In(fmt.Sprint("acme/r", i)).Shard.Owns(".") {
				byRepository[index]++
			}
		}
	}
	// Pods of two versions can run side by side, and must agree.
	if got := fmt.Sprint(byName, byRepository); got != "[87 113 100] [114 104 82]" {
		t.Errorf("got %s", got)
	}
}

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

func TestAShellReadsAQuotedWordBackAsItWas(t *testing.T) {
	for _, word := range []string{"", "-chdir=a/b", "a b", "it's", "$(id) `id` $HOME", "a;b|c&d", "*", "~", "a\nb", "日本語"} {
		if out, err := exec.Command("sh", "-c", "printf '<%s>' "+ShellWord(word)).Output(); err != nil || string(out) != "<"+word+">" {
			t.Errorf("%q came back as %q, %v", word, out, err)
		}
	}
}
