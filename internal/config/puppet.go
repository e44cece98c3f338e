package config

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Puppet is the settings of a target of that engine, whose folder is a control repository.
type Puppet struct {
	Baseline PuppetBaseline `json:"baseline,omitzero" jsonschema:"What the compiled catalogs are compared with."`
	Reports  PuppetReports  `json:"reports,omitzero" jsonschema:"Where the agents' noop reports are, which show drift on the hosts."`
	Nodes    []string       `json:"nodes,omitempty" jsonschema:"Node names, in which * stands for anything. Default: every node that has facts or a report."`

	Facts       string                       `json:"facts,omitempty" jsonschema:"A folder, file or glob of JSON or YAML facts, one file for each node. Default: PuppetDB if it is set, or else facts."`
	Trusted     map[string]map[string]string `json:"trusted,omitempty" jsonschema:"Certificate extensions, such as pp_role, by node name, in which * stands for anything."`
	ServerFacts map[string]string            `json:"server_facts,omitempty" jsonschema:"Values for $server_facts, such as servername."`
	Environment string                       `json:"environment,omitempty" jsonschema:"The name of the Puppet environment. Default: production."`
	ENC         string                       `json:"enc,omitempty" jsonschema:"The external node classifier: a program that is given a node's name."`
	Modules     PuppetModules                `json:"modules,omitzero" jsonschema:"Where modules come from."`
	Workers     int                          `json:"workers,omitempty" jsonschema:"How many nodes are compiled at once. Default: one for each processor, up to 8."`

	PuppetDB PuppetDB `json:"puppetdb,omitzero" jsonschema:"How to reach PuppetDB."`
}

// PuppetBaseline is what is deployed. At most one field is set.
type PuppetBaseline struct {
	Ref      string `json:"ref,omitempty" jsonschema:"A Git branch, tag or commit, which is compiled too."`
	Catalogs string `json:"catalogs,omitempty" jsonschema:"A folder or glob of saved catalogs, each named NODE.json."`
	PuppetDB bool   `json:"puppetdb,omitempty" jsonschema:"Use each node's latest catalog in PuppetDB."`
}

// PuppetReports is where the agents' reports are.
type PuppetReports struct {
	Path     string   `json:"path,omitempty" jsonschema:"A folder, file or glob of reports. Each node's newest one counts."`
	PuppetDB bool     `json:"puppetdb,omitempty" jsonschema:"Use each node's latest report in PuppetDB."`
	MaxAge   Duration `json:"max_age,omitempty" jsonschema:"A node whose report is older is not checked. Default: 24h."`
}

// PuppetModules says how the modules of a Puppetfile are installed, and where others are.
type PuppetModules struct {
	Install string   `json:"install,omitempty" jsonschema:"r10k, g10k, or none to use the modules in the working copy. Default: whichever of the two is installed."`
	Run     []string `json:"run,omitempty" jsonschema:"A command that installs the modules, run in a copy of each revision."`
	Path    []string `json:"path,omitempty" jsonschema:"The folders of $basemodulepath. Default: the system's."`
}

// PuppetDB is a server and the way to sign in to it.
type PuppetDB struct {
	URL      string `json:"url,omitempty" jsonschema:"Its address, such as https://puppetdb.example.test:8081."`
	CA       string `json:"ca,omitempty" jsonschema:"A PEM file with the authority that signed its certificate. Default: the system's."`
	Cert     string `json:"cert,omitempty" jsonschema:"A PEM file with the client certificate."`
	Key      string `json:"key,omitempty" jsonschema:"A PEM file with the client certificate's key."`
	TokenEnv string `json:"token_env,omitempty" jsonschema:"The environment variable that holds an RBAC token."`
}

var puppetEnvironmentName = regexp.MustCompile(`^\w*$`)

func (p *Puppet) validate(line int, found *problems) {
	if (p.Baseline.PuppetDB || p.Reports.PuppetDB) && p.PuppetDB.URL == "" {
		found.add(line, "`puppetdb: true` needs the server's address; add `puppetdb: {url: ...}` beside `baseline`")
	}
	if !puppetEnvironmentName.MatchString(p.Environment) {
		found.add(line, "%q is not a Puppet environment's name; use letters, digits and _", p.Environment)
	}
	p.Nodes = splitNames(p.Nodes, "")
	for _, path := range []*string{&p.Facts, &p.ENC, &p.Baseline.Catalogs, &p.Reports.Path} {
		*path = strings.ReplaceAll(strings.TrimSpace(*path), `\`, "/")
	}
}

func (b *PuppetBaseline) validate(line int, found *problems) {
	b.Ref = strings.TrimSpace(b.Ref)
	if b.Ref != "" && b.Catalogs != "" || b.PuppetDB && b.Ref+b.Catalogs != "" {
		found.add(line, "a baseline is one of `ref`, `catalogs` and `puppetdb`; keep one")
	}
	if strings.HasPrefix(b.Ref, "-") || strings.ContainsAny(b.Ref, " \t\n:*?[\\") {
		found.add(line, "%q is not the name of a Git branch, tag or commit", b.Ref)
	}
}

func (r *PuppetReports) validate(line int, found *problems) {
	if (r.Path != "") == r.PuppetDB {
		found.add(line, "reports come from either a `path` or `puppetdb: true`; set one")
	}
}

func (m *PuppetModules) validate(line int, found *problems) {
	m.Install = strings.ToLower(strings.TrimSpace(m.Install))
	if !slices.Contains([]string{"", "r10k", "g10k", "none"}, m.Install) {
		found.add(line, "install cannot be %q; use r10k, g10k or none, or give a command as `run`", m.Install)
	}
	if m.Install != "" && len(m.Run) > 0 {
		found.add(line, "modules has both `install` and `run`; keep one")
	}
	if len(m.Run) == 1 && strings.ContainsAny(m.Run[0], " \t") {
		found.add(line, "no shell reads `run`; write it as a list of words, as in [make, modules]")
	}
}

func (d *PuppetDB) validate(line int, found *problems) {
	d.URL = strings.TrimSpace(d.URL)
	switch address, err := url.Parse(d.URL); {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		found.add(line, "puppetdb needs a `url` such as https://puppetdb.example.test:8081")
	case address.User != nil:
		found.add(line, "the url of puppetdb holds a credential; use `token_env`, or `cert` and `key`")
	}
	if (d.Cert == "") != (d.Key == "") {
		found.add(line, "a client certificate needs both `cert` and `key`")
	}
}
