package redact

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file shows what decides a change whose attribute is of no harmless kind: the value, or else its harmless parts.
// An outline is a value with Hidden in place of each other part. It is "" when no part may be shown.

// Deciding returns the change that Change has made of the leaf, with what may be shown of its hidden values.
func (r *Redactor) Deciding(change drift.Change, leaf diff.Leaf, holdsSecrets bool) drift.Change {
	isStored := holdsSecrets && InPayload(leaf.Path)
	if r.Mode == None || leaf.Sensitive || isStored || len(leaf.Path) == 0 || !change.IsHidden() {
		return change
	}
	before, beforeShows := r.side(leaf, leaf.Before)
	after, afterShows := r.side(leaf, leaf.After)
	if leaf.Kind == drift.Modified && beforeShows != afterShows && r.mayShowOneSide(leaf) {
		before = orHidden(keepIf(beforeShows, before))
		after = orHidden(keepIf(afterShows, after))
	} else if !beforeShows || !afterShows || before == after {
		return change
	}
	change.Partial = before != diff.Plain(leaf.Before) || after != diff.Plain(leaf.After)
	if strings.Contains(before+after, "\n") {
		change.Diff = unified(before, after)
		return change
	}
	change.Before = prose.Clip(before, maxValue)
	change.After = prose.Clip(after, maxValue)
	return change
}

// mayShowOneSide wants a name or a form that vouches for the side, and no sign of a secret in the other.
// Under an unknown name, a known word that gives way to an odd text may be a weak password that was replaced.
func (r *Redactor) mayShowOneSide(leaf diff.Leaf) bool {
	if isRemark(leaf.Path) { // one side may have no word to keep
		return true
	}
	own, above := r.traitsAlong(leaf.Path)
	isNamed := func(value any) bool { return r.identifying.fit(identifyingKinds, leaf.Path, diff.Text(value)) }
	vouches := own&(choosing|selecting|naming|locating|filtering) != 0 || isNamed(leaf.Before) || isNamed(leaf.After)
	vouches = vouches || isExtreme(diff.Text(leaf.Before)) || isExtreme(diff.Text(leaf.After))
	isLine := !strings.Contains(diff.Text(leaf.Before)+diff.Text(leaf.After), "\n")
	return vouches && isLine && above&(payload|freeForm) == 0 && r.shows(All, leaf, leaf.Before) && r.shows(All, leaf, leaf.After)
}

// Whole describes a difference for those who go on to use its raw values. It never shows only a part.
func (r *Redactor) Whole(leaf diff.Leaf, holdsSecrets bool) drift.Change {
	change := r.Change(leaf, holdsSecrets)
	if deciding := r.Deciding(change, leaf, holdsSecrets); !deciding.Partial {
		return deciding
	}
	return change
}

// IsSecret reports whether every mode hides the values of the difference.
func (r *Redactor) IsSecret(leaf diff.Leaf, holdsSecrets bool) bool {
	leaf.Kind = drift.Modified // one whose new value is unknown still has an old one
	lenient := Redactor{Mode: All, Secrets: r.Secrets}
	return lenient.Whole(leaf, holdsSecrets).IsHidden()
}

// side outlines one side of a leaf.
func (r *Redactor) side(leaf diff.Leaf, value any) (outline string, shows bool) {
	if diff.IsEmpty(value) {
		return "", true
	}
	const longest = 20_000
	text := diff.Text(value)
	if text == "" || len(text) > longest {
		return "", false
	}
	outline = r.outline(leaf, text)
	if outline == "" && leaf.Kind == drift.Modified && r.shows(Safe, leaf, value) { // only the other side was in doubt
		return text, true
	}
	return outline, outline != "" && !r.Secrets.In(text) && !holdsCredential(outline)
}

func (r *Redactor) outline(leaf diff.Leaf, text string) string {
	path := leaf.Path
	own, above := r.traitsAlong(path)
	switch {
	case above&secretMap != 0:
		return ""
	case isRemark(path) && above&(payload|secret) == 0:
		return remarkOutline(text)
	case isVariablesName(leaf):
		return keepIf(isShouted(text) && isPlainName(text), text)
	case path.Name() == "key" && above&(payload|secret|freeForm) == 0 && isVariablesKey(text):
		return text
	case isAboutASecret(leaf):
		return ""
	case above&payload == 0 && !isVariable(path) && isAboutItsSecret(path, text):
		return text
	case above&(payload|secret) == 0 && path.Name() == "access_string":
		return accessOutline(text)
	case own&(secret|arguments|recordData|settingValue) == 0 && above&payload == 0 && !isVariable(path):
		return r.attributeOutline(leaf, own, above, text)
	case own&secret != 0, isVariable(path), secretPlace(leaf, text):
		return ""
	case own&arguments != 0 && path[len(path)-1].IsIndex:
		return r.flagOutline(text)
	case own&recordData != 0 && above&payload == 0 && isRecord(leaf, text):
		return recordOutline(text)
	case own&settingValue != 0 && above&payload == 0 && path[len(path)-1].IsIndex && isMailbox(text): // whom a rule forwards to
		return mailboxOutline(text)
	case own&settingValue != 0 && above&(payload|secret|freeForm) == 0 && isSchemasNumber(leaf, text):
		return text
	case own&settingValue != 0:
		return r.settingOutline(leaf, text)
	case isSettingsName(leaf):
		return keepIf(isDottedName(text), text)
	}
	return ""
}

// attributeOutline is for what a schema has named.
func (r *Redactor) attributeOutline(leaf diff.Leaf, own, above traits, text string) string {
	path := leaf.Path
	switch {
	case own&payload != 0 && own&filtering == 0:
		return ""
	case own&listing != 0 && above&freeForm == 0 && path[len(path)-1].IsIndex && isSelector(text) && !strings.Contains(text, " "):
		return text
	case own&(choosing|selecting|locating) == 0 && above&secret != 0:
		return keepIf(isSwitch(text), text)
	case isEnumerated(text), text == "*", isS3Group(text):
		return text
	case above&secret == 0 && isMeasure(path.Name(), text):
		return text
	case above&freeForm != 0, own&freeForm != 0 && own&choosing == 0:
		return ""
	case isTiming(path.Name(), text), isShapedChoice(text), isConstant(text), isPrincipal(text),
		own&choosing != 0 && isShoutedChoice(text):
		return text
	case strings.Contains(text, "://") && own&(filtering|policyText) == 0:
		return cmp.Or(urlOutline(text, (own|above)&(hook|secret) != 0), keepIf(above&secret == 0, bucketOutline(text)))
	case above&secret != 0:
		return ""
	case strings.Contains(text, "hook") && strings.Contains(text, "/"): // the rest of that path is its password
		return ""
	case isAmount(text) && (namesAmount(ident.Snake(path.Name())) || namesAmount(ident.Snake(path[:len(path)-1].Name()))):
		return text
	case path[len(path)-1].IsIndex && namesKinds(ident.Snake(path.Name())) && isChoice(text):
		return text
	case isNetwork(text), isWildcard(text), own&choosing != 0 && isChoice(text), own&selecting != 0 && isSelector(text):
		return text
	case own&naming != 0 && isSelector(text) && !strings.Contains(text, "@"): // which may follow a password
		return text
	case isMailbox(text):
		return mailboxOutline(text)
	case own&locating != 0 && isHost(text), hasCommonDomain(text):
		return hostOutline(text, (own|above)&hook != 0)
	case isShownByForm(leaf, own|above&hook, text):
		return text
	case own&locating != 0:
		return hostOutline(text, (own|above)&hook != 0)
	case own&filtering != 0:
		return cmp.Or(filterOutline(text), thresholdOutline(text))
	case own&statements != 0:
		return sqlOutline(text)
	case own&policyText != 0 && len(path) == 1:
		return policyOutline(text)
	}
	return ""
}

var (
	// isAmount is a number that a provider keeps as text. It is no longer than one that is shown as a number.
	isAmount    = whole(`-?\d{1,8}(\.\d{1,4})?`)
	namesAmount = lazy.Match(`threshold|limit|quota|target|rate|ratio|budget|amount|factor|connections|attempts`)
	// isShapedChoice is a number of factors, a schedule, a duration or a time.
	isShapedChoice = whole(`[12]FA|([\d*/,?-]{1,12} ){4,5}[\d*/,?A-Z-]{1,12}|` + duration +
		`|\d\d:\d\d(:\d\d)?|\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)?`)
	isShoutedChoice = whole(`[A-Z]{2,16}\d{0,3}(_([A-Z]{1,16}\d{0,3}|\d{1,4}[A-Z]{0,6})){1,9}`)
	isPrincipal     = whole(`principal(Set)?://(goog|iam\.googleapis\.com)(/[\w.:@*-]{1,80}){1,12}`)
	isS3Group       = whole(`http://acs\.amazonaws\.com/groups/(global|s3)/(AllUsers|AuthenticatedUsers|LogDelivery)`)
	namesKinds      = endsIn(`events|claims|subscriptions|triggers|types|kinds|states|statuses|days|months`)
	namesTiming     = endsIn(`time_to_live|lifespan|lifetime|validity|delay|window|time|age|wait|grace|backoff|cooldown`)
	hasTiming       = whole(`\d{1,8}[smhd]?|(?i:([a-z]{3}:)?\d\d:\d\d(-([a-z]{3}:)?\d\d:\d\d)?)`)
)

const duration = `(\d{1,6}(ms|[smhdw])){1,3}|P(\d{1,4}[YMWD]){0,3}(T(\d{1,5}[HMS]){1,3})?`

var (
	// namesMeasure ends in a unit, or in what is counted. Only there may a number be as long as a PIN or an account's.
	namesMeasure = endsIn(`ms|millis|milliseconds|secs?|seconds|minutes|hours|days|bytes|bits|time_to_live|ttl|timeout|duration` +
		`|delay|age|interval|attempts|uses|reuse|reuse_prevention|history|factor|replicas|partitions|byte_rate|threshold` +
		`|max_(output_)?tokens`)
	hasMeasure = whole(`-?\d{1,15}(\.\d{1,4})?|` + duration)
	// namesHandling ends a name that has a secret's word in it, and says how the secret is treated.
	namesHandling = endsIn(`rotation|behaviou?r|enforcement|requirement|binding|status|state|level|strategy|action|convention`)
	// namesHolder points to an identity or a role, also in a block about authorization.
	namesHolder = endsIn(`(role_definition|principal|object|tenant|target_key)_id`)
)

func isMeasure(name, text string) bool { return hasMeasure(text) && namesMeasure(ident.Snake(name)) }

// isAboutItsSecret finds a limit, a choice or a reference in a place that is named like a secret, such as max_password_attempts.
func isAboutItsSecret(path diff.Path, text string) bool {
	name := ident.Snake(path.Name())
	return SecretName(name) && (isMeasure(name, text) || namesHandling(name) && isEnumerated(text)) ||
		namesHolder(name) && isUUID(text)
}

// isTiming finds a duration or a time of day that a provider keeps as text.
func isTiming(name, text string) bool { return namesTiming(ident.Snake(name)) && hasTiming(text) }

// settingOutline is for the value of a {name, value} pair.
func (r *Redactor) settingOutline(leaf diff.Leaf, text string) string {
	name := leaf.Beside(settingKeys...)
	named := settingPath(leaf)
	switch {
	case name == "", isShouted(name), isVariable(named), r.traitsOf(name)&secret != 0, !inSettings(leaf.Path):
		return ""
	case r.traitsOf(named.Name())&arguments != 0:
		return r.flagOutline(text)
	}
	return keepIf(isSwitch(text) || isMeasure(name, text) || isEnumerated(text) && strings.Contains(text, "_"), text)
}

// isSchemasNumber finds a `value` that a schema has typed as a number. A user's own values are texts, or have a name beside them.
func isSchemasNumber(leaf diff.Leaf, text string) bool {
	_, wasNumber := leaf.Before.(json.Number)
	_, isNumber := leaf.After.(json.Number)
	isInBlock := len(leaf.Path) == 1 || leaf.Path[len(leaf.Path)-2].IsIndex
	if !wasNumber && !isNumber || !isInBlock || !isAmount(text) || leaf.Beside(nameKeys...) != "" {
		return false
	}
	isAboutSecret := func(other string) bool { return SecretName(other) || mayBePassword(strings.ToLower(other)) }
	isAlone := max(len(leaf.Within[diff.Was]), len(leaf.Within[diff.WillBe])) < 2 // as an output is
	return !isAlone && !slices.ContainsFunc(diff.Texts(leaf.Within[diff.Was], leaf.Within[diff.WillBe]), isAboutSecret)
}

func isSettingsName(leaf diff.Leaf) bool {
	hasValue := func(block map[string]any) bool { return block["value"] != nil }
	return leaf.Path.Name() == "name" && inSettings(leaf.Path) && slices.ContainsFunc(leaf.Within[:], hasValue)
}

// isAboutASecret finds the other settings of a variable, or of an entry that is named like a secret. Any of them may hold its value.
func isAboutASecret(leaf diff.Leaf) bool {
	if len(leaf.Path) < 3 || !leaf.Path[len(leaf.Path)-2].IsIndex {
		return false
	}
	isNamedSo := func(block map[string]any) bool {
		return SecretName(diff.Text(block["name"])) || SecretName(diff.Text(block["key"]))
	}
	return namesVariables(ident.Snake(leaf.Path[len(leaf.Path)-3].Key)) || slices.ContainsFunc(leaf.Within[:], isNamedSo)
}

var namesVariables = endsIn(`variables?|vars?|secrets?`)

// isVariablesName finds the name in a list of variables. In a map of them it would be a key, and those are shown too.
func isVariablesName(leaf diff.Leaf) bool {
	path := leaf.Path
	return len(path) > 2 && path.Name() == "name" && path[len(path)-2].IsIndex && holdsVariables(ident.Snake(path[len(path)-3].Key))
}

func isRemark(path diff.Path) bool {
	return slices.Contains([]string{"description", "comment", "notes", "note", "message", "escalation_message"}, path.Name())
}

// ticketOrTeam finds why something was done, or whom an alert tells. A word with a sign in the middle could be a password.
var ticketOrTeam = lazy.Match(`^((INC|SEC|OPS|CHG|CVE-\d{4})-\d{1,7}|@(pagerduty|slack|opsgenie|teams?|oncall|victorops` +
	`|jira)(-[a-z]{1,20}){0,4})$`)

// remarkOutline keeps those words of a text that a person wrote.
func remarkOutline(text string) string {
	var kept []string
	for word := range strings.FieldsSeq(text) {
		if word = strings.Trim(word, "().,:;"); ticketOrTeam(word) {
			kept = append(kept, word)
		}
	}
	if len(kept) == 0 {
		return ""
	}
	return Hidden + " " + strings.Join(kept, " ")
}

// inSettings reports whether the only payloads on the path are lists of settings.
func inSettings(path diff.Path) bool {
	return !slices.ContainsFunc(path, func(step diff.Step) bool {
		return isPayload(step) && step.Key != "set" && step.Key != "set_list" && step.Key != "parameters"
	})
}

// flagOutline names the flag in one argument of a command line.
func (r *Redactor) flagOutline(text string) string {
	flag, value, hasValue := strings.Cut(text, "=")
	name, isLong := strings.CutPrefix(flag, "--")
	if !isLong {
		// A value can follow a single dash and a letter at once, as in -pPASSWORD.
		name = strings.TrimPrefix(flag, "-")
		if name == flag || !isEnumerated(name) {
			return ""
		}
	}
	switch {
	case !isDottedName(name):
		return ""
	case !hasValue, isFlag(value):
		return text
	case r.traitsOf(name)&secret != 0:
	case isSwitch(value), isNetwork(value), r.inPayload.fit(payloadKinds, diff.Path{diff.Key(name)}, value):
		return text
	}
	return flag + "=" + Hidden
}

func keepIf(isHarmless bool, text string) string {
	if isHarmless {
		return text
	}
	return ""
}

func orHidden(outline string) string { return cmp.Or(outline, Hidden) }
