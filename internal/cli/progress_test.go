package cli

import (
	"strings"
	"testing"

	. "driftbot/internal/lab/forgelab"
)

func TestProgressKeepsOneLineBeneathTheLog(t *testing.T) {
	var terminal, pipe strings.Builder
	for _, p := range []*progress{{out: &terminal, width: 24}, {out: &pipe}} {
		p.show(1, 2, []string{"日本語のスタック"})
		Try(p.Write([]byte("a log line\n"))).Must(t)
		p.show(2, 2, nil)
	}
	const line = "1 of 2 scanned · 日本語"
	Equal(t, "terminal", terminal.String(), eraseLine+line+eraseLine+"a log line\n"+line+eraseLine)
	Equal(t, "pipe", pipe.String(), "a log line\n")
}
