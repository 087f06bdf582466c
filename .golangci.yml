version: "2"
run:
  build-tags: [aws, browser, deploy, icpc, mutants, sam]
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, modernize, noctx, nolintlint, revive, thelper, unconvert, unparam, usestdlibvars]
  settings:
    thelper: {test: {begin: false}}
    nolintlint: {require-explanation: true, require-specific: true}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
