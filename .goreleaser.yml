# `make dist` runs this. One commit and one Go version give the same bytes: no
# path, owner or time of the machine enters an archive.
version: 2
project_name: tempter

# GoReleaser's working files stay here; `make dist` copies out the release.
dist: bin/goreleaser

# Keep the flags in step with the Makefile's, which `sam build` uses.
builds:
  - id: cli
    main: ./cmd/tempter
    binary: tempter
    goos: [linux, darwin, windows]
    ldflags: ['-s -w -X main.version={{ envOrDefault "VERSION" .Tag }}']
    <<: &build
      goarch: [amd64, arm64]
      goamd64: [v2]
      env: [CGO_ENABLED=0]
      flags: [-trimpath, -buildvcs=false]
      mod_timestamp: "946684800" # 2000-01-01, as for the README below
  - id: solve
    main: ./functions/solve
    <<: &function
      <<: *build
      binary: bootstrap
      goos: [linux]
      tags: [lambda.norpc]
      ldflags: ['-s -w -X example.com/tempter/internal/lambda/metric.version={{ envOrDefault "VERSION" .Tag }}']
  - id: grade
    main: ./functions/grade
    <<: *function

archives:
  - id: cli
    ids: [cli]
    name_template: tempter_{{ .Os }}_{{ .Arch }}
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    builds_info: &executable
      owner: root
      group: root
      mode: 0755
    files:
      - src: README.md
        info:
          <<: *executable
          mode: 0644
          mtime: "2000-01-01T00:00:00Z"
  - id: solve
    ids: [solve]
    name_template: lambda_solve_{{ replace .Arch "amd64" "x86_64" }}
    <<: &functionZip
      formats: [zip]
      builds_info: *executable
      files: [none*] # matches nothing; an empty list would add the README
  - id: grade
    ids: [grade]
    name_template: lambda_grade_{{ replace .Arch "amd64" "x86_64" }}
    <<: *functionZip

checksum:
  name_template: checksums.txt

# Nothing is published from here, so no remote is needed.
release:
  disable: true
