package bot

// Budget is how many writes a run has left. It is checked between issues, so
// the last one is finished. It is not for concurrent use.
type Budget struct{ Left int }

// Spent reports whether the rest has to wait for the next run.
func (b *Budget) Spent() bool { return b.Left <= 0 }

func (b *Budget) spend() { b.Left-- }
