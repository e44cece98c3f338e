package catalog

import "slices"

// A Meaning is what an attribute decides.
type Meaning string

// Protections, which a change can turn off or weaken.
const (
	Audit          Meaning = "audit"
	Detection      Meaning = "detection"
	Encryption     Meaning = "encryption"
	Authentication Meaning = "authentication"
	Boundary       Meaning = "boundary"
	Backups        Meaning = "backups"
	Versioning     Meaning = "versioning"
	DeletionGuard  Meaning = "deletion-guard"
	Review         Meaning = "review"
	Logging        Meaning = "logging"
	Alerting       Meaning = "alerting"
	Hardening      Meaning = "hardening"
	Redundancy     Meaning = "redundancy"
	Restriction    Meaning = "restriction"
)

// Protections lists them.
var Protections = []Meaning{
	Audit, Detection, Encryption, Authentication, Boundary, Backups, Versioning, DeletionGuard, Review, Logging, Alerting, Hardening, Redundancy, Restriction,
}

// IsProtection reports whether the meaning is one of the Protections.
func (m Meaning) IsProtection() bool { return slices.Contains(Protections, m) }

// Who can reach it, and what they may do.
const (
	Exposure       Meaning = "exposure"
	Endpoint       Meaning = "endpoint"
	PublicBlock    Meaning = "public-block"
	Fence          Meaning = "fence"
	AllowList      Meaning = "allow-list"
	BlockList      Meaning = "block-list"
	Privilege      Meaning = "privilege"
	Administration Meaning = "administration"
	Credential     Meaning = "credential"
)

// What it keeps.
const (
	Retention          Meaning = "retention"
	RetentionOrForever Meaning = "retention-or-forever"
	Expiry             Meaning = "expiry"
	VersionExpiry      Meaning = "version-expiry"
	Part               Meaning = "part"
	KeyEnabled         Meaning = "key-enabled"
	Lock               Meaning = "lock"
	StorageSize        Meaning = "storage-size"
)

// What runs, and where its traffic goes.
const (
	Running        Meaning = "running"
	Headcount      Meaning = "headcount"
	Capacity       Meaning = "capacity"
	MachineSize    Meaning = "machine-size"
	Release        Meaning = "release"
	EngineVersion  Meaning = "engine-version"
	ClusterVersion Meaning = "cluster-version"
	Destination    Meaning = "destination"
	Recipient      Meaning = "recipient"
	// Threshold is a large move of the amount at which an alert fires. Which way blinds it depends on what it measures.
	Threshold Meaning = "threshold"
	// Serving is a switch without which a whole store or project answers nobody.
	Serving Meaning = "serving"
)

// Meanings that depend on the type. On a guard they become what it guards.
const (
	// Itself is the switch of the whole resource.
	Itself Meaning = "itself"
	// Scope says what a rule applies to, and Exclusion what it leaves out.
	Scope     Meaning = "scope"
	Exclusion Meaning = "exclusion"
)

// What needs no note, and what cannot be told.
const (
	// Cosmetic is only read by people, and is of low risk also when it was changed by hand.
	Cosmetic Meaning = "cosmetic"
	// Name and Tag are cosmetic where there is evidence that only people read them, and else are not understood.
	Name Meaning = "name"
	Tag  Meaning = "tag"
	// Tuning opens, loses and stops nothing.
	Tuning Meaning = "tuning"
	// Unknown is for an attribute whose words mislead.
	Unknown Meaning = "unknown"
)

// Meanings lists every meaning.
var Meanings = slices.Concat(Protections, []Meaning{
	Exposure, Endpoint, PublicBlock, Fence, AllowList, BlockList, Privilege, Administration, Credential,
	Retention, RetentionOrForever, Expiry, VersionExpiry, Part, KeyEnabled, Lock, StorageSize,
	Running, Headcount, Capacity, MachineSize, Release, EngineVersion, ClusterVersion, Destination, Recipient, Threshold, Serving,
	Itself, Scope, Exclusion, Cosmetic, Name, Tag, Tuning, Unknown,
})

// A Class says what is lost with a resource. A type that no entry and no word fits has none.
type Class string

// The classes.
const (
	HoldsData      Class = "data"
	CarriesTraffic Class = "traffic"
	Guard          Class = "guard"
	// Access is for identities, and for what gives them rights.
	Access Class = "access"
	// Configures means that it only holds settings of something else.
	Configures Class = "config"
	// Presents means that it is only there for people to look at.
	Presents Class = "cosmetic"
	// Inert lives only in the state or on the machine that applies, or only sets something off.
	Inert Class = "inert"
)

// Classes lists every class.
var Classes = []Class{HoldsData, CarriesTraffic, Guard, Access, Configures, Presents, Inert}

// A Trait is something more about a type, for which there is a rule.
type Trait string

// The traits. docs/reference/catalog.md says what each is for.
const (
	EncryptionKey     Trait = "encryption-key"
	Container         Trait = "container"
	PassingData       Trait = "passing-data"
	Secret            Trait = "secret"
	SecretFile        Trait = "secret-file"
	GeneratedSecret   Trait = "generated-secret"
	LocalFile         Trait = "local-file"
	Workload          Trait = "workload"
	Job               Trait = "job"
	Node              Trait = "node"
	Firewall          Trait = "firewall"
	NetworkPolicy     Trait = "network-policy"
	RouteTable        Trait = "route-table"
	PublicAddress     Trait = "public-address"
	Shielded          Trait = "shielded"
	Joins             Trait = "joins"
	DNSZone           Trait = "dns-zone"
	DNSRecord         Trait = "dns-record"
	Grant             Trait = "grant"
	WholePolicy       Trait = "whole-policy"
	Ceiling           Trait = "ceiling"
	PublicAccessBlock Trait = "public-access-block"
	ExpiryPolicy      Trait = "expiry-policy"
	Excludes          Trait = "excludes"
	StartsEmpty       Trait = "starts-empty"
	Membership        Trait = "membership"
	KeepsVersions     Trait = "keeps-versions"
	Global            Trait = "global"
	AddsSafely        Trait = "adds-safely"
	Administers       Trait = "administers"
	Scheduled         Trait = "scheduled"
	SetsSwitch        Trait = "sets-switch"
	SecretCopy        Trait = "secret-copy"
	Revision          Trait = "revision"
	Selected          Trait = "selected"
	Overrides         Trait = "overrides"
	PoolMember        Trait = "pool-member"
	StartsUnused      Trait = "starts-unused"
	BalancedByType    Trait = "balanced-by-type"
)

// The traits of what is on a host.
const (
	HostPackage Trait = "host-package"
	HostService Trait = "host-service"
	HostAccount Trait = "host-account"
	HostFile    Trait = "host-file"
	HostDisk    Trait = "host-disk"
	HostData    Trait = "host-data"
)

// Traits lists every trait.
var Traits = []Trait{
	EncryptionKey, Container, PassingData, Secret, SecretFile, GeneratedSecret, LocalFile, Workload, Job, Node, Firewall, NetworkPolicy, RouteTable,
	PublicAddress, Shielded, Joins, DNSZone, DNSRecord, Grant, WholePolicy, Ceiling, PublicAccessBlock, ExpiryPolicy, Excludes, StartsEmpty, Membership, KeepsVersions, Global,
	AddsSafely, Administers, Scheduled, SetsSwitch, SecretCopy, Revision, Selected, Overrides, PoolMember,
	StartsUnused, BalancedByType,
	HostPackage, HostService, HostAccount, HostFile, HostDisk, HostData,
}
