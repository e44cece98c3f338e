SHELL := bash
.SHELLFLAGS := -o pipefail -c
export PATH := $(CURDIR)/.tools/bin:$(PATH)

GOTESTFLAGS ?=
BENCH ?= Ratio
FUZZTIME ?= 20s

.PHONY: build demo test-fast test test-race test-ansible test-repeats lint test-schemas test-puppetdb test-image test-release bench fuzz generate clean

build: ## Build bin/driftbot
	go build -o bin/driftbot ./cmd/driftbot

demo: build ## Show an issue, an adoption and an apply on a throwaway Gitea; KEEP=1 leaves it up for browsing
	@scripts/install-tools demo || true
	@go run ./internal/lab/demo $(if $(KEEP),-keep)

# Linking takes most of this time. The rest is less with rarer garbage collection, and without other people's data.
test-fast: ## Run the tests that need only Go
	DRIFTBOT_TEST_DATA= GOGC=400 go test -short -vet=off $(GOTESTFLAGS) ./...

test: ## Run the tests; those whose programs cannot be had are skipped by name, or fail with CI=true
	@scripts/install-tools test || [ "$$CI" != true ]
	@scripts/run-tests $(GOTESTFLAGS)

# The detector needs every library compiled again, which is quicker with no optimizing and no debugger's tables.
RACE = -race -count=1 -vet=off -gcflags='all=-N -l -dwarf=false'

# To run the whole suite with the detector, use make test GOTESTFLAGS=-race.
test-race: export GORACE = atexit_sleep_ms=0
test-race: ## Run the tests of serving, sweeping and interrupting with the race detector
	go test $(RACE) ./internal/bot/fleet ./internal/forge/rest ./internal/system/proc ./internal/scan ./internal/bot/server
	go test $(RACE) -run 'Serve|Webhook|Deliveries|Sweep|AnInterruptedApply' ./cmd/driftbot

test-ansible: ## Run all of Ansible's tests with its oldest version too
	@scripts/install-tools test
	go test -count=1 -vet=off -timeout 20m ./internal/scan/ansible -oldest

test-repeats: ## Run on Gitea too the stories that make test runs only on the fake GitHub
	@scripts/install-tools test
	DRIFTBOT_TEST_REPEATS=1 go test -count=1 -vet=off -run 'TheReplyToEachWriteIsDropped|ADeploymentChangedByHandIsAdopted' ./internal/bot ./cmd/driftbot

TYPED_PYTHON = $(filter-out %/callback.py %/hooks.py,$(wildcard internal/scan/ansible/*.py))

lint: ## Run gofmt, go vet, golangci-lint, ruff and mypy
	@scripts/install-tools lint
	@unformatted=$$(gofmt -l cmd internal deploy docs); [ -z "$$unformatted" ] || { echo "not formatted: $$unformatted"; exit 1; }
	@! grep -rniE --include='*.go' --exclude='*_test.go' 'tofu|terraform|terragrunt|puppet|ansible' \
		internal/{chatops,drift/assess,issue,render} internal/{bot,hazard}/*.go || { echo "only an engine's own package may name it"; exit 1; }
	go vet -tags schemas,puppetdb,image,release ./...
	golangci-lint run --disable govet --build-tags schemas,puppetdb,image,release
	ruff check --no-cache $(TYPED_PYTHON)
	mypy --cache-dir /dev/null --ignore-missing-imports --disallow-untyped-defs $(TYPED_PYTHON)

test-schemas: ## Hold the catalog against the real AWS, Google and Azure providers
	@scripts/install-tools schemas
	go test -count=1 -vet=off -tags schemas -run Schemas ./internal/hazard/catalog

test-puppetdb: ## Test against a real PuppetDB (Debian: puppetdb, postgresql, puppet-terminus-puppetdb)
	go test -count=1 -tags puppetdb -run PuppetDB ./internal/scan/puppet/...

test-image: ## Build the image with Buildah and scan with it (Debian: buildah, debootstrap)
	@scripts/install-tools demo
	go test -count=1 -timeout 30m -tags image -run Image ./deploy/...

test-release: ## Build the release archives and run them outside the checkout
	@scripts/install-tools demo release
	go test -count=1 -timeout 30m -tags release -run Release ./deploy/...

bench: ## Print the ratios in docs/reference/performance.md
	@scripts/install-tools test || true
	go test -p 1 -run '^$$' -bench '$(BENCH)' -benchtime 1x -timeout 60m ./... | grep --line-buffered -Ev '^(\?|PASS|ok|goos|goarch)'

fuzz: ## Run every fuzz target for FUZZTIME
	@set -e; grep -rEo --include='*_test.go' '^func Fuzz\w+' cmd internal | while IFS=': ' read -r file _ target; do \
		echo "== $$target"; go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x "./$$(dirname "$$file")"; \
	done

generate: ## Rewrite the files that are made from the code
	go test ./internal/cli/builtin ./internal/config -update
	go test ./cmd/driftbot -run Golden -update

clean: ## Remove what the other targets made
	rm -rf bin dist .tools
