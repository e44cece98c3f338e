package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"driftbot/internal/text/prose"
)

// terminalWidth returns the stream's width in columns, or 0 when it is no terminal.
func (a *app) terminalWidth(stream io.Writer) int {
	const usual = 80
	file, isFile := stream.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || a.getenv("TERM") == "dumb" {
		return 0
	}
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
		return columns
	}
	return usual
}

func (a *app) colour() bool { return a.terminalWidth(a.Stdout) > 0 && a.getenv("NO_COLOR") == "" }

// progress keeps one live line beneath the log on a terminal. Elsewhere it only passes the log on.
type progress struct {
	out   io.Writer
	width int

	mutex sync.Mutex
	line  string
}

const eraseLine = "\r\x1b[K"

func (p *progress) show(done, total int, running []string) {
	if p.width == 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.line = ""
	if done < total {
		p.line = fitColumns(prose.OneLine(fmt.Sprintf("%d of %d scanned · %s", done, total, strings.Join(running, ", "))), p.width-1)
	}
	_, _ = io.WriteString(p.out, eraseLine+p.line) // progress is not worth failing for
}

// Write puts a log line above the live one.
func (p *progress) Write(entry []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.line == "" {
		return p.out.Write(entry)
	}
	_, err := io.WriteString(p.out, eraseLine+string(entry)+p.line)
	return len(entry), err
}

// fitColumns cuts text that would wrap, since a wrapped line cannot be erased.
func fitColumns(text string, columns int) string {
	for at, r := range text {
		columns--
		if width.LookupRune(r).Kind() == width.EastAsianWide {
			columns--
		}
		if columns < 0 {
			return text[:at]
		}
	}
	return text
}
