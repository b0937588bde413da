# Streams and pipelines. Debian puts the broker in /usr/sbin.
.PHONY: test-mqtt bench-stream

DEBIAN += mosquitto

test-mqtt bench-stream: export PATH := $(PATH):/usr/sbin

test-mqtt: ## Test the pipelines against a real Mosquitto on loopback
	go test $(TESTFLAGS) -tags mqtt -count 1 -run MQTT ./agent/cmd/lightloopd

bench-stream: build ## Measure streams: round trips, MQTT, learning against RLS, channel equalisation
	go test -run '^$$' -bench RoundTrip -benchtime 10000x ./agent/cmd/lightloopd
	go test -tags mqtt -run '^$$' -bench MQTT -benchtime 1x -timeout 0 ./agent/cmd/lightloopd
	go test -run '^$$' -bench 'AgainstRLS|TenMillionRows' -benchtime 1x ./agent/internal/online
	build/lightloop bench channel
