# Long and rough use of the built programs. docs/benchmarks.md and docs/testing.md give the methods.
.PHONY: trials soak fuzz fuzz-arm bench bench-peer bench-commands bench-coverage

DEBIAN += util-linux

TRIAL := go test -tags trial -count 1 -timeout 0 ./host/internal/trial
KILLS ?= 50
SOAK ?= 10m
FUZZTIME ?= 30s
FUZZ ?= .
CELLS ?= .
PYTHON ?= python3

trials: build ## Kill the daemon KILLS times, and push it past each limit under a memory cap
	$(TRIAL) $(TESTFLAGS) -kills $(KILLS)

soak: ## Check every answer to 50 clients on the rough twin, for SOAK
	$(TRIAL) -run '^$$' -bench Soak -benchtime 1x -soak $(SOAK)

EACH_FUZZ = git grep -oE '^func Fuzz\w+' -- '*_test.go' | sed 's|/[^/]*:func | |' | grep -E '$(FUZZ)' | while read -r package target

fuzz: ## Fuzz each decoder and parser whose package or name matches FUZZ, for FUZZTIME
	$(EACH_FUZZ); do go test "./$$package" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s $(TESTFLAGS); done

# Go keeps the inputs that it found in its cache, and replays those that are in a package's testdata.
fuzz-arm: ## Replay as a Cortex-A9 the inputs that fuzz has found
	$(EACH_FUZZ); do \
		rm -rf build/_replay && mkdir -p build && cp -r "$$package" build/_replay && mkdir -p build/_replay/testdata/fuzz; \
		cp -r "$$(go env GOCACHE)/fuzz/$$(go list -m)/$$package/$$target" build/_replay/testdata/fuzz; \
		GOOS=linux GOARCH=arm go test -c -o build/_replay/test "./$$package"; \
		echo "$$target: $$(ls "build/_replay/testdata/fuzz/$$target" | wc -l) inputs"; \
		(cd build/_replay && $(CORTEX_A9) ./test -test.run "^$$target\$$"); done

bench: bench-arm bench-kernels bench-stream bench-commands bench-peer ## Run every benchmark of speed

bench-peer: build ## Race ReservoirPy, which PYTHON must be able to import
	$(TRIAL) -run '^$$' -bench Peer -benchtime 5x -peer '$(PYTHON) $(dir $(LIGHTLOOP_DATA))peer.py'

bench-commands: build ## Time each command and the Go client at the sizes that match CELLS
	$(TRIAL) -run '^$$' -bench 'Command|Client' -benchtime 300ms -cells '$(CELLS)'

bench-coverage: build ## Measure how often the intervals hold on the public series
	$(TRIAL) -run '^$$' -bench Coverage -benchtime 1x
