package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	. "driftbot/internal/lab/forgelab"
)

// BenchmarkRatioAccount searches an account of volumes, half of them in a state, and of five users who have to be judged.
func BenchmarkRatioAccount(b *testing.B) {
	for _, size := range []int{200, 2000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			a := newAccount(b, nil)
			a.fill(size)
			program := built(b)
			search := func() (took time.Duration, megabytes float64) {
				var out bytes.Buffer
				cmd := exec.Command(program, "scan", "--target", "inventory:*", "--format", "json")
				cmd.Dir, cmd.Env, cmd.Stdout = a.dir, a.env, &out
				took, megabytes = runWatchingItself(b, cmd)
				var document drift.Document
				Must(b, json.Unmarshal(out.Bytes(), &document))
				Equal(b, "in no code", len(document.Reports[0].Observed), size/2)
				return took, megabytes
			}
			search() // the cache is warm from here on
			for b.Loop() {
				before := len(a.cloud.Requests("*"))
				took, megabytes := search()
				b.ReportMetric(float64(len(a.cloud.Requests("*"))-before), "requests")
				b.ReportMetric(took.Seconds(), "own-cpu-s")
				b.ReportMetric(megabytes, "own-MB")
			}
		})
	}
}

// fill writes the state itself, since an apply would wait for each volume.
func (a account) fill(size int) {
	const users = 5
	for at := range users {
		a.by("eve", "iam:CreateUser", "UserName", fmt.Sprint("user", at))
	}
	var instances []string
	for at := range size - users {
		id := a.by("eve", "ec2:CreateVolume", "AvailabilityZone", "us-east-1a", "Size", "1")
		if at < size/2 {
			instances = append(instances, fmt.Sprintf(`{"index_key": %d, "attributes": {"id": %q, "availability_zone": "us-east-1a", "size": 1}}`, at, id))
		}
	}
	a.write(map[string]string{
		"disks/main.tf": a.cloud.Provider() + fmt.Sprintf("resource \"aws_ebs_volume\" \"all\" {\n count = %d\n availability_zone = \"us-east-1a\"\n size = 1\n}", size/2),
		"disks/terraform.tfstate": `{"version": 4, "serial": 1, "lineage": "disks", "resources": [{"mode": "managed", "type": "aws_ebs_volume", "name": "all",
			"provider": "provider[\"registry.opentofu.org/hashicorp/aws\"]", "instances": [` + strings.Join(instances, ",") + `]}]}`,
	})
}

var peakMemory = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// runWatchingItself returns the CPU time and the peak memory of the command, without those of its children.
func runWatchingItself(b *testing.B, cmd *exec.Cmd) (took time.Duration, megabytes float64) {
	const userTime, systemTime, tick = 13, 14, 10 * time.Millisecond
	Must(b, cmd.Start())
	folder := "/proc/" + strconv.Itoa(cmd.Process.Pid)
	for {
		counters := strings.Fields(string(Try(os.ReadFile(folder + "/stat")).Must(b)))
		took = time.Duration(Try(strconv.Atoi(counters[userTime])).Must(b)+Try(strconv.Atoi(counters[systemTime])).Must(b)) * tick
		peak := peakMemory.FindSubmatch(Try(os.ReadFile(folder + "/status")).Must(b))
		if peak == nil { // it has ended
			Must(b, cmd.Wait())
			return took, megabytes
		}
		megabytes = Try(strconv.ParseFloat(string(peak[1]), 64)).Must(b) / 1024
		time.Sleep(tick)
	}
}
