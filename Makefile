# Everything built goes under build/. Each top-level folder adds its targets in .mk files, and the
# programs that they need to DEBIAN or CONDA.
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
.DEFAULT_GOAL := help
export CGO_ENABLED := 0
export GOFLAGS += -trimpath
export PATH := $(CURDIR)/build/tools/bin:$(PATH)
export LIGHTLOOP_DATA ?= $(abspath ../shared/data)

DEBIAN := shellcheck
CONDA := golangci-lint=2.12 ruff mypy numpy

.PHONY: help build demo test test-data race lint generate check-generated tools clean

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sort | awk -F ':.*## ' '{ printf "%-16s %s\n", $$1, $$2 }'

build: ## Build lightloop and lightloopd into build/
	go build -o build/ ./host/cmd/lightloop ./agent/cmd/lightloopd

demo: export LIGHTLOOP_HOME := build/demo
demo: build ## Train and predict on a small generated series
	build/lightloop example > build/ring.csv
	build/lightloop train build/ring.csv --name ring --force
	build/lightloop predict ring build/ring.csv | tail -n 5

test: ## Run the tests that need only Go
	go test $(TESTFLAGS) ./...

test-data: ## Also run the tests that read the public data in LIGHTLOOP_DATA
	go test $(TESTFLAGS) -tags shared ./...

race: ## Run the tests under the race detector, which needs a C compiler
	CGO_ENABLED=1 go test -race -short -timeout 30m ./...

PYTHON_FILES = $(shell git ls-files '*.py')

lint: lint-rtl lint-layer ## Run every linter and type check
	golangci-lint run
	ruff check --no-cache $(PYTHON_FILES)
	mypy --cache-dir build/mypy $(PYTHON_FILES)
	shellcheck $$(git grep -lE '^#!.*(/| )(ba)?sh$$')

generate: ## Write the generated files again
	go generate ./...

check-generated: check-kernels ## Check that generated files and go.mod are current
	go mod tidy -diff

tools: ## Install what the checks need, from Debian and, with micromamba, from conda-forge
	dpkg-query -W -f '$${db:Status-Status}\n' $(DEBIAN) 2>&1 | (! grep -qvx installed) || { \
		$(AS_ROOT) apt-get update -qq && \
		$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(sort $(DEBIAN)); }
	micromamba create -y -q -p $(abspath build/conda) --override-channels -c conda-forge $(CONDA)
	mkdir -p build/tools/bin
	ln -sft build/tools/bin $(addprefix ../../conda/bin/,golangci-lint ruff mypy yosys yosys-abc)

AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

clean: ## Remove build/
	rm -rf build

include $(wildcard */*.mk)
