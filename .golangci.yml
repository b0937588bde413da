version: "2"
run:
  build-tags: [shared, qemu, rtl, mqtt, trial]
linters:
  default: standard
  enable: [depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    misspell:
      locale: UK
      mode: restricted
    depguard:
      rules:
