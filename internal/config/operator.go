package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/forge"
	"driftbot/internal/system/textfile"
)

// Operator is the file of whoever runs the bot. It says where credentials are, and never holds one.
type Operator struct {
	Version       int            `json:"version,omitempty" jsonschema:"The format's version: 1."`
	Forges        []Forge        `json:"forges,omitempty" jsonschema:"The forges. Default: one, from the flags and variables."`
	Repositories  []Source       `json:"repositories,omitempty" jsonschema:"What to clone and scan."`
	Schedule      []Schedule     `json:"schedule,omitempty" jsonschema:"When serve runs. Default: every six hours."`
	Defaults      Defaults       `json:"defaults,omitzero" jsonschema:"What applies where a repository's file and the flags say nothing."`
	Allow         Allow          `json:"allow,omitzero" jsonschema:"What a repository's own file may do."`
	Limits        Limits         `json:"limits,omitzero" jsonschema:"Budgets for writing to a forge."`
	Notifications []Notification `json:"notifications,omitempty" jsonschema:"Where to announce drift."`
	Metrics       Metrics        `json:"metrics,omitzero" jsonschema:"Where a one-shot run leaves its metrics."`
}

// Forge is an account on a server.
type Forge struct {
	Name       string     `json:"name,omitempty" jsonschema:"What repositories call it. Needed only with several forges."`
	Kind       forge.Kind `json:"kind,omitempty" jsonschema:"Forgejo is gitea. Default: what the server turns out to be."`
	URL        string     `json:"url,omitempty" jsonschema:"Its web address. Default: github.com."`
	TokenFile  string     `json:"token_file,omitempty" jsonschema:"The file that holds the token. Default: DRIFTBOT_TOKEN_FILE."`
	TokenEnv   string     `json:"token_env,omitempty" jsonschema:"The variable that holds the token. Default: DRIFTBOT_TOKEN."`
	AppID      int64      `json:"app_id,omitempty" jsonschema:"A GitHub App's ID, in place of a token."`
	AppKeyFile string     `json:"app_key_file,omitempty" jsonschema:"The file that holds the App's private key."`
	Login      string     `json:"login,omitempty" jsonschema:"The bot's account, for a GitHub token that may not ask who it is."`
}

// Source is one repository, or those of an organization.
type Source struct {
	Name         string   `json:"name,omitempty" jsonschema:"OWNER/NAME."`
	Organization string   `json:"organization,omitempty" jsonschema:"Take every repository of this organization or user that can have issues."`
	Topic        string   `json:"topic,omitempty" jsonschema:"Take only the organization's repositories that have this topic."`
	Forge        string   `json:"forge,omitempty" jsonschema:"The forge's name. Default: the first."`
	Branch       string   `json:"branch,omitempty" jsonschema:"The only branch that is scanned. Default: the repository's default."`
	Modules      []string `json:"modules,omitempty" jsonschema:"OWNER or OWNER/NAME of the private repositories that it may use as modules and submodules. Default: its own owner."`
}

// Schedule is when some or all targets are scanned.
type Schedule struct {
	Cron         string   `json:"cron" jsonschema:"Five cron fields, or @hourly, @daily or @every 30m."`
	TimeZone     string   `json:"time_zone,omitempty" jsonschema:"An IANA name, such as Europe/Berlin. Default: UTC."`
	Jitter       Duration `json:"jitter,omitempty" jsonschema:"Start up to this much later, at random."`
	Repositories []string `json:"repositories,omitempty" jsonschema:"Globs of OWNER/NAME. Default: all."`
	Targets      []string `json:"targets,omitempty" jsonschema:"Globs of target names. Default: all."`
}

// Defaults fill in for a repository's file.
type Defaults struct {
	Values  redact.Mode `json:"values,omitempty" jsonschema:"Which values are shown."`
	Jobs    int         `json:"jobs,omitempty" jsonschema:"How many targets to scan at once."`
	Timeout Duration    `json:"timeout,omitempty" jsonschema:"How long one target may take."`
	Labels  []string    `json:"labels,omitempty" jsonschema:"Labels for every drift issue."`
}

// Allow limits a repository's own file.
type Allow struct {
	Commands     *bool       `json:"commands,omitempty" jsonschema:"Set to false to run no command that the file names."`
	HTTP         *bool       `json:"http,omitempty" jsonschema:"Set to false to request no address that the file names."`
	PullRequests *bool       `json:"pull_requests,omitempty" jsonschema:"Set to false to turn off /driftbot adopt."`
	Apply        *bool       `json:"apply,omitempty" jsonschema:"Set to false to turn off /driftbot apply."`
	Values       redact.Mode `json:"values,omitempty" jsonschema:"The most that it may show. Default: all."`
}

// Limits are budgets for writing to a forge.
type Limits struct {
	Writes        int       `json:"writes,omitempty" jsonschema:"Writes to one forge in one run, or in an hour of serve; the rest waits. Default: 400 on GitHub, 2000 on Gitea."`
	WriteInterval *Duration `json:"write_interval,omitempty" jsonschema:"The pause between writes. Default: 1s on github.com, none elsewhere."`
	NewIssues     int       `json:"new_issues,omitempty" jsonschema:"Stop a run that would open more issues than this in one repository. Default: 50, or half of its targets if that is more."`
	RetiredIssues int       `json:"retired_issues,omitempty" jsonschema:"Stop a run that would retire more issues than this in one repository. Default: 10, or half of its open ones if that is more."`
}

// Channel is a kind of notification.
type Channel string

// The channels.
const (
	Slack   Channel = "slack"
	Teams   Channel = "teams"
	Webhook Channel = "webhook"
)

// Occasion is what a notification is about.
type Occasion string

// The occasions.
const (
	Opened     Occasion = "opened"
	RiskRaised Occasion = "risk_raised"
	Resolved   Occasion = "resolved"
	Reminder   Occasion = "reminder"
	Undone     Occasion = "undone"
)

// Notification is somewhere to announce drift. Its URL is a credential.
type Notification struct {
	Kind         Channel    `json:"kind" jsonschema:"The format of the message."`
	URLFile      string     `json:"url_file,omitempty" jsonschema:"The file that holds the webhook's URL."`
	URLEnv       string     `json:"url_env,omitempty" jsonschema:"The variable that holds it."`
	MinRisk      drift.Risk `json:"min_risk,omitempty" jsonschema:"The least risk to announce. A failing scan counts as high. Default: low."`
	Repositories []string   `json:"repositories,omitempty" jsonschema:"Globs of OWNER/NAME. Default: all."`
	Targets      []string   `json:"targets,omitempty" jsonschema:"Globs of target names, as --target takes them. Default: all."`
	Events       []Occasion `json:"events,omitempty" jsonschema:"What to announce. Default: all."`
}

// Metrics is where a one-shot run leaves its metrics.
type Metrics struct {
	Pushgateway string `json:"pushgateway,omitempty" jsonschema:"A Prometheus Pushgateway's URL."`
	File        string `json:"file,omitempty" jsonschema:"A file for node_exporter's textfile collector."`
}

// LoadOperator reads the operator's file. The engines let it recognize a repository's file that was given by mistake.
func LoadOperator(path string, engines []Engine) (Operator, error) {
	data, err := textfile.Read(path, textfile.MaxSettings)
	if errors.Is(err, fs.ErrNotExist) {
		return Operator{}, fmt.Errorf("the configuration %s does not exist; check --config or DRIFTBOT_CONFIG", path)
	}
	if err != nil {
		return Operator{}, err
	}
	operator, err := ParseOperator(path, data)
	if _, asRepository := ParseRepository(path, data, engines); err != nil && asRepository == nil {
		return operator, fmt.Errorf("%s has a repository's settings, and --config takes the operator's; "+
			"name it .driftbot.yaml, put it in the scanned folder, and leave out --config", path)
	}
	// Paths are relative to the file, which is rarely where the bot runs.
	resolve := func(file *string) {
		if *file != "" && !filepath.IsAbs(*file) {
			*file = filepath.Join(filepath.Dir(path), *file)
		}
	}
	for i := range operator.Forges {
		resolve(&operator.Forges[i].TokenFile)
		resolve(&operator.Forges[i].AppKeyFile)
	}
	for i := range operator.Notifications {
		resolve(&operator.Notifications[i].URLFile)
	}
	resolve(&operator.Metrics.File)
	return operator, err
}

// ParseOperator reads the text of the operator's file.
func ParseOperator(file string, data []byte) (Operator, error) {
	var o Operator
	err := decode(file, data, &o, nil)
	return o, newerVersion(file, o.Version, err)
}

func (o *Operator) validate(line int, found *problems) {
	var names []string
	for _, f := range o.Forges {
		if slices.Contains(names, f.Name) {
			found.add(line, "two forges are called %q; give each its own `name`", f.Name)
		}
		names = append(names, f.Name)
	}
	for _, source := range o.Repositories {
		if source.Forge != "" && !slices.Contains(names, source.Forge) {
			found.add(line, "%s is on the forge %q, and `forges` has none of that name",
				cmp.Or(source.Name, source.Organization), source.Forge)
		}
	}
}

var (
	variableName = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*)?$`)
	notAPath     = regexp.MustCompile(`://|^[\w-]{30,}$|^gh[a-z]_|^github_pat_|PRIVATE KEY`)
)

// checkPlace refuses a credential where its place should be, since errors name the place. It never repeats the value.
func checkPlace(line int, found *problems, what, variable, file string) {
	if !variableName.MatchString(variable) {
		found.add(line, "`%s_env` takes a variable's name in capitals, and not the credential itself", what)
	}
	if notAPath.MatchString(file) {
		found.add(line, "`%s_file` takes a file's path, and not the credential itself", what)
	}
}

func (f *Forge) validate(line int, found *problems) {
	checkPlace(line, found, "token", f.TokenEnv, f.TokenFile)
	checkPlace(line, found, "app_key", "", f.AppKeyFile)
	if (f.AppID == 0) != (f.AppKeyFile == "") {
		found.add(line, "a GitHub App needs both `app_id` and `app_key_file`")
	}
}

var repositoryName = regexp.MustCompile(`^[\w-][\w.-]*/[\w.-]*[\w-][\w.-]*$`)

// CheckRepositoryName returns an error unless the text is OWNER/NAME.
func CheckRepositoryName(name string) error {
	if !repositoryName.MatchString(name) {
		return errors.New("a repository is written OWNER/NAME, as in acme/infra")
	}
	return nil
}

// UnmarshalText lets a repository be given by its name alone.
func (s *Source) UnmarshalText(text []byte) error {
	s.Name = strings.TrimSpace(string(text))
	return nil
}

func (s *Source) validate(line int, found *problems) {
	switch err := CheckRepositoryName(s.Name); {
	case (s.Name == "") == (s.Organization == ""):
		found.add(line, "give this entry either a `name` or an `organization`")
	case s.Name != "" && err != nil:
		found.add(line, "%v", err)
	case s.Name != "" && s.Topic != "":
		found.add(line, "`topic` chooses among an `organization`'s repositories; remove it or the `name`")
	}
}

// UnmarshalText lets a schedule be given by its cron expression alone.
func (s *Schedule) UnmarshalText(text []byte) error {
	s.Cron = string(text)
	return nil
}

// Parse returns the times at which the schedule fires.
func (s Schedule) Parse() (cron.Schedule, error) {
	zone := cmp.Or(s.TimeZone, "UTC")
	if _, err := time.LoadLocation(zone); err != nil {
		return nil, fmt.Errorf("%q is not a time zone; use an IANA name, such as Europe/Berlin", zone)
	}
	expression := strings.TrimSpace(s.Cron)
	if !strings.Contains(expression, "TZ=") || !strings.Contains(expression, " ") {
		expression = "CRON_TZ=" + zone + " " + expression
	}
	parsed, err := cron.ParseStandard(expression)
	if err != nil {
		return nil, fmt.Errorf("%q is not a schedule (%w); write five fields, as in \"0 */6 * * *\", or @hourly", s.Cron, err)
	}
	return parsed, nil
}

func (s *Schedule) validate(line int, found *problems) {
	checkGlobs(line, found, slices.Concat(s.Repositories, s.Targets))
	if _, err := s.Parse(); err != nil {
		found.add(line, "%v", err)
	}
}

var repositoryGlob = regexp.MustCompile(`^[^/:\s]+/[^/:\s]+$|^[^:]*\{.*/`)

func (n *Notification) validate(line int, found *problems) {
	checkPlace(line, found, "url", n.URLEnv, n.URLFile)
	if n.Kind == "" || (n.URLFile == "") == (n.URLEnv == "") {
		found.add(line, "a notification needs a `kind`, and either `url_file` or `url_env`")
	}
	// A filter that can match nothing would lose alerts, and nobody would notice.
	globs := slices.Concat(n.Repositories, n.Targets)
	checkGlobs(line, found, globs)
	for _, glob := range globs {
		if strings.TrimSpace(glob) == "" || strings.Contains(glob, ",") && !strings.Contains(glob, "{") {
			found.add(line, "%q is not one glob; write a list, as in [a, b], or leave the key out to match everything", glob)
		}
	}
	for _, glob := range n.Repositories {
		if glob != "**" && !repositoryGlob.MatchString(glob) {
			found.add(line, "a notification's `repositories` are written OWNER/NAME, as in acme/infra or acme/*")
		}
	}
}
