package plan

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/access"
	"driftbot/internal/scan/terraform/kind"
	"driftbot/internal/scan/terraform/logged"
	"driftbot/internal/text/lazy"
	"driftbot/internal/text/prose"
)

// This file names the real object behind an address.

func isCloud(resourceType string) bool {
	provider, _, _ := strings.Cut(resourceType, "_")
	return provider == "aws" || provider == "google" || provider == "azurerm"
}

var (
	// nameAttributes are what a console calls a resource by, in the order of preference.
	nameAttributes = []string{
		"name", "identifier", "cluster_identifier", "function_name", "replication_group_id", "domain_name", "bucket",
		"role_name", "route_key",
	}
	// tyingAttributes together identify what has no name, such as a membership or a grant.
	tyingAttributes = []string{
		"display_name", "secret_name", "variable_name", "repository", "database", "schema", "path", "pattern", "branch",
		"environment", "hostname", "alias", "group", "role", "username", "user", "member", "email", "destination_cidr_block",
		"title", "label", "key", "client_id", "service_name", "database_name", "topic_name", "principal", "team_slug",
	}
	recordTypes = []string{"A", "AAAA", "CAA", "CNAME", "DS", "HTTPS", "MX", "NS", "PTR", "SOA", "SRV", "TXT"}
)

// shownAt returns one of a resource's values, if it may be shown.
func (r *reader) shownAt(s *hazard.Subject, values any, keys ...string) string {
	text := diff.Text(diff.Get(values, keys...))
	if text == "" {
		return ""
	}
	marks := s.Sensitive
	for i := 0; i < len(keys) && marks != true; i++ {
		marks = diff.Get(marks, keys[i])
	}
	if diff.Marked(marks) {
		return ""
	}
	return r.out.Show(keys[len(keys)-1], text).After
}

func (r *reader) nameOf(s *hazard.Subject, values any) string {
	var name string
	for i := 0; i < len(nameAttributes) && name == ""; i++ {
		if name = r.shownAt(s, values, nameAttributes[i]); name == "/" { // the path of nearly every identity
			name = ""
		}
	}
	switch {
	case name != "":
	case isCloud(s.Type): // elsewhere an ID can be the secret itself, as a random string's is
		name = r.shownAt(s, values, "id")
	case strings.HasPrefix(s.Type, "kubernetes_"):
		name = cmp.Or(r.shownAt(s, values, "metadata", "0", "name"), r.shownAt(s, values, "manifest", "metadata", "name"))
	}
	if _, resource, isARN := splitARN(name); isARN {
		return resource
	}
	if name != "" {
		return name
	}
	const mostParts = 3
	var parts []string
	for _, attribute := range tyingAttributes {
		if part := r.shownAt(s, values, attribute); part != "" && len(parts) < mostParts {
			parts = append(parts, part)
		}
	}
	return cmp.Or(strings.Join(parts, ":"), r.networkIn(s, values))
}

// networkIn returns the first range of addresses that a resource with no name is about, as a blocking rule is.
func (r *reader) networkIn(s *hazard.Subject, values any) string {
	if !s.Is(drift.Delete) {
		return ""
	}
	for _, leaf := range diff.Compare(diff.Input{After: values, Sensitive: s.Sensitive}) {
		text := diff.Text(leaf.After)
		if _, err := netip.ParsePrefix(text); err == nil && !leaf.Sensitive && !s.HoldsSecrets {
			return r.out.Show("cidr", text).After
		}
	}
	return ""
}

// kindOf goes by the type in the address, except for a manifest and for what was found in a cluster.
func (r *reader) kindOf(s *hazard.Subject, values any) string {
	_, local := split(declared(s.Item.Address))
	resourceType, _, _ := strings.Cut(local, ".")
	isManifest := strings.HasSuffix(resourceType, "_manifest")
	if s.Item.Within != "" || isManifest && r.shownAt(s, values, "manifest", "kind")+r.shownAt(s, values, "kind") != "" {
		resourceType = s.Type
	}
	noun, known := r.kinds[resourceType]
	if !known {
		noun = kind.Of(resourceType)
		r.kinds[resourceType] = noun
	}
	return noun
}

// objectOf reads only values that may be shown.
func (r *reader) objectOf(s *hazard.Subject, values any) drift.Object {
	object := drift.Object{Kind: r.kindOf(s, values), Name: r.nameOf(s, values)}
	if isCloud(s.Type) {
		r.place(&object, s, values)
	}
	if object.Name == "" {
		return object
	}
	if slices.Contains(recordTypes, diff.Text(diff.Get(values, "type"))) && strings.Contains(s.Type, "record") {
		object.Name = strings.TrimSpace(object.Name + " " + r.shownAt(s, values, "type"))
	}
	// A delete lists no attributes, so only its name can say what it was a part of.
	if s.Is(drift.Delete) && strings.HasPrefix(s.Type, "azurerm_") {
		if child := azureChild().FindStringSubmatch(r.shownAt(s, values, "id")); child != nil && child[2] == object.Name {
			object.Name = child[1] + "/" + object.Name
		}
	}
	return object
}

var azureChild = lazy.Regexp(`/providers/[^/]+/[^/]+/([^/]+)/[^/]+/([^/]+)$`)

// place says where in a cloud the object is.
func (r *reader) place(object *drift.Object, s *hazard.Subject, values any) {
	if r.places == nil {
		r.places = map[string]string{}
	}
	shown := func(attribute, text string) string {
		if text == "" || s.Sensitive == true || diff.Marked(diff.Get(s.Sensitive, attribute)) {
			return ""
		}
		if _, known := r.places[text]; !known {
			r.places[text] = r.out.Show(attribute, text).After
		}
		return r.places[text]
	}
	textOf := func(attribute string) string { return diff.Text(diff.Get(values, attribute)) }
	object.Account = shown("account", cmp.Or(accountIn(values), r.account))
	region, _, _ := splitARN(textOf("arn"))
	object.Region = shown("region", cmp.Or(region, textOf("region"), textOf("location"), textOf("zone")))
	if cmp.Or(s.Item.Cause, assess.CauseOf(s.Leaves)).FromOutside() {
		s.Logged = logged.As(s.Type, object.Name, values, func(attribute string) string { return r.shownAt(s, values, attribute) })
		object.History = logged.Link(s.Logged, object.Region)
	}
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

// tiedBy says what a deleted resource served or tied together, since a delete lists no attributes.
func (r *reader) tiedBy(s *hazard.Subject) prose.Text {
	values, _ := s.Before.(map[string]any)
	if !s.Is(drift.Delete) || s.Observed || s.HoldsSecrets {
		return ""
	}
	const mostNamed, mostPurposes = 3, 2
	said := []string{s.Item.Object.Account, s.Item.Object.Region}
	isNews := func(name string) bool {
		isNew := name != "" && !strings.Contains(s.Item.Object.Name, name) && !slices.Contains(said, name)
		said = append(said, name)
		return isNew
	}
	var names []string
	var purposes []prose.Text
	isAlone := s.Item.Family == "" // instances that said more could no longer share a row
	for _, attribute := range slices.Sorted(maps.Keys(values)) {
		isReference := strings.HasSuffix(attribute, "_id") || strings.HasSuffix(attribute, "_arn") || isAlone && namesServed(attribute)
		switch {
		case isReference && values["name"] == nil:
			name := lastPart(r.shownAt(s, values, attribute))
			if isNews(name) {
				names = append(names, name)
			}
		case isAlone && len(purposes) < mostPurposes && namesPurpose(attribute):
			path, name := r.purposeAt(s, values, attribute)
			if isNews(name) {
				purposes = append(purposes, prose.Quote(path)+" is "+prose.Name(name))
			}
		}
	}
	if len(names) > 0 {
		purposes = slices.Insert(purposes, 0, "tied to "+prose.QuoteList(names, mostNamed))
	}
	return prose.Join(purposes, "; ")
}

var (
	// namesServed is an attribute that says what a resource is a part of.
	namesServed = lazy.Match(`^(network|table|dataset|instance|cluster|topic|queue|(table|db|coll|collection|cluster|server|instance|queue` +
		`|stream|vault|object|group|user)_name)$`)
	// namesPurpose is one that says whom it serves, or where it leads.
	namesPurpose = lazy.Match(`^(service|owner|principal|member|hostname|domain|domain_name|ip_address|(destination|target|peer|remote)` +
		`(_(\w+_)?(id|arn|name|region|location|bucket|network|service|address))?)$`)
)

// purposeAt returns the attribute's value, or what identifies its first block, if that may be shown.
func (r *reader) purposeAt(s *hazard.Subject, values map[string]any, attribute string) (path, name string) {
	if attribute == "domain" && !strings.Contains(diff.Text(values[attribute]), ".") { // an Elastic IP's is "vpc"
		return "", ""
	}
	if len(diff.Maps(values[attribute])) == 0 {
		return attribute, lastPart(r.shownAt(s, values, attribute))
	}
	for _, key := range []string{"name", "bucket", "region", "arn", "id"} {
		name = lastPart(r.shownAt(s, values, attribute, "0", key))
		if name != "" {
			return attribute + "." + key, name
		}
	}
	return "", ""
}

// lastPart cuts an ARN or a path down to the name at its end.
func lastPart(reference string) string {
	_, err := netip.ParsePrefix(reference)
	if err == nil {
		return reference
	}
	return reference[strings.LastIndexAny(reference, "/:")+1:]
}
