version: 2
project_name: driftbot

builds:
  - main: ./cmd/driftbot
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE, README*, docs/*.md, docs/reference/*.md, deploy/systemd/*]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

# Everything stays in dist/. Whoever hosts the project chooses where to upload it.
release:
  disable: true
