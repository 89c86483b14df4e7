version: "2"
run:
  timeout: 15m
linters:
  default: standard
  settings:
    staticcheck:
      # ST1005: errors that stand for Python's exceptions keep Python's capitals.
      checks: [all, -ST1005]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
