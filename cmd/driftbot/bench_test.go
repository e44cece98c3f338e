package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/lab/bigplan"
	. "driftbot/internal/lab/forgelab"
)

// built builds the real program, since a test binary starts more slowly.
func built(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "driftbot")
	lab.Run(b, ".", "go", "build", "-o", program, ".")
	return program
}

func timed(run func()) time.Duration {
	began := time.Now()
	run()
	return time.Since(began)
}

func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// peakMegabytes runs a program, and returns the most memory that it held. The
// figure from wait() will not do: it counts children, and starts from the parent's.
func peakMegabytes(b *testing.B, u *user, args ...string) float64 {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = u.dir, u.env
	Must(b, cmd.Start())
	var kilobytes int
	for ; ; time.Sleep(2 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		match := highWaterMark.FindSubmatch(status)
		if match == nil { // it has ended
			break
		}
		kilobytes = Try(strconv.Atoi(string(match[1]))).Must(b)
	}
	if Must(b, cmd.Wait()); kilobytes == 0 {
		b.Skip("measuring memory needs /proc")
	}
	return float64(kilobytes) / 1024
}

// BenchmarkRatioPlanSize reads plans of 2,000 and 20,000 changes, as a whole process.
func BenchmarkRatioPlanSize(b *testing.B) {
	u, program := newUser(b, nil), built(b)
	for name, changes := range map[string]int{"small.json": 2_000, "large.json": 20_000} {
		Must(b, os.WriteFile(u.path(name), bigplan.Generate(changes), 0o600))
	}
	fileMegabytes := float64(Try(os.Stat(u.path("large.json"))).Must(b).Size()) / (1 << 20)
	for b.Loop() {
		for _, format := range []string{"json", "markdown"} {
			var small, large []time.Duration
			var peak float64
			for range 3 {
				small = append(small, timed(func() { peakMegabytes(b, u, program, "report", "--format", format, "small.json") }))
				large = append(large, timed(func() { peak = max(peak, peakMegabytes(b, u, program, "report", "--format", format, "large.json")) }))
			}
			b.ReportMetric(median(large), format+"-s")
			b.ReportMetric(median(large)/median(small), format+"-time-for-10x")
			b.ReportMetric(peak/fileMegabytes, format+"-memory/file")
		}
	}
	b.ReportMetric(fileMegabytes, "file-MB")
}

// BenchmarkRatioSweepMemory shows that a sweep does not keep the raw output of finished targets.
func BenchmarkRatioSweepMemory(b *testing.B) {
	lab.Need(b, "tofu")
	u, program := newUser(b, nil), built(b)
	code := func(version int) string {
		return fmt.Sprintf("resource \"terraform_data\" \"big\" {\n  input = { version = %d, text = join(\"\", [for i in range(1000) : format(\"%%01000d\", i)]) }\n}\n", version)
	}
	u.write(map[string]string{"stack00/main.tf": code(1)})
	u.apply("stack00")
	u.write(map[string]string{"stack00/main.tf": code(2)})
	for i := 1; i < 30; i++ {
		Must(b, os.CopyFS(u.path(fmt.Sprintf("stack%02d", i)), os.DirFS(u.path("stack00"))))
	}
	for b.Loop() {
		few, many := peakMegabytes(b, u, program, "scan", "--jobs", "1", "--target", "stack0[0-2]"), peakMegabytes(b, u, program, "scan", "--jobs", "1")
		b.ReportMetric(many, "MB")
		b.ReportMetric(many/few, "30-targets/3-targets")
	}
}

// stubTool stands in for OpenTofu and Terragrunt. It finds every other stack drifted, and takes next to no time.
const stubTool = `#!/bin/sh
[ "$1" = run ] && shift 4
case $PWD in *[02468]) action=update ;; *) action=no-op ;; esac
case $1 in
version) echo '{"terraform_version": "1.11.5"}' ;;
plan) echo '{"type": "change_summary"}'; [ $action = no-op ] || exit 2 ;;
show) echo '{"format_version": "1.2", "resource_changes": [{"address": "terraform_data.a", "mode": "managed",
  "change": {"actions": ["'$action'"], "before": {"input": 1}, "after": {"input": 2}}}]}' ;;
esac
`

// stubbedRepository has so many sibling stacks, each with a line in CODEOWNERS, and a commit for every tenth.
func stubbedRepository(b *testing.B, tool string, stacks int) *user {
	u, bin := newUser(b, nil), b.TempDir()
	lab.WriteFiles(b, bin, map[string]string{"tofu": stubTool, "terragrunt": stubTool})
	u.setenv("PATH=" + bin + ":" + os.Getenv("PATH"))
	u.write(map[string]string{"modules/app/main.tf": "resource \"terraform_data\" \"a\" {}\n", "root.hcl": `inputs = { db_password = "CANARY-root" }`})
	file, code := "main.tf", "module \"app\" {\n  source = \"../../modules/app\"\n}\n"
	if tool == "terragrunt" {
		file = "terragrunt.hcl"
		code = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\nterraform {\n  source = \"../../modules/app\"\n}\n" +
			"dependency \"first\" {\n  config_path = \"${get_repo_root()}/live/s0000\"\n}\n"
	}
	var owners strings.Builder
	for i := range stacks {
		u.write(map[string]string{fmt.Sprintf("live/s%04d/%s", i, file): code})
		fmt.Fprintf(&owners, "/live/s%04d/ @owner%d\n", i, i)
		if i%10 == 9 {
			lab.Commit(b, u.dir, "Add ten stacks")
		}
	}
	u.write(map[string]string{".github/CODEOWNERS": owners.String()})
	return u
}

// cpuSeconds runs a program, and returns what it printed and the CPU time that it took: by itself, and with its children.
func cpuSeconds(b *testing.B, u *user, args ...string) (printed string, own, all float64) {
	const ticksPerSecond = 100
	var out bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout = u.dir, u.env, &out
	Must(b, cmd.Start())
	for ; ; time.Sleep(20 * time.Millisecond) { // wait() gives only the sum, so the process is read after its end and before that
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid))
		if err != nil {
			b.Skip("measuring CPU time needs /proc")
		}
		if fields := strings.Fields(string(stat)); fields[2] == "Z" {
			own = (Try(strconv.ParseFloat(fields[13], 64)).Must(b) + Try(strconv.ParseFloat(fields[14], 64)).Must(b)) / ticksPerSecond
			break
		}
	}
	Must(b, cmd.Wait())
	return out.String(), own, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}

// BenchmarkRatioStacks shows that a stack costs the same among 2,000 as among 20.
func BenchmarkRatioStacks(b *testing.B) {
	program := built(b)
	for _, tool := range []string{"tofu", "terragrunt"} {
		for _, stacks := range []int{20, 200, 2000} {
			b.Run(fmt.Sprint(tool, "/", stacks), func(b *testing.B) {
				u := stubbedRepository(b, tool, stacks)
				for b.Loop() {
					printed, own, all := cpuSeconds(b, u, program, "scan", "--jobs", "2", "--cache-dir", b.TempDir())
					contains(b, printed, fmt.Sprintf("%d clean, %[1]d drifted", stacks/2))
					b.ReportMetric(1000*own/float64(stacks), "own-cpu-ms/stack")
					b.ReportMetric(1000*all/float64(stacks), "all-cpu-ms/stack")
				}
			})
		}
	}
}

// BenchmarkRatioFleet syncs 5,000 saved reports, 500 of them drifted, to a real Gitea.
func BenchmarkRatioFleet(b *testing.B) {
	u, program := newUser(b, Gitea(b)), built(b)
	document := drift.Document{Scope: &drift.Scope{}}
	for i := range 5000 {
		report := scanned(fmt.Sprintf("stacks/s%04d", i))
		if i%10 == 0 {
			report = scanned(report.Target, web, api, db)
		}
		document.Reports, document.Scope.Targets = append(document.Reports, report), append(document.Scope.Targets, report.Target)
	}
	report := u.save(document)
	b.StopTimer()
	first := timed(func() { u.tool(".", program, "sync", report) })
	firstWrites := u.site.Writes()
	Equal(b, "issues", len(u.issues()), 500)
	b.StartTimer()
	for b.Loop() {
		u.site.ResetCounts()
		var megabytes float64
		b.ReportMetric(timed(func() { megabytes = peakMegabytes(b, u, program, "sync", report) }).Seconds(), "unchanged-s")
		Equal(b, "writes of an unchanged sweep", u.site.Writes(), 0)
		b.ReportMetric(megabytes, "MB")
		b.ReportMetric(float64(u.site.Reads()), "unchanged-reads")
		b.ReportMetric(float64(u.site.Writes()), "unchanged-writes")
	}
	b.ReportMetric(first.Seconds(), "first-s")
	b.ReportMetric(float64(firstWrites), "first-writes")
}

// BenchmarkRatioReply times a comment to its reply, through a real Gitea's webhook, for a server that clones.
func BenchmarkRatioReply(b *testing.B) {
	u := newUser(b, Gitea(b))
	u.write(map[string]string{"net/main.tf": stack(1, "web")})
	lab.Commit(b, u.dir, "Start")
	u.site.Push(u.dir)
	address, _ := u.serveHooks()
	u.hook(address, webhookSecret)
	var times []time.Duration
	for b.Loop() {
		for range 9 {
			replies := len(u.botComments(1))
			times = append(times, timed(func() {
				u.site.Comment(Writer, 1, "/driftbot help")
				eventually(b, "the reply", func() bool {
					time.Sleep(20 * time.Millisecond) // asking takes Gitea's time too
					return len(u.botComments(1)) > replies
				})
			}))
			time.Sleep(time.Second)
		}
	}
	b.ReportMetric(median(times), "median-s")
	b.ReportMetric(slices.Max(times).Seconds(), "slowest-s")
}
