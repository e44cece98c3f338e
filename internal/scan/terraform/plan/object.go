package plan

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/catalog"
)

// This file names the real object behind an address.

func isCloud(resourceType string) bool {
	provider, _, _ := strings.Cut(resourceType, "_")
	return provider == "aws" || provider == "google" || provider == "azurerm"
}

// nameAttributes are what a console calls a resource by, in the order of preference.
var nameAttributes = []string{"name", "identifier", "cluster_identifier", "function_name", "replication_group_id", "domain_name", "bucket", "role_name", "id"}

// objectOf reads only values that may be shown.
func (r *reader) objectOf(s *hazard.Subject, values any) drift.Object {
	if r.places == nil {
		r.places = map[string]string{}
	}
	shown := func(attribute, text string) string {
		if text == "" || s.Sensitive == true || diff.Marked(diff.Get(s.Sensitive, attribute)) {
			return ""
		}
		if attribute != "account" && attribute != "region" {
			return r.out.Show(attribute, text).After
		}
		if _, known := r.places[text]; !known {
			r.places[text] = r.out.Show(attribute, text).After
		}
		return r.places[text]
	}
	textOf := func(attribute string) string { return diff.Text(diff.Get(values, attribute)) }
	var object drift.Object
	for _, attribute := range nameAttributes {
		if object.Name == "" {
			object.Name = shown(attribute, textOf(attribute))
		}
	}
	if _, resource, isARN := splitARN(object.Name); isARN {
		object.Name = resource
	}
	object.Account = shown("account", cmp.Or(accountIn(values), r.account))
	region, _, _ := splitARN(textOf("arn"))
	object.Region = shown("region", cmp.Or(region, textOf("region"), textOf("location"), textOf("zone")))
	if strings.HasPrefix(s.Type, "aws_") && object.Name != "" && cmp.Or(s.Item.Cause, assess.CauseOf(s.Leaves)).FromOutside() {
		object.History = historyOf(s.Type, object, shown("id", textOf("id")))
	}
	return object
}

func splitARN(text string) (region, resource string, isARN bool) {
	const fieldCount = 6
	fields := strings.SplitN(text, ":", fieldCount)
	if len(fields) < fieldCount || fields[0] != "arn" {
		return "", "", false
	}
	return fields[3], fields[5], true
}

// accountIn returns the account, project or subscription that a resource says it is in.
func accountIn(values any) string {
	if subscription, found := strings.CutPrefix(diff.Text(diff.Get(values, "id")), "/subscriptions/"); found {
		subscription, _, _ = strings.Cut(subscription, "/")
		return subscription
	}
	return cmp.Or(access.AccountOf(diff.Text(diff.Get(values, "arn"))), diff.Text(diff.Get(values, "project")))
}

var (
	// publicRegion leaves out China and GovCloud, whose consoles are elsewhere.
	publicRegion = regexp.MustCompile(`^(af|ap|ca|eu|il|me|mx|sa|us)-[a-z]+-\d$`)
	ec2ID        = regexp.MustCompile(`^[a-z]+-[0-9a-f]{8,17}$`)
)

// historyOf links CloudTrail's events for the object. It knows what is in EC2 by its ID, and the rest by name.
func historyOf(resourceType string, object drift.Object, id string) string {
	region, name := object.Region, object.Name
	if catalog.TypeOf(resourceType).Has(catalog.Global) {
		region = "us-east-1"
	}
	if ec2ID.MatchString(id) {
		name = id
	}
	if !publicRegion.MatchString(region) {
		return ""
	}
	return "https://" + region + ".console.aws.amazon.com/cloudtrailv2/home?region=" + region + "#/events?ResourceName=" + url.QueryEscape(name)
}
