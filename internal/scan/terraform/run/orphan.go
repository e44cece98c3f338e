package run

import (
	"os"
	"path/filepath"

	"driftbot/internal/scan/engine"
	"driftbot/internal/system/proc"
)

// This file keeps an apply out of a checkout in which the tool of a killed one goes on. The checkout's lock has died with that driftbot.

// lastPlanName is a file in Git's own folder. It has the path of the plan that was last applied, by which its tool is known.
const lastPlanName = "driftbot-last-plan"

func noteLastPlan(metadata, planFile string) error {
	return os.WriteFile(filepath.Join(metadata, lastPlanName), []byte(planFile), 0o600)
}

func checkNoOrphan(metadata string) error {
	planFile, _ := os.ReadFile(filepath.Join(metadata, lastPlanName)) // there is none before the first apply
	tool := proc.Tool{Verb: "apply", Mark: string(planFile)}
	if tool.Mark == "" || !tool.IsRunning() {
		return nil
	}
	return &engine.Refusal{Why: "The tool of an apply that was killed is still running in this checkout. Run this again when it has ended."}
}
