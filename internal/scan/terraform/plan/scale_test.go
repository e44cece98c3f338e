package plan_test

import (
	"strconv"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab/bigplan"
)

func TestAGeneratedPlan(t *testing.T) {
	report := read(bigplan.Generate(200), redact.All)
	assertEqual(t, "items", len(report.Items), 200)
	assertEqual(t, "rows", len(drift.Groups(read(bigplan.Generate(200), redact.Safe).Items)), 10)
	assertEqual(t, "a secret is shown", strings.Contains(encode(report), "CANARY"), false)
}

func BenchmarkRead(b *testing.B) {
	for _, changes := range []int{2_000, 20_000} {
		b.Run(strconv.Itoa(changes), func(b *testing.B) {
			data := bigplan.Generate(changes)
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if report := read(data, redact.Safe); len(report.Items) != changes {
					b.Fatalf("got %d items: %s", len(report.Items), report.Error)
				}
			}
		})
	}
}
