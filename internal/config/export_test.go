package config

// The manual's tables are made from these.
var (
	KeyOf   = keyOf
	Choices = choices
)
