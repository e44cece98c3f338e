package terraform_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
)

func fingerprints(report drift.Report) []string {
	var all []string
	for _, item := range report.Items {
		all = append(all, item.Address+" "+item.Fingerprint()+" "+string(item.Detail))
	}
	return all
}

func TestTheTimeOfThePlanIsNoNews(t *testing.T) {
	const code = `locals {
  at = formatdate("DD MMM hh:mm:ss", plantimestamp())
  now = plantimestamp()
}
module "m" {
  source = "./m"
  labels = { at = local.at, year = "2031" }
}
resource "terraform_data" "text" {
  input = "size SIZE\nbuilt ${plantimestamp()}\n"
}
resource "terraform_data" "follows" {
  input = module.m.at
}
output "at" {
  value = local.at
}
`
	r := newRepository(t, files{
		"main.tf":   strings.Replace(code, "SIZE", "1", 1),
		"m/main.tf": "variable \"labels\" {}\noutput \"at\" {\n  value = var.labels.at\n}\n" + holding("var.labels"),
	})
	r.apply("tofu", ".")
	r.write(files{"main.tf": strings.Replace(code, "SIZE", "2", 1) + holding("{ at = local.at, year = \"2031\" }") + quoting("local.now")})
	r.options.Values = redact.All
	later := func() drift.Report {
		time.Sleep(time.Second)
		return r.scan()["."]
	}
	first := later()
	assertEqual(t, len(first.Items), 6)
	assertEqual(t, fingerprints(later()), fingerprints(first))
	assertContains(t, fmt.Sprint(first.Items), "+size 2", "2031")
}

func TestTheTimeOfASavedPlanIsNoNews(t *testing.T) {
	r := newRepository(t, files{"main.tf": holding(`{ image = "app:${formatdate("YYYYMMDDhhmmss", plantimestamp())}" }`)})
	first := r.saved("tofu")
	time.Sleep(time.Second)
	assertEqual(t, fingerprints(r.saved("tofu")), fingerprints(first))
}

func TestTheTimeInATerragruntInputIsNoNews(t *testing.T) {
	lab.Need(t, "terragrunt")
	r := newRepository(t, files{
		"root.hcl": "locals {\n  at = formatdate(\"hh:mm:ss\", timestamp())\n}\ninputs = { at = local.at }\n", "unit/terragrunt.hcl": includeRoot,
		"unit/main.tf": "variable \"at\" {}\n" + holding("var.at"), ".driftbot.yaml": "values: all\ntargets: [{path: unit, allow_empty_state: true}]",
	})
	assertEqual(t, r.scan()["unit"].Items[0].Changes[0].After, "(depends on the time of the plan)")
}
