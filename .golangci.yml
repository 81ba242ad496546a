version: "2"
linters:
  default: standard
  enable:
    - misspell
    - unconvert
  exclusions:
    presets:
      - std-error-handling
  settings:
    errcheck:
      # It returns its receiver, for chaining.
      exclude-functions:
        - (*github.com/krait/krait/internal/object.Exception).SetField
    staticcheck:
      # Python's messages keep Python's capitals and punctuation.
      checks: [all, -ST1005, -QF1001, -QF1008]
formatters:
  enable:
    - gofmt
