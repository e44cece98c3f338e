package render_test

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"driftbot/internal/chatops"
	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
	"driftbot/internal/render"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a flag on the command line still wins
	os.Exit(m.Run())
}

var (
	info    = forge.Info{Kind: forge.Gitea, Name: "acme/infra", WebURL: "https://git.example.test/acme/infra"}
	site    = render.Site{Name: info.Name, Links: markdown.Links{FileURL: info.FileURL, CommitURL: info.CommitURL}, Engines: builtin.Engines().Wording()}
	decider = triage.Decider{Now: time.Date(2026, 5, 18, 9, 0, 0, 0, time.UTC)}
)

func opening(report drift.Report) triage.Action {
	return decider.Target(triage.Target{Name: report.Target, Report: &report})[0]
}

var (
	ownHTML = regexp.MustCompile(`^(<!-- driftbot:(v1 \w+=[\w%+./~-]+ (state=[\w+/=]+ )?|seals [0-9a-f ]+|(box|row|comment) \w+ )-->|` +
		`<details><summary>[\w ,()]+</summary>|</details>|</?sub>)$`)
	// acted is what a forge turns into a mention, a reference or an emoji, once backslashes are gone.
	acted = regexp.MustCompile(`@\w|[#!]\d|GH-\d|:x:|\[\[`)
)

// assertInert parses Markdown as the forges do, and fails on anything that foreign text could have caused.
func assertInert(t rapid.TB, markdown string) (boxes, ticked int) {
	t.Helper()
	if !utf8.ValidString(markdown) || strings.ContainsFunc(markdown, func(r rune) bool { return r != '\n' && (unicode.IsControl(r) || r == '\u202e') }) {
		t.Fatalf("a control character or invalid UTF-8 in %q", markdown)
	}
	source := []byte(markdown)
	var running strings.Builder
	fail := func(what string) { t.Fatalf("%s in\n%s", what, markdown) }
	html := func(segments *text.Segments) {
		if found := strings.TrimSpace(string(segments.Value(source))); !ownHTML.MatchString(found) {
			fail("foreign HTML " + found)
		}
	}
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if _, isText := node.(*ast.Text); !isText {
			running.WriteByte(' ')
		}
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			running.WriteString(strings.ReplaceAll(string(n.Value(source)), `\`, ""))
		case *ast.RawHTML:
			html(n.Segments)
		case *ast.HTMLBlock:
			html(n.Lines())
		case *ast.Link:
			if !strings.HasPrefix(string(n.Destination), info.WebURL+"/") {
				fail("a foreign link")
			}
		case *ast.Heading:
			if n.Level < 2 {
				fail("a foreign heading")
			}
		case *ast.AutoLink, *ast.Image, *ast.ThematicBreak, *ast.CodeBlock, *extast.Strikethrough:
			fail("a foreign " + node.Kind().String())
		case *extast.TaskCheckBox:
			if boxes++; n.IsChecked {
				ticked++
			}
		}
		return ast.WalkContinue, nil
	})
	if found := acted.FindString(running.String()); found != "" {
		fail("the live text " + found)
	}
	return boxes, ticked
}

func TestForeignTextStaysTextInAnIssue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		report := foreignReport().Draw(t, "report")
		action := opening(report)
		written := render.Issue(site, action, page.Page{})
		if boxes, ticked := assertInert(t, written.Body); boxes != len(written.Record.Criteria()) || ticked != 0 {
			t.Fatalf("%d boxes of which %d are ticked, want %d and none, in\n%s", boxes, ticked, len(written.Record.Criteria()), written.Body)
		}
		if regexp.MustCompile(`@\w|#\d|[\n\r]`).MatchString(written.Title) {
			t.Fatalf("live text in the title %q", written.Title)
		}

		read := page.Read(written.Title, written.Body)
		if read.Problem != nil || read.Record.Key != report.Target || len(read.Approvals()) > 0 {
			t.Fatalf("read back %v, the target %q and the approvals %v", read.Problem, read.Record.Key, read.Approvals())
		}
		if again := render.Issue(site, action, read); again.Body != written.Body {
			t.Fatalf("its own lines were taken for notes:\n%s\n\nwas\n\n%s", again.Body, written.Body)
		}
	})
}

func TestForeignTextStaysTextEverywhereElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		report := foreignReport().Draw(t, "report")
		foreign := foreignText().Draw(t, "foreign")
		action := opening(report)
		action.Event = &triage.Event{Fresh: report.Items, Woken: report.Items, Spread: report.Items}
		reply := triage.Reply{Results: []chatops.CallResult{{Outcome: chatops.Outcome{Problem: prose.Text(foreign)}}}}
		for _, command := range builtin.Commands() {
			call := chatops.Call{Command: command, Author: foreign, Reason: foreign}
			reply.Results = append(reply.Results, chatops.CallResult{Call: call, Outcome: chatops.Outcome{Items: report.Items, Later: report.Items, Holds: make([]record.Hold, len(report.Items))}, Scan: &report})
		}
		document := drift.Document{Reports: []drift.Report{report}, Warnings: []prose.Text{prose.Text(foreign)}, Scope: &drift.Scope{}}
		board := decider.Dashboard(triage.Dashboard{Document: document})[0]

		for _, text := range []string{
			page.Keyed(render.Event(site, action), "key"), page.Keyed(render.Reply(site, action.Record, reply, builtin.Commands()), "key"),
			string(render.Refusal(foreign, "no.")), render.Issue(site, board, page.Page{}).Body,
		} {
			if boxes, _ := assertInert(t, text); boxes > 0 || chatops.HasCommands(text) {
				t.Fatalf("a box or a command in\n%s", text)
			}
		}
		assertInert(t, render.Markdown(document, site.Engines))
		if plain := render.Text(document, site.Engines, false); strings.ContainsAny(plain, "\x1b\r\x00\u202e") {
			t.Fatalf("a terminal would act on %q", plain)
		}
	})
}

func FuzzBody(f *testing.F) {
	action := opening(plainReport(3))
	body := render.Issue(site, action, page.Page{}).Body
	f.Add(body, "a note", 400)
	f.Add(strings.ReplaceAll(body, "\n", "\r\n"), "- [x] mine", 0)
	f.Add("<!-- driftbot:v1 target=a -->", "```", 3)
	f.Fuzz(func(t *testing.T, body, note string, at int) {
		at = max(0, min(at, len(body)))
		read := page.Read("title", body[:at]+"\n"+note+"\nSENTINEL note\n"+body[at:])
		action.Approved = read.Approvals()
		if written := render.Issue(site, action, read).Body; !strings.Contains(written, "SENTINEL note") {
			t.Fatalf("a person's line was lost:\n%s", written)
		}
	})
}
