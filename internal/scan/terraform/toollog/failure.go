package toollog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/lazy"
)

// A StepFailure is a step of the tool that failed. The tool works side by side and
// prints each error as it comes, so their order means nothing, and is not kept.
type StepFailure struct {
	step        string
	diagnostics []string
}

// NoMigration is what driftbot says where init would copy one state over another.
const NoMigration = "A state that is not the backend's own lies where init would copy it over that, which driftbot never allows. " +
	"If it is an old one, move it out of the folder. If it is another target's, give that a backend with another `path`. " +
	"If it is the current one, migrate it by hand."

// asksToMigrate matches the tools' errors for that, whose advice would overwrite the backend's state.
var asksToMigrate = lazy.Match(`(?i)(approval|asking) for state migration`)

func withOwnAdvice(diagnostic string) string {
	if asksToMigrate(diagnostic) {
		return "Error: " + NoMigration
	}
	return diagnostic
}

// NewStepFailure makes one error of the messages that a step printed.
func NewStepFailure(step string, diagnostics []string) *StepFailure {
	scrubbed := pie.Map(diagnostics, func(text string) string { return withOwnAdvice(withoutValues(redact.WithoutTrace(text))) })
	slices.Sort(scrubbed)
	return &StepFailure{step: step, diagnostics: slices.Compact(scrubbed)}
}

// Diagnostics lists the errors that the step printed.
func (f *StepFailure) Diagnostics() []string { return f.diagnostics }

func (f *StepFailure) Error() string {
	const mostShown = 5
	shown := f.diagnostics[:min(len(f.diagnostics), mostShown)]
	text := f.step + " failed:\n" + strings.Join(shown, "\n\n")
	if more := len(f.diagnostics) - len(shown); more > 0 {
		text += fmt.Sprintf("\n\n… and %d more", more)
	}
	return text
}

// Describe records the failure's causes. One cause reads the same at every step and in every stack.
func (f *StepFailure) Describe(out *assess.Builder) {
	const mostCauses = 20
	var causes []string
	for _, text := range f.diagnostics {
		if cause := causeOf(text, out.Text); cause != "" {
			causes = append(causes, cause)
		}
	}
	slices.Sort(causes)
	causes = slices.Compact(causes)
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		out.FailedBecause(cause)
	}
}

type knownCause struct {
	pattern *regexp.Regexp
	// cause may use the pattern's groups. It is empty for an error that only follows from another.
	cause string
}

// knownCauses are those that a backend at init, and a provider at plan, each put in their own words.
// Issues store a hash of these texts, so other words would post a comment on each after an upgrade.
var knownCauses = []knownCause{
	{regexp.MustCompile(`(?i)no valid credential sources|NoCredentialProviders|no EC2 IMDS role found`), "AWS finds no credentials"},
	{regexp.MustCompile(`\b(ExpiredToken|InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch)`), "AWS refuses the credentials: $1"},
	{regexp.MustCompile(`failed to get shared config profile, (\S+)`), "AWS has no profile $1"},
	{regexp.MustCompile(`could not find default credentials`), "Google Cloud finds no credentials"},
	{regexp.MustCompile(`(?i)run ['"]az login['"]`), "Azure finds no credentials"},
	{regexp.MustCompile(`the server has asked for the client to provide credentials`), "Kubernetes refuses the credentials"},
	{regexp.MustCompile(`invalid configuration: no configuration has been provided`), "Kubernetes finds no configuration"},
	{regexp.MustCompile(`(?:input variable "|input from user for variable var\.|depends on var\.)([\w-]+)` +
		`(?:" is not set|$| which is not available)`), "the variable $1 is not set"},
	{regexp.MustCompile(`^\S*data\.terraform_remote_state\.\S+ Unable to read remote state$`), ""},
	{regexp.MustCompile(`There is no variable named "dependency"`), ""},
}

var (
	errorPlace = lazy.Regexp(`(?m)^\s*(on .+ line \d+.*|with \S+|This was checked by the validation rule at .*)$`)
	// errorStep is how an error starts when it says what the tool was doing with a state.
	errorStep = lazy.Regexp(`(?i)^(\* |error: |(error (refreshing|loading|inspecting) states?( error)?|error loading the remote state` +
		`|failed to (get existing workspaces|load state|list workspaces)):? )+`)
)

// causeOf takes the step and the place out of an error. It scrubs before it joins the lines, since a secret may have several.
func causeOf(diagnostic string, scrub func(string) string) string {
	plain := func(text string) string {
		words := strings.Fields(errorPlace().ReplaceAllString(text, "")) // init wraps its lines, and plan does not
		return errorStep().ReplaceAllString(strings.Join(words, " "), "")
	}
	raw := plain(diagnostic)
	for _, known := range knownCauses {
		if match := known.pattern.FindStringSubmatchIndex(raw); match != nil {
			return string(known.pattern.ExpandString(nil, known.cause, raw, match))
		}
	}
	return plain(scrub(diagnostic))
}
