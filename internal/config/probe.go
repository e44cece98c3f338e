package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift"
)

// Probe is a check or a health check: one command or one HTTP request.
type Probe struct {
	Name    string     `json:"name" jsonschema:"What is true when it passes. Issues show it."`
	Timeout Duration   `json:"timeout,omitempty" jsonschema:"How long it may take. Default: 30s."`
	Risk    drift.Risk `json:"risk,omitempty" jsonschema:"The risk of a check that fails. Default: medium."`

	Run       []string `json:"run,omitempty" jsonschema:"A program and its arguments. No shell reads them."`
	FailCodes []int    `json:"fail_codes,omitempty" jsonschema:"The exit codes that mean it fails; any other but 0 means that it could not run. Default: all but 126 and 127."`

	HTTP    string            `json:"http,omitempty" jsonschema:"A URL to GET. ${NAME} is read from the environment and kept secret."`
	Headers map[string]string `json:"headers,omitempty" jsonschema:"Request headers. ${NAME} is read from the environment and kept secret."`
	Status  []int             `json:"status,omitempty" jsonschema:"The status codes that pass. Default: 200 to 299."`
	CAFile  string            `json:"ca_file,omitempty" jsonschema:"A PEM file with the authorities to trust, in place of the system's."`

	Expect   *string  `json:"expect,omitempty" jsonschema:"The whole output or response body, less the white space around it."`
	Contains []string `json:"contains,omitempty" jsonschema:"Texts that the output or response body must hold."`
	Matches  string   `json:"matches,omitempty" jsonschema:"A regular expression (RE2) that the output or response body must match."`
}

var webAddress = regexp.MustCompile(`^((?i:https?)://[^\s/]|\$\{\w+\})`)

// The messages quote no URL, header or argument, since those may hold a secret.
func (p *Probe) validate(line int, found *problems) {
	p.Name = strings.Join(strings.Fields(p.Name), " ")
	p.HTTP = strings.TrimSpace(p.HTTP)
	if p.Name == "" {
		found.add(line, "a check needs a `name` that says what is true when it passes")
	}
	if _, err := regexp.Compile(p.Matches); err != nil {
		found.add(line, "`matches` is not a regular expression (%v); correct it, or use `contains` for plain text", err)
	}
	outside := func(codes []int, least, most int) bool {
		return slices.ContainsFunc(codes, func(code int) bool { return code < least || code > most })
	}
	isCommand := len(p.Run) > 0
	switch {
	case isCommand == (p.HTTP != ""):
		found.add(line, "a check needs either `run` or `http`, and not both")
	case isCommand && (p.Run[0] == "" || len(p.Run) == 1 && strings.ContainsAny(p.Run[0], " \t\n")):
		found.add(line, "`run` is a list that no shell reads; write [program, argument], or [sh, -c, \"a script\"]")
	case isCommand && len(p.Headers)+len(p.Status)+len(p.CAFile) > 0:
		found.add(line, "`headers`, `status` and `ca_file` apply only to `http`; remove them")
	case !isCommand && len(p.FailCodes) > 0:
		found.add(line, "`fail_codes` applies only to `run`; list the answers that pass under `status`")
	case !isCommand && !webAddress.MatchString(p.HTTP):
		found.add(line, "`http` must be a URL that starts with http:// or https://")
	case outside(p.FailCodes, 1, 255):
		found.add(line, "`fail_codes` holds exit codes from 1 to 255")
	case outside(p.Status, 100, 599):
		found.add(line, "`status` holds HTTP status codes from 100 to 599")
	}
}

var variableReference = regexp.MustCompile(`\$\$\{|\$\{(\w+)\}`)

// Expand replaces each ${NAME} in a setting with what lookup finds, and $${ with ${.
func Expand(text string, lookup func(name string) (string, bool)) (string, error) {
	var unset []error
	expanded := variableReference.ReplaceAllStringFunc(text, func(reference string) string {
		if reference == "$${" {
			return "${"
		}
		value, set := lookup(reference[2 : len(reference)-1])
		if !set {
			unset = append(unset, fmt.Errorf("%s is not set; set it where driftbot runs", reference))
		}
		return value
	})
	return expanded, errors.Join(unset...)
}
