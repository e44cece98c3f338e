package catalog

// Shown has the words by which package redact tells a harmless value. Each field is a list with spaces between its parts.
type Shown struct {
	// These are words of values.
	Switches     string `yaml:"switches"`
	Enumerations string `yaml:"enumerations"`
	Terms        string `yaml:"terms"`
	// These are regular expressions for the last words of names.
	Choosing  string `yaml:"choosing"`
	Selecting string `yaml:"selecting"`
	Naming    string `yaml:"naming"`
	Texts     string `yaml:"texts"`
}

// WhatIsShown returns those words, which hold for every provider.
func WhatIsShown() *Shown { return &common().Shown }
