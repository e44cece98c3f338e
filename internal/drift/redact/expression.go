package redact

import (
	"slices"
	"strings"

	"driftbot/internal/text/ident"
	"driftbot/internal/text/lazy"
)

// This file outlines filters, conditions and policies that are written in a language of their own.

// quoted also takes a string that never ends, so that nothing in one is read as a term.
const quoted = `"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?`

var (
	// filterTerm is a field, an operator and a value, or else any other string or word.
	filterTerm = lazy.Regexp(`([A-Za-z$@][\w.$@]*)(\s*(?:[=!]~|[=!<>]=|[=<>:])\s*|\s+(?:eq|ne|in|contains|matches)\s+` +
		`|\.(?:startsWith|endsWith)\()` +
		`(` + quoted + `|\{[^{}]*\}|\([^()]*\)|[^\s(){},"']+)|` + quoted + `|[^\s(){},"']+`)
	// isTautology is a filter that takes everything or nothing.
	isTautology  = whole(`(?i:true|false)|[01] ?= ?[01]`)
	isNoValue    = whole(`""|''|\*|"\*"|(?i:true|false|null)`)
	isConnective = whole(`(?i:and|or|not)|&&|\|\||!|-|\*|true|false`)
	// isHarmlessField has a value that names a kind of event, a service or a source of code.
	isHarmlessField = lazy.Match(`(^|_)(severity|level|status|(method|service|log|event|namespace|cluster|bucket)_name` +
		`|event_(source|type)|error_code|(resource|identity)_type|resource_name|method|service|env|repository|repository_owner|ref` +
		`|sub|aud|ip_src|asnum|country|region_code|department|region|environment|namespace|http_host|request_method)$`)
)

// filterOutline keeps the fields that a filter tests, and the values of those that are harmless.
func filterOutline(text string) string {
	if isTautology(text) {
		return text
	}
	namesField := false
	outline := filterTerm().ReplaceAllStringFunc(text, func(term string) string {
		parts := filterTerm().FindStringSubmatch(term)
		field, operator, value := parts[1], parts[2], parts[3]
		name := strings.TrimLeft(field, "$.@")
		isHarmless := isHarmlessField(ident.Snake(name))
		switch {
		case isConnective(term):
			return term
		case !isDottedName(name), !isHarmless && !strings.Contains(name, "."): // a bare word may be half of a password
			return Hidden
		}
		namesField = true
		if !SecretName(name) && (isHarmless && isHarmlessTerm(withoutQuotes.Replace(value)) || isNoValue(value)) {
			return term
		}
		return field + operator + Hidden
	})
	return keepIf(namesField, outline)
}

func isHarmlessTerm(text string) bool { return isSelector(text) || isNetwork(text) }

var withoutQuotes = strings.NewReplacer(`"`, "", "'", "", "{", "", "}", "", "(", "", ")", "", "%2F", "/")

var (
	// policyTerm is a comment, a block's heading, a setting that grants something, or any other string.
	policyTerm = lazy.Regexp(`(?:#|//).*|/\*(?s:.*?)\*/` +
		`|\b(path|(?:key|node|service)(?:_prefix)?|namespace)\s+("[^"\n]*")\s*\{` +
		`|"?\b(capabilities|policy|action|src|dst|users|ports|proto|ip)"?\s*[:=]\s*(\[[^\]]*\]|"[^"\n]*")|` + quoted)
	policyValue = lazy.Regexp(`(?:#|//).*|/\*(?s:.*?)\*/|"([^"\n]*)"`)
)

// policyOutline lists, one on a line, what a policy in HCL or HuJSON grants and to whom.
func policyOutline(text string) string {
	var out strings.Builder
	for _, term := range policyTerm().FindAllStringSubmatch(text, -1) {
		name := term[1] + term[3]
		if name == "" {
			continue
		}
		var values []string
		for _, value := range policyValue().FindAllStringSubmatch(term[2]+term[4], -1) {
			if value[1] != "" {
				values = append(values, orHidden(keepIf(isHarmlessTerm(strings.ReplaceAll(value[1], ",", "/")), value[1])))
			}
		}
		out.WriteString(name + ": " + strings.Join(values, ", ") + "\n")
	}
	return out.String()
}

var finalComparison = lazy.Regexp(`\s[<>]=? ?-?\d{1,12}(\.\d{1,6})?$`)

// thresholdOutline keeps the amount at which an alert's query fires.
func thresholdOutline(text string) string {
	comparison := finalComparison().FindString(text)
	return keepIf(comparison != "", Hidden+comparison)
}

var isAccessRule = whole(`on|off|nopass|all(keys|commands|channels)|[+-]@?[a-z]{2,16}|[~&]([a-z]{1,16}[:_-]){0,4}\*`)

// accessOutline keeps the commands and key patterns of a Redis user, whose rules can also hold its password.
func accessOutline(text string) string { return keepTerms(strings.Fields(text), isAccessRule) }

var (
	// sqlTerm takes a quoted text or a comment as one term. After $$ the rest may be one.
	sqlTerm      = lazy.Regexp(quoted + `|\$\w*\$(?s:.*)|--.*|/\*(?s:.*)|[^\s,;()"']+`)
	isSQLKeyword = wordSet(`
		CREATE ALTER DROP DELETE TRUNCATE SELECT INSERT UPDATE GRANT REVOKE ALL PRIVILEGES ON TO FROM IN WITH OPTION ROLE USER TABLE TABLES
		SCHEMA DATABASE PUBLIC LOGIN SUPERUSER CREATEROLE CREATEDB BYPASSRLS REPLICATION CASCADE`)
)

// sqlOutline keeps the keywords that say what a statement does or grants.
func sqlOutline(text string) string {
	return keepTerms(sqlTerm().FindAllString(text, -1), isSQLKeyword)
}

// keepTerms puts one Hidden in place of each run of other terms.
func keepTerms(terms []string, isHarmless func(string) bool) string {
	keepsAny := slices.ContainsFunc(terms, isHarmless)
	for i, term := range terms {
		terms[i] = orHidden(keepIf(isHarmless(term), term))
	}
	return keepIf(keepsAny, strings.Join(slices.Compact(terms), " "))
}
