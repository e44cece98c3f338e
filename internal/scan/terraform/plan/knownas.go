package plan

import (
	"cmp"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/text/lazy"
)

// This file finds the name that people know an object by, where its provider calls it by an ID or a path.

var (
	// generatedName is what a provider makes up when the code gives no name.
	generatedName = lazy.Match(`^terraform-\d{18}`)
	longPath      = lazy.Regexp(`^(projects|/subscriptions)/[^/]+/.+/([^/]+)$`)
)

// knownAs returns a better name than the object has, or "". It reads only values that may be shown.
func (r *reader) knownAs(s *hazard.Subject, values any) string {
	name := s.Item.Object.Name
	switch {
	case s.Item.Object.Kind == "":
		return ""
	case strings.HasPrefix(s.Type, "kubernetes_"):
		return r.withNamespace(s, values)
	case name == "", generatedName(name), longPath().MatchString(name), isOnlyID(name, values):
		return cmp.Or(r.chosenName(s, values), endOfPath(name), r.ownersName(s, values))
	}
	return ""
}

func (r *reader) withNamespace(s *hazard.Subject, values any) string {
	namespace := cmp.Or(r.shownAt(s, values, "metadata", "0", "namespace"), r.shownAt(s, values, "manifest", "metadata", "namespace"))
	if namespace == "" || s.Item.Object.Name == "" {
		return ""
	}
	return namespace + "/" + s.Item.Object.Name
}

// isOnlyID reports whether the name is the ID for want of any other.
func isOnlyID(name string, values any) bool {
	isGiven := func(attribute string) bool { return diff.Text(diff.Get(values, attribute)) != "" }
	return strings.HasSuffix(diff.Text(diff.Get(values, "id")), name) && !slices.ContainsFunc(nameAttributes, isGiven)
}

func endOfPath(name string) string {
	if child := azureChild().FindStringSubmatch(name); child != nil { // many of those are called "default"
		return child[1] + "/" + child[2]
	}
	if match := longPath().FindStringSubmatch(name); match != nil {
		return match[2]
	}
	return ""
}

// chosenName is one that a person gave it: identity_pool_name for an identity pool, or else a tag or a title.
func (r *reader) chosenName(s *hazard.Subject, values any) string {
	words := strings.Split(s.Type, "_")
	for first := 1; first < len(words); first++ {
		if name := r.shownAt(s, values, strings.Join(words[first:], "_")+"_name"); name != "" {
			return name
		}
	}
	return cmp.Or(r.shownAt(s, values, "tags", "Name"), r.shownAt(s, values, "display_name"), r.shownAt(s, values, "title"),
		r.shownAt(s, values, "filename"))
}

// ownersName is that of what it is a part of, as a rule is of its network ACL.
func (r *reader) ownersName(s *hazard.Subject, values any) string {
	attributes, _ := values.(map[string]any)
	var owners []string
	for attribute := range attributes {
		if namesOwner(attribute, s.Type) {
			owners = append(owners, attribute)
		}
	}
	slices.Sort(owners)
	for _, attribute := range owners {
		owner := r.shownAt(s, values, attribute)
		if name := r.nameInState(s.Item.Address, owner); name != "" {
			return name
		}
		if _, resource, isARN := splitARN(owner); isARN {
			return resource[strings.LastIndexAny(resource, "/:")+1:]
		}
		if owner != "" && !strings.HasSuffix(attribute, "_id") && !strings.HasSuffix(attribute, "_arn") {
			return owner[strings.LastIndex(owner, "/")+1:]
		}
	}
	return ""
}

// namesOwner finds an attribute such as network_acl_id, whose words are in the type and are not its last.
func namesOwner(attribute, resourceType string) bool {
	owner := attribute
	switch attribute[strings.LastIndex(attribute, "_")+1:] {
	case "id", "arn", "url", "name", "identifier":
		owner = attribute[:max(strings.LastIndex(attribute, "_"), 0)]
	case "role", "user", "group":
	default:
		return false
	}
	isRouteTable := owner == "route_table" && resourceType == "aws_route"
	return isRouteTable || owner != "policy" && strings.Contains(resourceType, "_"+owner+"_") // a policy is what gets attached
}

// nameInState returns the name of the resource with this ID, among those that the address depends on.
func (r *reader) nameInState(address, id string) string {
	if r.state[address] == nil || id == "" {
		return ""
	}
	for _, dependency := range r.state[address].DependsOn {
		if name := r.namesOf(dependency)[id]; name != "" {
			return name
		}
	}
	return ""
}

// namesOf has the names of a declaration's instances by their IDs, less those that have only an ID.
func (r *reader) namesOf(declaration string) map[string]string {
	if r.names == nil {
		r.names = map[string]map[string]string{}
		r.declaredInState = map[string][]*stateResource{}
		for address, resource := range r.state {
			r.declaredInState[declared(address)] = append(r.declaredInState[declared(address)], resource)
		}
	}
	if r.names[declaration] != nil {
		return r.names[declaration]
	}
	names := map[string]string{}
	for _, resource := range r.declaredInState[declaration] {
		values := value(resource.Values)
		s := &hazard.Subject{Type: resource.Type, Sensitive: mask(resource.Sensitive)}
		name := r.nameOf(s, values)
		if isOnlyID(name, values) || generatedName(name) {
			name = r.chosenName(s, values)
		}
		names[diff.Text(diff.Get(values, "id"))] = name
	}
	r.names[declaration] = names
	return names
}
