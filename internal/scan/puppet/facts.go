package puppet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/puppet/compile"
	"driftbot/internal/scan/puppet/puppetdb"
	"driftbot/internal/scan/puppet/rubydata"
	"driftbot/internal/system/textfile"
)

const howToSaveFacts = "save them on the node with `puppet facts show` or `facter --json --show-legacy`"

var errNoFacts = errors.New("there are no facts for it; " + howToSaveFacts)

// inventory maps each selected node to the way to get its facts.
type inventory map[string]factSource

// A factSource loads a node's facts when they are needed, since a large fleet's take gigabytes, or says why it cannot.
type factSource struct {
	load    func() (compile.Node, error)
	problem error
}

func (i inventory) fail(node string, err error) { i[node] = factSource{problem: err} }

func (s *scan) inventory(ctx context.Context) (nodes inventory, err error) {
	if s.settings.Facts == "" && s.db != nil {
		nodes, err = s.storedFacts(ctx)
	} else {
		nodes, err = s.savedFacts()
	}
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(nodes, func(name string, _ factSource) bool { return !s.selects(name) })
	for _, pattern := range s.unmatched(slices.Collect(maps.Keys(nodes))) {
		nodes.fail(pattern, errNoFacts)
	}
	return nodes, nil
}

func (s *scan) storedFacts(ctx context.Context) (inventory, error) {
	names, err := s.storedNodes(ctx)
	nodes := inventory{}
	for _, name := range names {
		nodes[name] = factSource{load: func() (compile.Node, error) {
			data, err := s.db.Facts(ctx, name)
			if errors.Is(err, puppetdb.ErrNotFound) {
				return compile.Node{}, errors.New("PuppetDB has no facts for it; run its agent, or deactivate the node")
			} else if err != nil {
				return compile.Node{}, err
			}
			return parseFacts(data, name)
		}}
	}
	return nodes, err
}

func (s *scan) storedNodes(ctx context.Context) ([]string, error) {
	names, err := s.db.Nodes(ctx)
	if err == nil && len(names) == 0 {
		return nil, errors.New("PuppetDB has no active node; check that `url` is the right server's")
	}
	return names, err
}

func (s *scan) savedFacts() (inventory, error) {
	files, err := s.dataFiles("facts", cmp.Or(s.settings.Facts, "facts"))
	nodes, fileOf := inventory{}, map[string]string{}
	for _, file := range files {
		node, err := readFacts(file)
		name := cmp.Or(node.Name, nodeOfFile(file))
		switch {
		case err != nil:
			nodes.fail(name, fmt.Errorf("cannot read the facts in %s: %w", filepath.Base(file), err))
		case fileOf[name] != "":
			nodes.fail(name, fmt.Errorf("both %s and %s hold its facts; keep one", fileOf[name], filepath.Base(file)))
		default:
			nodes[name] = factSource{load: func() (compile.Node, error) { return readFacts(file) }}
		}
		fileOf[name] = filepath.Base(file)
	}
	return nodes, err
}

func readFacts(file string) (compile.Node, error) {
	data, err := textfile.Read(file, textfile.MaxSettings)
	if err != nil {
		return compile.Node{}, err
	}
	return parseFacts(data, nodeOfFile(file))
}

// parseFacts reads Facter's output, Puppet's, a server's cache or PuppetDB's. fileName is used where the facts name no node.
func parseFacts(data []byte, fileName string) (compile.Node, error) {
	rows, err := rubydata.Decode[any](data)
	if err != nil {
		return compile.Node{}, fmt.Errorf("%w; %s", err, howToSaveFacts)
	}
	name, facts, err := unwrapFacts(rows)
	if err != nil {
		return compile.Node{}, err
	}
	known := func(name string) bool { return facts[name] != nil }
	if !slices.ContainsFunc([]string{"os", "kernel", "networking", "osfamily", "operatingsystem", "fqdn", "hostname", "clientcert"}, known) {
		return compile.Node{}, errors.New("it has none of the facts that every node has, such as `os` or `networking`; " + howToSaveFacts)
	}
	addLegacyFacts(facts)
	if !strings.Contains(fileName, ".") { // a short name, or just "facts"
		fileName = cmp.Or(diff.Text(facts["fqdn"]), diff.Text(diff.Get(facts, "networking", "fqdn")), fileName)
	}
	node := compile.Node{Facts: facts}
	node.Name = strings.ToLower(cmp.Or(name, diff.Text(diff.Get(facts, "trusted", "certname")), diff.Text(facts["clientcert"]), fileName))
	node.Extensions, _ = diff.Get(facts, "trusted", "extensions").(map[string]any)
	node.External, _ = diff.Get(facts, "trusted", "external").(map[string]any)
	delete(facts, "trusted")
	return node, nil
}

func unwrapFacts(rows []any) (name string, facts map[string]any, err error) {
	document, isList := rows[0], len(rows) > 1
	if stored, isStored := diff.Get(document, "facts", "data").([]any); isStored {
		name, rows, isList = diff.Text(diff.Get(document, "certname")), stored, true
	}
	if isList { // PuppetDB's rows of name and value
		facts = map[string]any{}
		for _, row := range rows {
			owner := diff.Text(diff.Get(row, "certname"))
			if name = cmp.Or(name, owner); owner != "" && owner != name {
				return "", nil, errors.New("it holds the facts of several nodes, and each needs its own file")
			}
			facts[diff.Text(diff.Get(row, "name"))] = diff.Get(row, "value")
		}
		return name, facts, nil
	}
	name = cmp.Or(diff.Text(diff.Get(document, "name")), diff.Text(diff.Get(document, "certname")))
	for _, key := range []string{"values", "facts"} {
		if inner, wraps := diff.Get(document, key).(map[string]any); wraps && diff.Get(document, "kernel") == nil {
			if trusted := diff.Get(document, "trusted"); trusted != nil {
				inner["trusted"] = trusted
			}
			return name, inner, nil
		}
	}
	facts, _ = document.(map[string]any)
	return "", facts, nil
}

// legacyFacts are those that an agent sends and `facter --json` leaves out, with the structured facts that they repeat.
var legacyFacts = map[string]string{
	"fqdn": "networking.fqdn", "hostname": "networking.hostname", "domain": "networking.domain", "ipaddress": "networking.ip", "ipaddress6": "networking.ip6",
	"macaddress": "networking.mac", "netmask": "networking.netmask", "osfamily": "os.family", "operatingsystem": "os.name", "architecture": "os.architecture",
	"hardwaremodel": "os.hardware", "operatingsystemrelease": "os.release.full", "operatingsystemmajrelease": "os.release.major",
	"lsbdistcodename": "os.distro.codename", "lsbdistid": "os.distro.id", "lsbdistrelease": "os.distro.release.full", "processorcount": "processors.count",
}

// addLegacyFacts adds none for an agent from Puppet 8 on, which sends none.
func addLegacyFacts(facts map[string]any) {
	agent := cmp.Or(diff.Text(facts["puppetversion"]), diff.Text(facts["clientversion"]), diff.Text(facts["aio_agent_version"]))
	major, _ := strconv.Atoi(strings.Split(agent, ".")[0])
	if facts["osfamily"] != nil || major >= 8 {
		return
	}
	for name, path := range legacyFacts {
		if value := diff.Get(facts, strings.Split(path, ".")...); facts[name] == nil && value != nil {
			facts[name] = value
		}
	}
}

// withSettings adds what the configuration says of the node. A longer pattern wins over a shorter one.
func (s *scan) withSettings(node compile.Node) compile.Node {
	node.ServerFacts = s.settings.ServerFacts
	if node.Extensions == nil {
		node.Extensions = map[string]any{}
	}
	patterns := slices.SortedFunc(maps.Keys(s.settings.Trusted), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	for _, pattern := range patterns {
		if matchesNode(pattern, node.Name) {
			for name, value := range s.settings.Trusted[pattern] {
				node.Extensions[name] = value
			}
		}
	}
	return node
}
