package drift

import (
	"fmt"
	"testing"
)

func TestShardsShareTargetsEvenlyAndStably(t *testing.T) {
	byName, byRepository := make([]int, 3), make([]int, 3)
	for i := range 300 {
		for index := range 3 {
			share := Share{Shard: Shard{Index: index, Count: 3}}
			if share.Shard.Owns(fmt.Sprint("stacks/", i)) {
				byName[index]++
			}
			if share.In(fmt.Sprint("acme/r", i)).Shard.Owns(".") {
				byRepository[index]++
			}
		}
	}
	// Pods of two versions can run side by side, and must agree.
	if got := fmt.Sprint(byName, byRepository); got != "[87 113 100] [114 104 82]" {
		t.Errorf("got %s", got)
	}
}
