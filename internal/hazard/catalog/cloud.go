package catalog

import (
	"bytes"
	"embed"
	"regexp"
	"sync"

	"go.yaml.in/yaml/v3"
)

// This file has what it takes to search a cloud's account. docs/reference/inventory.md describes the keys.

//go:embed clouds
var cloudFiles embed.FS

// A Cloud is a provider that has accounts. One with no Kinds is not searched.
type Cloud struct {
	// Provider starts the names of its types.
	Provider string `yaml:"provider"`
	Name     string `yaml:"name"`
	// Account and Region say where a configured provider works.
	Account Source `yaml:"account"`
	Region  Source `yaml:"region"`
	// Settings are given to the provider in place of the stack's own, and RegionSetting is the one that picks a region.
	Settings      map[string]int `yaml:"settings"`
	RegionSetting string         `yaml:"region_setting"`
	// Endpoints is the provider's block that sends single services elsewhere, and EndpointVariable sends them all there.
	Endpoints        string `yaml:"endpoints"`
	EndpointVariable string `yaml:"endpoint_variable"`
	// Denied matches an error for want of a permission, and Call finds the name of the request that failed.
	Denied Pattern `yaml:"denied"`
	Call   Pattern `yaml:"call"`
	// Absent matches the error of a list that is asked about a holder with no such parts.
	Absent Pattern `yaml:"absent"`
	// Place finds the region and the account in the PlaceAttribute of a managed resource.
	Place          Pattern   `yaml:"place"`
	PlaceAttribute string    `yaml:"place_attribute"`
	Tags           TagSource `yaml:"tags"`
	// MadeTags show that a service or a controller made an object. Keys and values are globs.
	MadeTags map[string][]string `yaml:"made_tags"`
	// Created are the attributes that may say when an object was made.
	Created []string `yaml:"created"`
	// Unnamed are the attributes that a resource's code in a finding leaves out.
	Unnamed []string `yaml:"unnamed"`
	Kinds   []*Kind  `yaml:"kinds"`
}

// A Source is where entries come from: one of a list, a data source, or a resource that is read by its holder's ID.
type Source struct {
	List string `yaml:"list"`
	Data string `yaml:"data"`
	Read string `yaml:"read"`
	// Service is set where it is not that of the Kind.
	Service   string         `yaml:"service"`
	Arguments map[string]any `yaml:"arguments"`
	// Holder is the argument that takes a holder's ID. With it, or with Read, each holder is asked.
	Holder string `yaml:"holder"`
	// Attribute is the path of the entries' IDs. Without it, each answer is an entry.
	Attribute string `yaml:"attribute"`
	// Objects means that a list gives whole objects at no further cost.
	Objects bool `yaml:"objects"`
}

// IsPerHolder reports whether it has to be asked once for each holder.
func (s Source) IsPerHolder() bool { return s.Holder != "" || s.Read != "" }

// A TagSource is a data source that gives the tags of a whole type, also those that a provider leaves out of an object.
type TagSource struct {
	Data    string `yaml:"data"`
	Service string `yaml:"service"`
	// Filter is the argument for a Kind's Tagged, Entries the answer's list, and ID an entry's attribute.
	Filter  string `yaml:"filter"`
	Entries string `yaml:"entries"`
	ID      string `yaml:"id"`
	// Name finds an object's name in that ID.
	Name Pattern `yaml:"name"`
}

// A Kind is a type of resource that is searched for.
type Kind struct {
	Type    string `yaml:"type"`
	Service string `yaml:"service"`
	// Global is in no region.
	Global bool   `yaml:"global"`
	From   Source `yaml:"from"`
	// Given are values that every entry from there has.
	Given map[string]string `yaml:"given"`
	// Hidden means that From shows only some, so that the states' own count as listed.
	Hidden bool `yaml:"hidden"`
	// OmitsDenied means that From leaves out what may not be read, and does not say so. Its key has to be its name.
	OmitsDenied bool `yaml:"omits_denied"`
	// Shared is seen from two accounts or regions, and one state's claim holds for both.
	Shared bool `yaml:"shared"`
	// Key has the attributes that identify one, in a list and in a state. Also has other places in a state that account for one.
	Key  []string   `yaml:"key"`
	Also []Spelling `yaml:"also"`
	// Name, Import and Delete are templates over an object's attributes. The first two default to its key.
	// A part between << and >> is left out when its attribute has no value.
	Name   string   `yaml:"name"`
	Import string   `yaml:"import"`
	Delete []string `yaml:"delete"`
	// Written are attributes that its code needs, though its schema says that the provider can work them out.
	Written []string `yaml:"written"`
	Tagged  string   `yaml:"tagged"`
	// Judged has each one that no state holds read whole. Unjudged are the attributes that the rules then do not see.
	Judged   bool     `yaml:"judged"`
	Unjudged []string `yaml:"unjudged"`
	// SkipsImport reads it as a state would, where the import refuses some of its IDs.
	SkipsImport bool `yaml:"skips_import"`
	// Is says why one needs a look, whatever the rules say. When limits that.
	Is   Concern `yaml:"is"`
	When Match   `yaml:"when"`
	// PartOf is set for what cannot exist by itself.
	PartOf Holder `yaml:"part_of"`
	// Inside has the attributes that name what one runs in, each with that thing's type, or with * where they have its PlaceAttribute.
	Inside map[string]string `yaml:"inside"`
	// Made picks out what a service made, and so does MadeIn, by an attribute whose value a source lists.
	// What fits Default was made too, and yet is reported if it has been opened.
	Made    []Match           `yaml:"made"`
	MadeIn  map[string]Source `yaml:"made_in"`
	Default Match             `yaml:"default"`
	// NeverMade overrules Made, which often has only a name to go by.
	NeverMade Match `yaml:"never_made"`
	// Rules is set if other resources can declare some of its rules.
	Rules Rules `yaml:"rules"`
	// Controlled picks out a part which shows that a controller writes its holder's parts.
	Controlled Match `yaml:"controlled"`
	// Needs are the permissions that searching for it takes.
	Needs []string `yaml:"needs"`
}

// A Spelling is a type in a state, with the attributes that hold another type's key.
type Spelling struct {
	Type string   `yaml:"type"`
	Key  []string `yaml:"key"`
	// Whole means that it accounts for that object's parts too.
	Whole bool `yaml:"whole"`
	// When limits it to the resources that fit.
	When Match `yaml:"when"`
}

// Rules are an object's Blocks, each with Lists of whom it admits.
// A key in Also has the object's own, the values of Key, and one element of those lists.
type Rules struct {
	Blocks string     `yaml:"blocks"`
	Key    []string   `yaml:"key"`
	Lists  []string   `yaml:"lists"`
	Also   []Spelling `yaml:"also"`
}

// A Holder is what a part belongs to, and the part's attribute that names it.
type Holder struct {
	Type      string `yaml:"type"`
	Attribute string `yaml:"attribute"`
	// OnlyManaged means that the parts of another holder add nothing to its finding.
	OnlyManaged bool `yaml:"only_managed"`
}

// A Concern is a reason to look at an object that is in no code.
type Concern string

// The concerns.
const (
	IsIdentity   Concern = "identity"
	IsCredential Concern = "credential"
	IsReachable  Concern = "reachable"
	IsPublic     Concern = "public"
)

// A Match holds for an object when each of its attributes fits its pattern.
type Match map[string]Pattern

// A Pattern is a regular expression.
type Pattern struct{ *regexp.Regexp }

// UnmarshalText compiles it.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	p.Regexp, err = regexp.Compile(string(text))
	return err
}

// Clouds lists them in the order of their files.
var Clouds = sync.OnceValue(func() []*Cloud {
	var clouds []*Cloud
	files, _ := cloudFiles.ReadDir("clouds")
	for _, file := range files {
		text, _ := cloudFiles.ReadFile("clouds/" + file.Name())
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		cloud := &Cloud{}
		if err := decoder.Decode(cloud); err != nil {
			panic(err) // the files are part of the program, and a test reads them all
		}
		clouds = append(clouds, cloud)
	}
	return clouds
})

// KindOf returns the Kind of a type, or nil.
func (c *Cloud) KindOf(resourceType string) *Kind {
	for _, kind := range c.Kinds {
		if kind.Type == resourceType {
			return kind
		}
	}
	return nil
}
