version: "2"
run:
  timeout: 15m
linters:
  default: standard
  settings:
    errcheck:
      exclude-functions:
        # It returns its receiver, which is an error but no failure.
        - (*github.com/rewardkit/rewardkit/internal/py/runtime.Exception).With
    staticcheck:
      # ST1005: errors that stand for Python's exceptions keep Python's capitals.
      checks: [all, -ST1005]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
