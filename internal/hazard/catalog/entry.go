package catalog

import (
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"

	"driftbot/internal/text/glob"
)

// This file is the format of the data files.

// A List is written as one text or as a list of them.
type List []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// matches reports whether one of the patterns, in which * stands for anything, fits the text.
func (l List) matches(text string) bool {
	return slices.ContainsFunc(l, func(pattern string) bool { return glob.Match(pattern, text) })
}

// A TypeEntry says what some resource types are. It names them by Type or by Words.
type TypeEntry struct {
	Type  List `yaml:"type"`
	Words List `yaml:"words"`

	Class  Class   `yaml:"class"`
	Traits []Trait `yaml:"traits"`
	// Guards is the protection that is lost with a resource of the class Guard.
	Guards Meaning `yaml:"guards"`
	// A resource whose attribute When has one of the values Is, is known as the type As.
	When string `yaml:"when"`
	Is   List   `yaml:"is"`
	As   string `yaml:"as"`
	// Example is a type that the words fit.
	Example string `yaml:"example"`
}

// A Setting says what some attributes mean. It names them by Attribute, Named or Key, or else by their words.
type Setting struct {
	// Type limits it to some types of its provider.
	Type List `yaml:"type"`

	// Attribute is the end of a path, or the whole path if it starts with a dot. "a.*" is everything inside a.
	Attribute List `yaml:"attribute"`
	// Named is the name that stands beside a value, as in a list of parameters.
	Named List `yaml:"named"`
	// Key is a key of a free-form map, such as an annotation.
	Key List `yaml:"key"`
	// Words stand anywhere in the attribute's name, Ends at its end, and Under in the name of a block around it.
	Words List `yaml:"words"`
	Ends  List `yaml:"ends"`
	Under List `yaml:"under"`

	Means Meaning `yaml:"means"`

	// At most one of Safe, Order and Unsafe says which way is weaker.
	Safe Side `yaml:"safe"`
	// Order lists values from the safest to the weakest.
	Order []List `yaml:"order"`
	// Unsafe lists, in lower case, the values that are weaker than all others.
	Unsafe List `yaml:"unsafe"`

	// Parts is a regular expression for the elements that a text holds, such as those whom a message mentions.
	Parts *regexp.Regexp `yaml:"parts"`
	// Usual means that new resources often start on the weak side, so that only a change says something.
	Usual bool `yaml:"usual"`
	// Unless is an attribute of the resource that does the same job, so that nothing is lost while it is set.
	Unless string `yaml:"unless"`

	Example Example `yaml:"example"`
}

// IsByWords reports whether the entry goes by words, and so gives way to one that names the attribute.
func (s *Setting) IsByWords() bool { return len(s.Attribute)+len(s.Named)+len(s.Key) == 0 }

// HasSide reports whether the entry tells a weaker value from a safer one.
func (s *Setting) HasSide() bool { return s.Safe != "" || len(s.Order)+len(s.Unsafe) > 0 }

// A Side says which values are the safe ones.
type Side string

// The sides.
const (
	On     Side = "on"
	Off    Side = "off"
	Higher Side = "higher"
	Lower  Side = "lower"
	// More and Fewer are about the elements of a list, or about a text or a block being there at all.
	More  Side = "more"
	Fewer Side = "fewer"
	// Narrower is about a prefix, a pattern or a list of them.
	Narrower Side = "narrower"
	// Same is about who holds a right, so that any other name is weaker.
	Same Side = "same"
)

// Sides lists every side.
var Sides = []Side{On, Off, Higher, Lower, More, Fewer, Narrower, Same}

// An Example is a change to the weaker side, and is the entry's test.
type Example struct {
	// At is a type and the path of its attribute, for an entry that does not name both.
	At   string `yaml:"at"`
	From any    `yaml:"from"`
	To   any    `yaml:"to"`
}

// A Start names values that need a look in a new resource, which has no earlier value to be compared with.
type Start struct {
	Type List `yaml:"type"`
	// Attribute is the end of a path, or the whole path if it starts with a dot.
	Attribute List `yaml:"attribute"`
	// Is lists the values in lower case.
	Is List `yaml:"is"`
	// Means is the protection that it lacks, Endpoint, or Unknown.
	Means Meaning `yaml:"means"`
	// Unless is a block or an attribute, anywhere in the resource, with which the value needs no look.
	Unless string `yaml:"unless"`
}

// A Ladder orders values that mean the same whatever attribute holds them.
type Ladder struct {
	Means   Meaning `yaml:"means"`
	Order   []List  `yaml:"order"`
	Example Example `yaml:"example"`
}

// Grammar has the words that shape the meaning of others.
type Grammar struct {
	// On and Off are the values of a switch.
	On  List `yaml:"on"`
	Off List `yaml:"off"`
	// Bare words say nothing of what they switch, which the block around them does.
	Bare List `yaml:"bare"`
	// Negations turn a name round, and Preventions one whose thing is unsafe.
	Negations   List `yaml:"negations"`
	Preventions List `yaml:"preventions"`
	// Free attributes hold keys of the user's choice, which mean nothing even if they spell a setting.
	Free List `yaml:"free"`
	// Schedules are the words of a setting that only says when something happens.
	Schedules List `yaml:"schedules"`
	// PublicDomains give an address to whoever asks.
	PublicDomains List `yaml:"public_domains"`
	// NameKeys and ValueKeys are what a {name, value} pair calls its two parts.
	NameKeys  List `yaml:"name_keys"`
	ValueKeys List `yaml:"value_keys"`

	// These sort the keys of tags: for the books, for groups that something may select, and for a program to act on.
	BookkeepingTags List `yaml:"bookkeeping_tags"`
	GroupingTags    List `yaml:"grouping_tags"`
	ActingTags      List `yaml:"acting_tags"`
	// Selectors are blocks in which a text is compared, and not shown.
	Selectors List `yaml:"selectors"`
	// Deletions, GraveAmounts and Caveats keep the other words of a name from calling a change harmless.
	Deletions    List `yaml:"deletions"`
	GraveAmounts List `yaml:"grave_amounts"`
	Caveats      List `yaml:"caveats"`
	// Ages say how long something is kept, and Caches and Passing things are meant to go.
	Ages    List `yaml:"ages"`
	Caches  List `yaml:"caches"`
	Passing List `yaml:"passing"`
	// Headroom names a capacity, Displays and Notices a switch that only informs. A Delicate word speaks against all three.
	Headroom List `yaml:"headroom"`
	Displays List `yaml:"displays"`
	Notices  List `yaml:"notices"`
	Delicate List `yaml:"delicate"`
	// Preferences and Sizes end the name of an amount. One with a word of the Shapes lays something out, and is no size.
	Preferences List `yaml:"preferences"`
	Sizes       List `yaml:"sizes"`
	Shapes      List `yaml:"shapes"`
	// Wordings end the name of a text that people are shown, unless its path has a word that says it is ForPrograms.
	Wordings    List `yaml:"wordings"`
	ForPrograms List `yaml:"for_programs"`
	// Each of the Conditions must hold, where one of the Filters may be enough. NoLimits say that a name is about something else.
	Conditions List `yaml:"conditions"`
	Filters    List `yaml:"filters"`
	NoLimits   List `yaml:"no_limits"`
	// AllowLists of Callers often admit everyone while they are empty. Those of ports or features allow nothing then.
	AllowLists List `yaml:"allow_lists"`
	Callers    List `yaml:"callers"`
	// PlainRoles give a team's member no say over it.
	PlainRoles List `yaml:"plain_roles"`
	// Sequences are lists whose order decides, unless their elements have one of the Ranks.
	Sequences List `yaml:"sequences"`
	Ranks     List `yaml:"ranks"`
	// Choices end the name of an attribute that picks one way of doing something.
	Choices List `yaml:"choices"`
	// Everyone and AdministratorRoles are values that mean that in any list, and AdministratorWords in one of an identity or a grant.
	Everyone           List `yaml:"everyone"`
	AdministratorRoles List `yaml:"administrator_roles"`
	AdministratorWords List `yaml:"administrator_words"`
}
