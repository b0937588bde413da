# Everything built goes under build/. Each top-level folder adds its targets in a .mk file.
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:
.DEFAULT_GOAL := help
export CGO_ENABLED := 0
export PATH := $(CURDIR)/build/tools/bin:$(PATH)

.PHONY: help build demo test generate clean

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
	go test ./...

generate: ## Write the generated files again
	go generate ./...

clean: ## Remove build/
	rm -rf build

include $(wildcard */*.mk)
