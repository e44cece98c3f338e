// Package logged says how CloudTrail knows a resource, and links its history.
//
// It uses a name that AWS knows or none, and never an ID that the provider made up. A part, such as a rule or a
// bucket's policy, goes by what it is a part of. What it knows of a type is in the catalog. It does no I/O.
package logged

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/lazy"
)

var (
	// publicRegion leaves out China and GovCloud, whose consoles are elsewhere.
	publicRegion = lazy.Match(`^(af|ap|ca|eu|il|me|mx|sa|us)-[a-z]+-\d$`)
	// ec2ID does not fit the provider's own, which end in a decimal checksum.
	ec2ID = lazy.Match(`^[a-z]+(-[a-z]+)?-([0-9a-f]{8}|[0-9a-f]{17})$`)
)

// As returns how CloudTrail knows a resource with these values. Its Name is "" when that is not known.
// name is what people call it, and shown returns an attribute's value if that may be shown.
func As(resourceType, name string, values any, shown func(attribute string) string) drift.Logged {
	if !strings.HasPrefix(resourceType, "aws_") {
		return drift.Logged{}
	}
	logged := drift.Logged{IsGlobal: catalog.TypeOf(resourceType).Has(catalog.Global)}
	entry := catalog.LogOf(resourceType)
	if entry == nil {
		logged.Name, logged.Service = guess(name, values, shown("id"))
		logged.Shown = logged.Name
		return logged
	}
	for _, attribute := range slices.Concat(entry.Name, entry.PartOf) {
		logged.Name = cmp.Or(logged.Name, diff.Text(diff.Get(values, attribute)))
		logged.Shown = cmp.Or(logged.Shown, shown(attribute))
	}
	logged.IsPart = len(entry.PartOf) > 0
	logged.With = diff.Text(diff.Get(values, entry.With))
	logged.Service = entry.Service
	logged.Calls = entry.Calls
	return logged
}

// guess is for a type with no entry. AWS knows what is in EC2 by its ID, and the rest by a name that its ARN has.
func guess(name string, values any, id string) (known, service string) {
	const serviceField, resourceField = 2, 5
	fields := strings.SplitN(diff.Text(diff.Get(values, "arn")), ":", resourceField+1)
	var resource string
	if len(fields) > resourceField {
		service = fields[serviceField]
		resource = fields[resourceField]
	}
	isEC2 := service == "" || service == "ec2"
	switch {
	case isEC2 && ec2ID(id):
		return id, "ec2"
	case name != "" && strings.Contains(resource, name), name != "" && name == diff.Text(diff.Get(values, "name")):
		return name, service
	}
	return "", ""
}

// Region returns where the calls about an object in this region are logged.
func Region(logged drift.Logged, region string) string {
	switch {
	case !logged.IsGlobal:
		return region
	case strings.HasPrefix(region, "us-gov-"):
		return "us-gov-west-1"
	case region == "" || publicRegion(region):
		return "us-east-1"
	}
	return region
}

// Link returns the page with the object's events, or "".
func Link(logged drift.Logged, region string) string {
	region = Region(logged, region)
	if logged.Shown == "" || !publicRegion(region) {
		return ""
	}
	page := "https://" + region + ".console.aws.amazon.com/cloudtrailv2/home?region=" + region
	return page + "#/events?ResourceName=" + url.QueryEscape(logged.Shown)
}
