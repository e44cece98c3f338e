package render

import (
	"regexp"
	"strings"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/text/markdown"
	"driftbot/internal/text/prose"
)

// Application is what an issue records of one apply, in one comment that is edited as it goes.
type Application struct {
	// By is the account that runs it, and AskedBy whose comment started that, if any did.
	By, AskedBy, Commit string
	Applied, LeftOut    []string
	// Alongside names what changes only because the checkout is another than last time.
	Alongside []string
	// Unverified names the changes whose hidden values no key has shown to be the reviewed ones.
	Unverified []string
	// ReadLater names the data sources that only the apply reads.
	ReadLater []string
	// OwnSettings names the caller's variables and uncommitted files that may have set a hidden value.
	OwnSettings            []string
	HasFailed, Interrupted bool
	// RanAgain means that a wrapper or a hook tried it more than once.
	RanAgain bool
	// Done counts the resources that were changed, Failed names those that were not, and State is one of the sentences below.
	Done   int
	Failed []string
	State  prose.Text
	// StateFile is a local state, and Kept the copy of one that may be nowhere else. Both are in the checkout.
	StateFile, Kept string
	// IsOnlyInFile means that nothing is known to store StateFile anywhere else.
	IsOnlyInFile bool
	// IsFileMissing means that StateFile is not there after the apply.
	IsFileMissing bool
	// After is the scan that followed, once there is one.
	After *drift.Report
}

// What became of the state.
const (
	StateSaved     prose.Text = "Its state was saved."
	StateUntouched prose.Text = "The tool did not start, so the state is as it was."
	StateNotStored prose.Text = "The tool **could not store its state**. The run's log says whether there is a copy, and how to store it. " +
		"Apply nothing until the state is put right."
	StateNotKept prose.Text = "The new state is **not saved**: `prepare`, a wrapper, a hook or a flag would give the next run an older one. " +
		"Store the new one where the next run takes it from, and apply nothing until then."
	StateNotKnown prose.Text = "It is **not known whether its state was saved**. " + CheckUnfinished
	StateRanAgain prose.Text = "A wrapper or a hook **ran the tool again**, so it is not known what the state holds, " +
		"and something may have been made twice. " +
		"Compare the stored state, any copy that the run's log names, and what really exists, before any `state push` or apply."
)

// The words by which a later apply knows how this one ended. They are stored in comments, so they must not change.
const (
	Succeeded  = "**succeeded**"
	NotStarted = "**did not start**"
)

// SaysStateIsWhole reports whether an apply's comment shows that the state has all that was made. Any other comment leaves that open.
func SaysStateIsWhole(comment string) bool {
	says := func(words prose.Text) bool { return strings.Contains(comment, string(words)) }
	return says(Succeeded) || says(StateSaved) || says(StateUntouched)
}

// CheckUnfinished is what to do when a tool may have been killed.
const CheckUnfinished prose.Text = "Make sure that the tool no longer runs, " +
	"and release the state's lock with `force-unlock` if it is still held. " +
	"Then look for resources that it made and that the state lacks, and import them before anyone applies again."

// Unsettled is why no apply begins after one that may have lost its state, and the way out.
const Unsettled prose.Text = "An earlier apply is unfinished, or could not store its state, or is not known to have. " +
	"Another could make everything a second time. " +
	"Put the state right as that apply's comment says. Then comment `/driftbot rescan`, and after its reply `/driftbot ack`."

// Unfinished is the bot's word on an apply that has stopped giving signs of life.
func Unfinished(by string, began time.Time) markdown.Text {
	return markdown.Inline("The apply that " + prose.Quote(by) + " began on " + prose.Date(began) + " **never finished**: " +
		"it has not reported back, so it was probably killed. Some changes may have been made. " + CheckUnfinished)
}

// Unheard is the bot's word on a workflow that has not begun to apply.
func Unheard(started time.Time) markdown.Text {
	return markdown.Inline("The apply that I started on " + prose.Date(started) + " is **unfinished**: " +
		"its workflow has not reported back, and has applied nothing. Look at its run, which may be waiting, cancelled or broken.")
}

func (a Application) who() markdown.Text {
	if a.AskedBy == "" || a.AskedBy == a.By {
		return markdown.Code(a.By)
	}
	return markdown.Code(a.By) + ", for " + markdown.Code(a.AskedBy) + ","
}

func (a Application) what(links markdown.Links) markdown.Text {
	const mostNamed = 5
	return links.Commit(a.Commit) + " to " + markdown.Inline(prose.Names(a.Applied, mostNamed))
}

// Begun stands until the apply has ended.
func (a Application) Begun(links markdown.Links) markdown.Text {
	text := a.who() + " is applying " + a.what(links) + ". Until this comment gives the result, that apply is unfinished. " +
		"If its run was killed, look at the state and its lock before anyone applies again."
	if a.StateFile != "" {
		text += " The tool saves that state in " + markdown.Code(a.StateFile) + " of the run's checkout."
	}
	return text
}

// Refused is for a request that got no further than its checks. With no reason, it points to the log.
func (a Application) Refused(why string) markdown.Text {
	text := "The apply that " + markdown.Code(a.AskedBy) + " asked for " + NotStarted
	if why == "" {
		return text + ". The run's log says why."
	}
	return text + ":\n\n" + markdown.Fenced("text", prose.Clip(why, 6000))
}

// Ended says what came of it.
func (a Application) Ended(links markdown.Links) markdown.Text {
	var out markdown.Document
	switch {
	case a.Interrupted:
		out.Paragraph(a.who() + " was applying " + a.what(links) + ", and was **interrupted**. The next scan shows what is left.")
		out.Say(a.progress())
	case a.RanAgain:
		out.Paragraph(a.who() + " tried to apply " + a.what(links) + ", and it **failed**.")
		out.Say(a.progress())
	case a.HasFailed:
		out.Paragraph(a.who() + " tried to apply " + a.what(links) + ", and it **failed**. " +
			"The run's log says why, and it is not tried again.")
		out.Say(a.progress())
	default:
		out.Paragraph(a.who() + " applied " + a.what(links) + ", and it " + Succeeded + ".")
	}
	for _, remark := range a.Remarks() {
		out.Say(remark)
	}
	if a.After != nil {
		out.Say(afterwards(*a.After))
	}
	return out.Text()
}

func (a Application) progress() prose.Text {
	text := "Done: " + prose.Number(a.Done) + " of " + prose.Count(len(a.Applied), "change") + ". "
	if len(a.Failed) > 0 {
		text += "Failed: " + prose.Names(a.Failed, 10) + ". "
	}
	if a.Kept != "" && a.RanAgain {
		return text + a.State + " The state of one try is kept in " + prose.Quote(a.Kept) + " of the run's checkout."
	}
	if a.Kept != "" {
		return text + a.State + " The new state is kept in " + prose.Quote(a.Kept) + " of the run's checkout."
	}
	return text + a.State
}

// OnlyInFile warns of a state that goes when the checkout does.
func (a Application) OnlyInFile() prose.Text {
	if a.IsFileMissing {
		return "The new state is **a local file that was not found** after the apply. Unless a command of yours stores it, find and keep it. " +
			"Without it, what was made is no longer managed."
	}
	return "The new state is **only the file** " + prose.Quote(a.StateFile) + " in the run's checkout, unless a command of yours stores it. " +
		"Keep or commit that file, which may hold secrets. Without it, what was made is no longer managed."
}

// Remarks says what the issue does not: how the plan may be other than it reads, and that the state needs keeping.
func (a Application) Remarks() []prose.Text {
	var remarks []prose.Text
	if len(a.LeftOut) > 0 {
		remarks = append(remarks, "Left out, as snoozed or ignored or as depending on that: "+prose.Names(a.LeftOut, 20)+".")
	}
	if len(a.Alongside) > 0 {
		remarks = append(remarks, "Also applied, as following from the checkout's path: "+prose.Names(a.Alongside, 20)+".")
	}
	if len(a.Unverified) > 0 {
		remarks = append(remarks, "No key shows that these have the hidden values that were reviewed: "+prose.Names(a.Unverified, 10)+".")
	}
	if len(a.ReadLater) > 0 {
		remarks = append(remarks, "Read only during the apply, so no review covers what they give: "+prose.Names(a.ReadLater, 10)+".")
	}
	if len(a.OwnSettings) > 0 {
		remarks = append(remarks, "Planned with variables or files that are in no commit, and that may change a hidden value: "+
			prose.Names(a.OwnSettings, 10)+".")
	}
	if a.IsOnlyInFile {
		remarks = append(remarks, a.OnlyInFile())
	}
	return remarks
}

func afterwards(report drift.Report) prose.Text {
	text := prose.Text("A scan afterwards finds no drift.")
	if !report.Status.Complete() {
		text = "A scan afterwards was not complete."
	} else if report.HasFindings() {
		text = "A scan afterwards still finds " + prose.Names(drift.Addresses(report.Findings()), 5) + "."
	}
	for _, health := range report.FailingHealth() {
		text += " **Not healthy yet:** " + healthWords(health) + "."
	}
	if len(report.Health) > 0 && report.Healthy() {
		text += " Its health checks pass."
	}
	return text
}

// WaitsForTurn is the bot's word on a request to apply that comes after another issue's.
func WaitsForTurn(behind int) markdown.Text {
	return "This apply **waits for its turn**, after that of " + markdown.Reference(behind) + ". " +
		"I start it once that has reported back. If that workflow has died without a word, delete my reply that started it."
}

var lastWord = regexp.MustCompile(`(?m)^A scan afterwards |` +
	`\*\*(did not start|interrupted|could not store its state|not saved|ran the tool again)\*\*`)

// IsLastWord reports whether an apply's comment says all that its run will say. One that has only applied still has to scan.
func IsLastWord(body string) bool { return lastWord.MatchString(body) }
