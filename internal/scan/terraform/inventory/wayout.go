package inventory

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/provider"
	"driftbot/internal/text/prose"
)

// This file writes the two ways out for an object in no code: the code that imports it, and the commands that delete it.

// standIn is what a person has to replace, in place of a value that may not be shown.
func standIn(path string) string { return "THE_" + strings.ToUpper(attributeOf(path)) }

func (d *description) shownOrStandIn(path, text string) string {
	if d.shows(text) {
		return text
	}
	return standIn(path)
}

// deleteCommands removes the parts first, since a cloud refuses to delete what still has some.
func (d *description) deleteCommands(e *entry) string {
	if fits(e.kind.Default, e.values) {
		return ""
	}
	var lines []string
	for _, one := range append(slices.Clip(e.parts), e) {
		values := merged(one.values, provider.Values{d.cloud.RegionSetting: one.region})
		for _, template := range one.kind.Delete {
			lines = append(lines, fill(template, values, func(path, text string) string { return prose.ShellWord(d.shownOrStandIn(path, text)) })...)
		}
	}
	return d.placeOf(e) + strings.Join(lines, "\n")
}

// placeOf is a comment, since the same name may stand for a managed object in the reader's own account or region.
func (d *description) placeOf(e *entry) string {
	place := "# For account " + d.shownOrStandIn("account", d.Account.Account)
	if e.region != "" {
		place += " in " + d.shownOrStandIn("region", e.region)
	}
	return place + ".\n"
}

// incomplete warns of what the code leaves out: blocks, tags and hidden values.
const incomplete = "# Before you apply, add whatever the plan asks for or would change.\n"

func (d *description) importCode(e *entry) string {
	const mostParts = 5
	file := hclwrite.NewEmptyFile()
	for _, one := range append([]*entry{e}, pie.Top(e.parts, mostParts)...) {
		label := labelOf(strings.TrimPrefix(d.addressOf(one), one.kind.Type+"."))
		block := file.Body().AppendNewBlock("import", nil).Body()
		block.SetAttributeTraversal("to", hcl.Traversal{hcl.TraverseRoot{Name: one.kind.Type}, hcl.TraverseAttr{Name: label}})
		block.SetAttributeValue("id", cty.StringVal(pie.First(fill(one.importTemplate(), one.values, d.shownOrStandIn))))
		d.writeSettings(file.Body().AppendNewBlock("resource", []string{one.kind.Type, label}).Body(), one)
	}
	return d.placeOf(e) + incomplete + strings.TrimSpace(string(hclwrite.Format(file.Bytes())))
}

var notInLabel = regexp.MustCompile(`[^a-z0-9]+`)

func labelOf(name string) string {
	name, _, _ = strings.Cut(strings.ToLower(name), "@")
	label := strings.Trim(notInLabel.ReplaceAllString(name, "_"), "_")
	if label == "" || label[0] <= '9' {
		return "imported_" + label
	}
	return label
}

// writeSettings leaves out what the provider works out by itself, unless that says which object it is.
func (d *description) writeSettings(body *hclwrite.Body, e *entry) {
	settings := d.settingsOf(e)
	identifying := slices.Concat(pie.Map(e.kind.Key, attributeOf), pie.Map(slices.Collect(maps.Keys(e.kind.Inside)), attributeOf))
	for _, attribute := range pie.SortUsing(d.schemas[e.kind].Attributes, func(a, b provider.Attribute) bool { return a.Name < b.Name }) {
		name := attribute.Name
		isIdentifying := slices.Contains(identifying, name) || name == "name"
		isChosen := !attribute.IsComputed && !attribute.IsDeprecated && !diff.IsZero(settings[name])
		isNeeded := attribute.IsRequired || slices.Contains(e.kind.Written, name)
		isWanted := isNeeded || isIdentifying || isChosen
		if !isWanted || settings[name] == nil && !attribute.IsRequired || slices.Contains(d.cloud.Unnamed, name) {
			continue
		}
		value, isShown := d.codeOf(name, settings[name], isIdentifying)
		switch {
		case isShown && !attribute.IsSensitive:
			body.SetAttributeValue(name, value)
		case isNeeded && attribute.IsList:
			body.SetAttributeValue(name, cty.TupleVal([]cty.Value{cty.StringVal(standIn(name))}))
		case isNeeded:
			body.SetAttributeValue(name, cty.StringVal(standIn(name)))
		}
	}
}

// codeOf returns a scalar, or a list or a map of them, if all of it may be shown.
func (d *description) codeOf(name string, value any, isIdentifying bool) (_ cty.Value, isShown bool) {
	switch value := value.(type) {
	case []any:
		elements := make([]cty.Value, len(value))
		for at, element := range value {
			if elements[at], isShown = d.codeOf(name, element, isIdentifying); !isShown {
				return cty.NilVal, false
			}
		}
		return cty.TupleVal(elements), true
	case bool:
		return cty.BoolVal(value), d.shows(diff.Text(value))
	case provider.Values, nil:
		return cty.NilVal, false
	}
	text := diff.Text(value)
	isShown = d.shows(text) && (isIdentifying || d.showsWhole(name, value))
	if _, isText := value.(string); isText {
		return cty.StringVal(text), isShown
	}
	number, err := cty.ParseNumberVal(text)
	return number, isShown && err == nil
}

// showsWhole reports whether a finding could show every part of the value, were it a document.
func (d *description) showsWhole(name string, value any) bool {
	leaves := diff.Compare(diff.Input{After: provider.Values{name: value}})
	return len(leaves) > 0 && pie.All(leaves, d.out.ShowsWhole)
}
