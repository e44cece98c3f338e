package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// BenchmarkAdoptedShare applies two stacks, changes them as people do in the console, and counts what `adopt --write` resolves.
func BenchmarkAdoptedShare(b *testing.B) {
	lab.NeedProviders(b, "aws")
	for _, stack := range []string{"network-console", "identity-console"} {
		b.Run(stack, func(b *testing.B) {
			for b.Loop() {
				u := changedInTheConsole(b, stack)
				before := u.reportOf("scan", u.dir).Findings()
				b.Log(u.exits(0, "adopt", u.dir, "--write").stderr)
				after := slices.DeleteFunc(u.reportOf("scan", u.dir).Findings(), func(item drift.Item) bool { return item.Action == drift.Import })
				Equal(b, "new findings", len(drift.Without(drift.Addresses(after), drift.Addresses(before))), 0)

				outside := slices.DeleteFunc(before, func(item drift.Item) bool { return !item.Cause.FromOutside() })
				left := drift.Addresses(after)
				b.Log("left:", left)
				b.ReportMetric(float64(len(outside)), "outside")
				b.ReportMetric(float64(len(drift.Without(drift.Addresses(outside), left))), "adopted")
			}
		})
	}
}

// trail is left out, because the emulator cannot start one by its ARN.
var trail = regexp.MustCompile(`resource "aws_cloudtrail" [^}]*}\n`)

func changedInTheConsole(b *testing.B, stack string) *user {
	script := lab.ExternalData(b, "terraform", "aws", stack, "tamper.py")
	u := newUser(b, nil)
	cloud := u.startAWS()
	read := func(name string) string {
		return string(Try(os.ReadFile(filepath.Join("testdata", "aws", stack, name))).Must(b))
	}
	const recordedProxy = "http://127.0.0.1:5061"
	u.write(map[string]string{
		".gitignore":   ".terraform\n",
		"main.tf":      trail.ReplaceAllString(read("main.tf"), ""),
		"providers.tf": strings.ReplaceAll(read("providers.tf"), recordedProxy, cloud.URL),
	})
	server := Try(filepath.EvalSymlinks(Try(exec.LookPath("moto_server")).Must(b))).Must(b)
	python := filepath.Join(filepath.Dir(server), "python3") // the emulator's own has boto3
	u.setenv("AWS_DEFAULT_REGION=us-east-1")
	u.tool(".", python, "-c", `import boto3; boto3.client("s3").create_bucket(Bucket="acme-tfstate")`)
	u.apply(".")
	u.apply(".") // the emulator takes a bucket's tags only from an update
	lab.Commit(b, u.dir, "Add the stack")
	said := u.tool(".", python, script)
	lacks(b, strings.Replace(said, "FAILED stop_logging", "", 1), "FAILED")
	return u
}
