# The board's Linux: emulated, and on a real SD card. docs/deployment.md says what each target shows.
.PHONY: qemu qemu-guest lint-layer image image-files

DEBIAN += qemu-system-arm linux-source-6.1 gcc-arm-linux-gnueabihf gcc libc6-dev flex bison bc xz-utils cpio \
	device-tree-compiler e2fsprogs systemd

LAYER := petalinux/meta-lightloop
GUEST := build/qemu
IMAGE_FILES := build/image/files

qemu: qemu-guest build ## Boot Zynq Linux under QEMU, and use the agent there from this host
	go build -tags qemu -o $(GUEST)/ ./agent/internal/board/zynq/player
	go test -tags qemu -count 1 -timeout 10m -v ./petalinux/qemu

qemu-guest:
	rm -rf $(GUEST) && mkdir -p $(GUEST)/root/etc
	kernel=$$(petalinux/qemu/kernel.sh) && ln -s "$$kernel" $(GUEST)/kernel
	for fabric in EMPTY LOADED; do \
		cpp -nostdinc -undef -x assembler-with-cpp -D$$fabric -I $(GUEST)/kernel -I $(LAYER)/recipes-bsp/device-tree/files \
			petalinux/qemu/board.dts | dtc -q -o $(GUEST)/$$fabric.dtb; \
	done
	$(GO_FOR_BOARD) -tags qemu -o $(GUEST)/root/ ./petalinux/qemu/init ./agent/cmd/lightloopd
	cp -r petalinux/qemu/etc $(GUEST)/root/etc/lightloop
	chmod -R a+rX $(GUEST)/root
	cd $(GUEST)/root && find . | cpio --quiet -o -H newc -R 0:0 >../initrd.cpio

# The units name a program that is not installed here, so systemd reads them in a root of their own.
lint-layer: ## Check the layer's systemd units
	rm -rf build/units
	install -D /bin/true build/units/usr/bin/lightloopd
	install -D -m 644 -t build/units/etc/systemd/system $(wildcard $(LAYER)/recipes-*/*/files/*.service)
	systemd-analyze verify --root build/units --recursive-errors no lightloopd.service lightloop-bitstream.service 2>&1 | (! grep .)
	systemd-analyze security --root build/units --offline true --threshold 25 lightloopd.service | tail -n 1

image-files: size ## Gather what the Yocto layer installs (needs make bitstream first)
	install -D -t $(IMAGE_FILES) build/arm/lightloopd build/bitstream/lightloop.bit
	sed -e '/^listen = /s/]/, ":7420"]/' -e 's|^state = .*|state = "/data/lightloop"|' \
		agent/cmd/lightloopd/lightloopd.toml >$(IMAGE_FILES)/lightloopd.toml

image: image-files ## Build the SD card with PetaLinux, as build/image/lightloop.wic
	petalinux/image.sh
