KERNEL := agent/internal/kernel
CORTEX_A9 := qemu-arm -cpu cortex-a9

DEBIAN += qemu-user llvm gcc libc6-dev

.PHONY: test-arm check-kernels bench-kernels bench-arm

test-arm: ## Run the agent's tests as a Cortex-A9, and the kernels' as 64-bit ARM, under qemu-user
	GOOS=linux GOARCH=arm LIGHTLOOP_TEST_EXEC='$(CORTEX_A9)' go test $(TESTFLAGS) -short -exec '$(CORTEX_A9)' ./agent/...
	GOOS=linux GOARCH=arm64 go test $(TESTFLAGS) -exec qemu-aarch64 ./$(KERNEL)

check-kernels: ## Check that the kernels' assembly is what their generators write
	rm -rf build/_kernel && mkdir -p build && cp -r $(KERNEL) build/_kernel
	go generate -C build/_kernel kernel.go
	diff -r $(KERNEL) build/_kernel

bench-kernels: ## Time each kernel, and give its share of this machine's limit
	go test ./$(KERNEL) -run '^$$' -bench Kernel -benchtime 200ms -cpu 1

bench-arm: build/count.so ## Count the agent's ARM instructions for each row, and estimate the kernels' cycles
	agent/count/rows
	agent/count/cycles $(KERNEL)/vector_arm.s

build/count.so: agent/count/count.c
	mkdir -p build
	$(CC) -O2 -Wall -Werror -shared -fPIC -o $@ $<
