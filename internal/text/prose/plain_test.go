package prose

import (
	"os/exec"
	"testing"
)

func TestAShellReadsAQuotedWordBackAsItWas(t *testing.T) {
	for _, word := range []string{"", "-chdir=a/b", "a b", "it's", "$(id) `id` $HOME", "a;b|c&d", "*", "~", "a\nb", "日本語"} {
		if out, err := exec.Command("sh", "-c", "printf '<%s>' "+ShellWord(word)).Output(); err != nil || string(out) != "<"+word+">" {
			t.Errorf("%q came back as %q, %v", word, out, err)
		}
	}
}
