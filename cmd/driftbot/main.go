// Command driftbot finds infrastructure drift and keeps one issue per target up to date.
package main

import (
	"os"

	"driftbot/internal/cli"
	"driftbot/internal/cli/builtin"
)

// version is set by the release build.
var version string

func main() {
	os.Exit(cli.Main(cli.Build{Version: version, Engines: builtin.Engines(), Commands: builtin.Commands()}))
}
