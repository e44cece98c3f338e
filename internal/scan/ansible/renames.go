package ansible

import (
	"cmp"

	"driftbot/internal/drift"
)

// This file keeps the finding of a task that is renamed while it is not checked.

// work stands for a task's module and what it acts on, as they are written. It is empty for a task that names nothing.
func (r *reporter) work(t *task) string {
	written, _ := object(t.module(), t.Written)
	if t.isCommand() {
		written = cmp.Or(written, t.commandLine())
	}
	if written == "" {
		return ""
	}
	return drift.Hash(t.module(), r.sourceText(written))
}

// addTaskGap records a task that was not checked, under whichever name it had. The tasks that do the same work now answer for themselves.
func (r *reporter) addTaskGap(t *task, gap drift.Gap) {
	if r.addressesByWork == nil {
		r.addressesByWork = map[string][]string{}
		addresses := r.addressesByTitle()
		for _, other := range r.run.tasks {
			work := r.work(other)
			r.addressesByWork[work] = append(r.addressesByWork[work], addresses[r.title(other)]...)
		}
	}
	if gap.Work = r.work(t); gap.Work != "" {
		gap.Besides = r.addressesByWork[gap.Work]
	}
	r.out.Gap(gap)
}
