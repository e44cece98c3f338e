package bot

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestABudgetRefillsOneWriteAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hourly, once := &Budget{Writes: 2, Period: time.Hour}, &Budget{Writes: 1}
		once.spend()
		for step, want := range []bool{false, true, true, true} {
			hourly.spend()
			if hourly.Spent() != want {
				t.Errorf("after write %d, spent is %t", step+1, !want)
			}
			time.Sleep(40 * time.Minute)
			if hourly.Spent() {
				t.Errorf("it is still spent 40 minutes after write %d", step+1)
			}
		}
		if !once.Spent() {
			t.Error("a single run's budget was refilled")
		}
	})
}
