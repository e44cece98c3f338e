package plan_test

import (
	"encoding/base64"
	"encoding/hex"
	"flag"
	"net/url"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"driftbot/internal/drift/redact"
)

// TestMain fixes the property tests' seed. -rapid.seed chooses another.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "400")
	os.Exit(m.Run())
}

type object = map[string]any

func toBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// anyFormIn looks for a secret in JSON text.
func anyFormIn(text, secret string) (form string, found bool) {
	forms := []string{secret, strings.Trim(encode(secret), `"`), url.QueryEscape(secret), hex.EncodeToString([]byte(secret))}
	for offset := range 3 { // whole groups of three bytes encode alike wherever they are
		forms = append(forms, toBase64(secret[offset:][:(len(secret)-offset)/3*3]))
	}
	for _, form := range forms {
		if strings.Contains(text, form) {
			return form, true
		}
	}
	return "", false
}

// A secret may be plain words, so that nothing but its mark gives it away.
var secrets = rapid.OneOf(
	rapid.StringMatching(`zq[a-z]{4,8}-[a-z]{6,8}`), rapid.StringMatching(`Zq[A-Za-z0-9]{10,30}`),
	rapid.StringMatching(`zq[a-z]{8}["'\\<&%/ :=@é日]{1,4}[a-z]{6}`), rapid.StringMatching(`9[0-9]{11}`))

var carriers = []func(string) string{
	func(s string) string { return s },
	func(s string) string { return "before " + s + " after" },
	func(s string) string { return "first line\n" + s + "\nlast line\n" },
	func(s string) string { return "a: 1\nb:\n  - " + encode(s) + "\n" },
	func(s string) string { return encode(object{"inner": encode([]string{s})}) },
	func(s string) string { return "https://example.test/?q=" + url.QueryEscape(s) },
	func(s string) string { return hex.EncodeToString([]byte(s)) },
	func(s string) string { return toBase64("x:" + s) },
	func(s string) string { return toBase64(encode(object{"inner": toBase64("user:" + s)})) },
}

// bury wraps a value in maps and lists, and returns the mask that marks it.
func bury(t *rapid.T, value any, keys ...string) (wrapped, mask any) {
	mask = true
	for range rapid.IntRange(0, 3).Draw(t, "depth") {
		if rapid.Bool().Draw(t, "list") {
			value, mask = []any{"other", value}, []any{false, mask}
		}
		key := rapid.SampledFrom(keys).Draw(t, "key")
		value, mask = object{key: value}, object{key: mask}
	}
	if rapid.Bool().Draw(t, "marked whole") {
		mask = true
	}
	return object{"input": value}, object{"input": mask}
}

func resource(address string, change object) object {
	return object{"address": address, "mode": "managed", "type": "example_thing", "change": change}
}

// showing returns a plan that has the value in one of the places that a report tells of.
func showing(t *rapid.T, value any) object {
	other := rapid.SampledFrom([]any{nil, object{"input": "text"}, object{"input": []any{"text"}}, object{"input": object{"a": true}}}).Draw(t, "other side")
	change := object{"actions": rapid.SampledFrom([][]string{{"create"}, {"update"}, {"delete", "create"}, {"delete"}}).Draw(t, "actions"), "before": value, "after": other}
	if rapid.Bool().Draw(t, "after") {
		change["before"], change["after"] = other, value
	}
	p := object{"format_version": "1.2", "resource_changes": []any{}}
	switch place := rapid.SampledFrom([]string{"resource_changes", "resource_drift", "output_changes"}).Draw(t, "place"); place {
	case "output_changes":
		p[place] = object{"result": change}
	default:
		p[place] = []any{resource("example_thing.copy", change)}
	}
	return p
}

// mark tells the plan, in one of the ways that the tools do, that the secret is one.
func mark(t *rapid.T, p object, secret string) {
	value, mask := bury(t, secret, "setting", "name", "type", "image")
	side := rapid.SampledFrom([]string{"before", "after"}).Draw(t, "marked side")
	change := object{"actions": []string{"no-op"}, "before": value, "after": value, side + "_sensitive": mask}
	switch rapid.SampledFrom([]string{"resource", "state", "variable", "default"}).Draw(t, "marked in") {
	case "resource":
		changes, _ := p["resource_changes"].([]any)
		p["resource_changes"] = append(changes, resource("example_thing.original", change))
	case "state":
		inState := object{"address": "data.example_thing.a", "mode": "data", "values": value, "sensitive_values": mask}
		p["prior_state"] = object{"values": object{"root_module": object{"child_modules": []any{object{"resources": []any{inState}}}}}}
	case "variable":
		p["variables"] = object{"v": object{"value": value}}
		p["configuration"] = object{"root_module": object{"variables": object{"v": object{"sensitive": true}}}}
	case "default":
		module := object{"variables": object{"v": object{"ephemeral": true, "default": value}}}
		p["configuration"] = object{"root_module": object{"module_calls": object{"m": object{"module": module}}}}
	}
}

func assertHidden(t *rapid.T, p object, values redact.Mode, texts ...string) {
	report := read([]byte(encode(p)), values)
	for _, text := range texts {
		if form, found := anyFormIn(encode(report), text); found || report.Error != "" {
			t.Fatalf("values: %s shows %q in\n%s\nof\n%s", values, form, encode(report), encode(p))
		}
	}
}

func TestNoCopyOfAMarkedValueIsShown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := secrets.Draw(t, "secret")
		carried := rapid.SampledFrom(carriers).Draw(t, "carrier")(secret)
		value, _ := bury(t, carried, "setting", "version", "image", "type", "owner", "size")
		p := showing(t, value)
		mark(t, p, secret)
		p["checks"] = []any{object{"address": object{"to_display": "check.a"}, "status": "fail", "problems": []any{object{"message": "got " + secret}}}}
		assertHidden(t, p, rapid.SampledFrom(redact.Modes).Draw(t, "values"), secret, carried)
	})
}

func TestAMarkedValueIsNotShownAsAKey(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`Zq[A-Za-z0-9]{6,30}`).Draw(t, "secret")
		value, _ := bury(t, object{secret: "text"}, "setting")
		p := showing(t, value)
		changes, _ := p["resource_changes"].([]any)
		p["resource_changes"] = append(changes, resource(`module.m["`+secret+`"].example_thing.a["x-`+secret+`"]`, object{"actions": []string{"delete"}}))
		mark(t, p, secret)
		assertHidden(t, p, rapid.SampledFrom(redact.Modes).Draw(t, "values"), secret)
	})
}

func TestSafeShowsNoUnmarkedSecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`zQ7[a-z]X[A-Za-z0-9]{4,20}`).Draw(t, "secret")
		carried := rapid.SampledFrom(carriers).Draw(t, "carrier")(secret)
		value, _ := bury(t, carried, "setting", "version", "type", "access", "size", "port", "mode", "role", "status")
		assertHidden(t, showing(t, value), rapid.SampledFrom([]redact.Mode{redact.Safe, redact.None}).Draw(t, "values"), secret, carried)
	})
}

func TestAllShowsNothingUnderASecretName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := secrets.Draw(t, "secret")
		name := rapid.SampledFrom([]string{"password", "DB_PASS", "apiKey", "client-secret", "auth.token"}).Draw(t, "name")
		named := rapid.SampledFrom([]any{
			object{name: secret}, object{name: []any{secret}}, object{"name": name, "value": secret}, object{"args": []any{"--" + name, secret}},
			encode(object{name: secret}), "a: 1\n" + name + ": " + encode(secret) + "\n", encode([]any{object{"Name": name, "Value": secret}}),
		}).Draw(t, "place")
		value, _ := bury(t, named, "setting", "env")
		assertHidden(t, showing(t, value), redact.All, secret)
	})
}

func TestAManifestThatIsMarkedWholeHidesNoOrdinaryValues(t *testing.T) {
	manifest := object{"manifest": object{
		"apiVersion": "apps/v1", "kind": "Deployment", "metadata": object{"name": "frontend", "namespace": "production"},
		"spec": object{"image": "nginx:1.27", "port": 8080, "protocol": "TCP", "env": []any{object{"name": "DSN", "value": "plainsecret"}}},
	}, "values": []any{"image:\n  tag: 5.4.0\nenabled: \"true\"\nextra: alsosecret\n"}}
	p := object{"format_version": "1.2", "resource_changes": []any{
		resource("example_thing.marked", object{"actions": []string{"no-op"}, "after": manifest, "after_sensitive": object{"manifest": true, "values": []any{true}}}),
		resource(`example_thing.a["frontend-production"]`, object{"actions": []string{"update"}, "before": object{}, "after": object{
			"image": "nginx:1.27", "port": 8080, "protocol": "TCP", "version": "5.4.0", "flag": "true", "one": "x plainsecret", "two": "x alsosecret",
		}}),
	}}
	report := read([]byte(encode(p)), redact.All)
	assertEqual(t, "address", report.Items[0].Address, `example_thing.a["frontend-production"]`)
	assertEqual(t, "changes", changesOf(report.Items), []string{
		"flag added  > true", "image added  > nginx:1.27", "one added", "port added  > 8080", "protocol added  > TCP", "two added", "version added  > 5.4.0",
	})
}
