package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func currentVersion(version string) string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:         "version",
		Short:       "Print the version",
		Args:        cobra.NoArgs,
		Annotations: map[string]string{needsNoConfig: "true"},
		RunE: func(*cobra.Command, []string) error {
			return a.print(fmt.Sprintf("driftbot %s (%s, %s/%s)\n", currentVersion(a.Version), runtime.Version(), runtime.GOOS, runtime.GOARCH))
		},
	}
}
