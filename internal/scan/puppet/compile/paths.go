package compile

import (
	"bytes"
	"strings"

	"driftbot/internal/scan/puppet/rubydata"
)

// standardPaths takes the private folders out of a catalog, where templates that name themselves put them too.
func (e Environment) standardPaths(catalog []byte) []byte {
	const root = "/etc/puppetlabs/code"
	for _, pair := range [][2]string{{e.Code, root + "/environments/" + e.Name}, {e.State, root}} {
		if bytes.Contains(catalog, []byte(pair[0])) {
			catalog = bytes.ReplaceAll(catalog, []byte(pair[0]), []byte(pair[1]))
		}
	}
	return catalog
}

// explain makes one of Puppet's errors fit to be shown, with paths relative to the control repository.
func (e Environment) explain(message, node string) string {
	return rubydata.Explain(strings.NewReplacer(e.link()+"/", "", e.Code+"/", "", e.State+"/", "").Replace(message), node)
}
