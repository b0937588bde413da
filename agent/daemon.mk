# Checks of the daemon as it is shipped.
.PHONY: size protocol

DEBIAN += python3-msgpack

GO_FOR_BOARD := GOOS=linux GOARCH=arm GOARM=7 go build -ldflags='-s -w'
DAEMON_LIMIT := 16000000
PYTHON_WITH_MSGPACK ?= /usr/bin/python3

size: ## Check that the stripped ARM daemon is under 16 MB
	$(GO_FOR_BOARD) -o build/arm/ ./agent/cmd/lightloopd
	@bytes=$$(wc -c <build/arm/lightloopd); echo "lightloopd for ARM: $$bytes bytes of $(DAEMON_LIMIT)"; ((bytes < $(DAEMON_LIMIT)))

protocol: ## Run the Python client of docs/protocol.md against the daemon
	PYTHON=$(PYTHON_WITH_MSGPACK) go test $(TESTFLAGS) -tags python -count 1 -run Python ./agent/cmd/lightloopd
