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

	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// These benchmarks hold a sweep against a script that runs only init and plan, both two at a time.

const bareScript = `ls -d stack* | xargs -P 2 -I{} sh -c 'cd {} && tofu init -input=false >/dev/null && { tofu plan -input=false -lock=false -detailed-exitcode >/dev/null; [ $? != 1 ]; }'`

// race lets the variants take turns, so that a busy machine slows them alike.
func race(b *testing.B, u *user, rounds int, outcome string) {
	program := built(b)
	u.write(map[string]string{".gitignore": ".terraform\n"})
	lab.Commit(b, u.dir, "Add the stacks")
	times, peaks := map[string][]time.Duration{}, map[string]float64{}
	measure := func(name, says string, args ...string) {
		var out bytes.Buffer
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = u.dir, u.env, &out, &out
		times[name] = append(times[name], timed(func() { peaks[name] = max(peaks[name], runWatchingMemory(b, cmd)) }))
		contains(b, out.String(), says)
		lacks(b, out.String(), "direct providers")
	}
	for b.Loop() {
		for range rounds {
			sweep := []string{program, "scan", "--jobs", "2", "--cache-dir", b.TempDir()}
			u.tool(".", "sh", "-c", "rm -rf stack*/.terraform")
			measure("script", "", "sh", "-c", bareScript)
			measure("cold", outcome, sweep...)
			measure("warm", outcome, sweep...)
		}
	}
	b.ReportMetric(median(times["script"]), "script-s")
	b.ReportMetric(peaks["script"], "script-MB")
	b.ReportMetric(max(peaks["cold"], peaks["warm"]), "sweep-MB")
	for _, name := range []string{"cold", "warm"} {
		b.ReportMetric(median(times[name])/median(times["script"]), name+"/script")
	}
}

var ownMemory = regexp.MustCompile(`RssAnon:\s+(\d+) kB`)

// runWatchingMemory returns the most megabytes that the command and its descendants held at once, less the programs' files, which they share.
func runWatchingMemory(b *testing.B, cmd *exec.Cmd) (peak float64) {
	var held func(pid string) float64
	held = func(pid string) (kilobytes float64) {
		status, _ := os.ReadFile("/proc/" + pid + "/status")
		if match := ownMemory.FindSubmatch(status); match != nil {
			kilobytes, _ = strconv.ParseFloat(string(match[1]), 64)
		}
		lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				kilobytes += held(child)
			}
		}
		return kilobytes
	}
	Must(b, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			if err != nil {
				b.Fatal(err, cmd.Stdout)
			}
			return peak
		case <-time.After(50 * time.Millisecond):
			peak = max(peak, held(strconv.Itoa(cmd.Process.Pid))/1024)
		}
	}
}

const cloudStack = `
locals { name = "stack%02d" }
resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
resource "aws_subnet" "main" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.1.0/24"
}
resource "aws_security_group" "main" {
  name   = local.name
  vpc_id = aws_vpc.main.id
}
resource "aws_s3_bucket" "main" { bucket = local.name }
resource "aws_sns_topic" "main" { name = local.name }
resource "aws_cloudwatch_log_group" "main" {
  name              = local.name
  retention_in_days = %d
}
resource "aws_iam_role" "main" {
  name               = local.name
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
`

func BenchmarkRatioSweepAWS(b *testing.B) {
	lab.NeedProviders(b, "aws")
	u := newUser(b, nil)
	cloud := u.startAWS()
	for i := range 12 {
		name := fmt.Sprintf("stack%02d", i)
		u.write(map[string]string{name + "/main.tf": cloud.Provider() + fmt.Sprintf(cloudStack, i, 7)})
	}
	u.tool(".", "sh", "-c", `ls -d stack* | xargs -P 4 -I{} sh -c 'cd {} && tofu init && tofu apply -auto-approve'`)
	for _, i := range []int{0, 6} {
		u.write(map[string]string{fmt.Sprintf("stack%02d/main.tf", i): cloud.Provider() + fmt.Sprintf(cloudStack, i, 30)})
	}
	b.Run("plans", func(b *testing.B) { race(b, u, 1, "10 clean, 2 drifted") })
	b.Run("inventory", func(b *testing.B) { raceInventory(b, u) })
}

// raceInventory holds warm sweeps that search the account against those that do not.
func raceInventory(b *testing.B, u *user) {
	const rounds = 5
	sweep := []string{built(b), "scan", "--jobs", "2", "--cache-dir", b.TempDir()}
	contains(b, u.tool(".", append(sweep, "--inventory")...), accountName)
	times := map[string][]time.Duration{}
	for b.Loop() {
		for range rounds {
			for _, flag := range []string{"--inventory=true", "--inventory=false"} {
				times[flag] = append(times[flag], timed(func() { u.tool(".", append(sweep, flag)...) }))
			}
		}
	}
	b.ReportMetric(median(times["--inventory=true"])/median(times["--inventory=false"]), "with/without")
}

const providerStack = `terraform {
  required_providers {
    null   = { source = "hashicorp/null" }
    random = { source = "hashicorp/random" }
  }
}
resource "random_pet" "name" { length = %d }
resource "null_resource" "marker" { triggers = { name = random_pet.name.id } }
`

func BenchmarkRatioSweepSmall(b *testing.B) {
	lab.Need(b, "tofu")
	lab.NeedProviders(b, "null", "random")
	u := newUser(b, nil)
	for i := range 20 {
		name := fmt.Sprintf("stack%02d", i)
		u.write(map[string]string{name + "/main.tf": fmt.Sprintf(providerStack, 2)})
		if u.apply(name); i%5 == 0 {
			u.write(map[string]string{name + "/main.tf": fmt.Sprintf(providerStack, 3)})
		}
	}
	race(b, u, 3, "16 clean, 4 drifted")
}

func BenchmarkRatioSweepKubernetes(b *testing.B) {
	p := newPlatform(b, nil)
	p.env = slices.DeleteFunc(p.env, func(entry string) bool { return strings.HasPrefix(entry, "TF_DISABLE_PLUGIN_TLS=") })
	p.write(map[string]string{".driftbot.yaml": ""})
	for i := range 4 {
		name := fmt.Sprint("stack", i)
		settings := "resource \"kubernetes_config_map_v1\" \"settings\" {\n metadata { name = \"" + name + "\" }\n}\n"
		p.write(map[string]string{name + "/main.tf": strings.Replace(release(name, "app", ""), "./", "../", 1) + settings})
		p.apply(name)
	}
	race(b, p.user, 3, "4 clean")
}
