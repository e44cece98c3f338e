package cli

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"

	"github.com/spf13/cobra"

	"driftbot/internal/drift/redact"
	"driftbot/internal/render"
	"driftbot/internal/resolve/check"
	"driftbot/internal/system/paths"
)

func (a *app) checkCommand() *cobra.Command {
	var order check.Order
	var name, before, after string
	var pull int
	cmd := &cobra.Command{
		Use:   "check [DIR | FILE... | --before CATALOG --after CATALOG]",
		Short: "Fail a pipeline whose plan would undo an outside change that nobody has agreed to lose",
		Long: "Split a plan into what the change does and what drift rides along, and exit with 1 if any of that drift is unreviewed, snoozed or ignored.\n\n" +
			"It takes plan JSON (- is standard input) or two Puppet catalogs, or scans the targets in DIR that the checked-out branch touches. " +
			"Without --pull it writes nothing.",
		Example: "  tofu show -json tfplan | driftbot check - --name stacks/network\n  driftbot check . --pull 41",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			order.Dir = "."
			if name != "" {
				name = path.Clean(name) // a pipeline has it as a folder, such as ./stacks/app/
			}
			isFolder := before+after == "" && (len(args) == 0 || len(args) == 1 && paths.IsFolder(args[0]))
			switch {
			case isFolder && name != "":
				err = errors.New("--name is for a saved plan; choose among a folder's targets with --target")
			case isFolder:
				order.Dir = argumentOr(args, ".")
			default:
				err = checkReportArguments(args, name, before, after)
				order.Saved = a.savedReader(args, name, before, after)
			}
			if err != nil {
				return err
			}
			return a.check(cmd.Context(), order, pull)
		},
	}
	set := cmd.Flags()
	set.StringVar(&name, "name", "", "the saved plan's `target`, as its issue names it (default: from the file's name)")
	set.StringVar(&before, "before", "", "the Puppet `catalog` that is deployed")
	set.StringVar(&after, "after", "", "the Puppet `catalog` to compare with it")
	set.Var(positive(&pull), "pull", "also keep a comment for each target on this pull request")
	set.StringVar(&order.Branch, "branch", "", "the `branch` that driftbot scans (default: the operator's, or the repository's default)")
	set.StringVar(&order.Bot, "bot", "", "the `login` that writes the issues (default: the one account with write access that has an open one)")
	a.flags.addFormat(set)
	a.flags.addValues(set)
	a.flags.addTargets(set)
	a.flags.addPlanning(set)
	a.flags.addForge(set)
	return cmd
}

func (a *app) check(ctx context.Context, order check.Order, pull int) error {
	if pull != 0 && a.flags.values == redact.All {
		return errors.New("--values all would show more on the pull request than the issues do; leave it out, or set `values: all` in .driftbot.yaml")
	}
	a.flags.dryRun, _ = strconv.ParseBool(a.getenv("DRIFTBOT_DRY_RUN")) // anything else is no
	f, err := a.connect(ctx, order.Dir)
	if err != nil {
		return err
	}
	order.IsPosted = pull != 0
	result, err := check.Run(ctx, f, order)
	if err != nil {
		return err
	}
	if err := a.printVerdicts(result); err != nil {
		return err
	}
	if pull != 0 {
		if err := result.Post(ctx, pull); err != nil {
			return fmt.Errorf("cannot comment on the pull request: %w", err)
		}
	}
	if !result.Passes() {
		return errReported
	}
	return nil
}

func (a *app) printVerdicts(result check.Result) error {
	if a.flags.format == "json" {
		return cannotWrite(render.VerdictsJSON(a.Stdout, result.Verdicts))
	}
	if len(result.Verdicts) == 0 {
		return a.print("This branch touches no target.\n")
	}
	var text string
	for _, v := range result.Verdicts {
		if a.flags.format == "markdown" {
			text += string(render.VerdictMarkdown(v, a.Engines.Wording()))
		} else {
			text += render.VerdictText(v, a.Engines.Wording(), a.colour())
		}
	}
	return a.print(text)
}
