#!/bin/bash
# Builds the emulated board's kernel from Debian's source, unless the cache has it, and prints the
# folder that holds zImage and the Zedboard's device tree sources.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source=${KERNEL_SOURCE:-/usr/src/linux-source-6.1.tar.xz}
fragments=("$here/kernel.cfg" "$here/../meta-lightloop/recipes-kernel/linux/files/lightloop.cfg")

options() { grep -h CONFIG_ "${fragments[@]}"; }

[[ -f $source ]] || { echo "$source is missing: run make tools" >&2; exit 1; }
key=$({ options; cat "$source"; } | sha256sum | cut -c1-16)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/lightloop/kernel-$key

if [[ ! -d $cache ]]; then
	echo "building the guest kernel into $cache" >&2
	mkdir -p "$(dirname "$cache")"
	work=$(mktemp -d "$cache.XXXXXX")
	trap 'rm -rf "$work"' EXIT
	cd "$work"
	tar -xf "$source" --strip-components=1 --exclude='*/drivers/gpu/drm/amd/include'
	export ARCH=arm CROSS_COMPILE=arm-linux-gnueabihf- MAKEFLAGS=
	make -s tinyconfig >/dev/null
	options >>.config
	make -s olddefconfig 2>/dev/null # it warns of each option that overrides tinyconfig
	if options | grep '^CONFIG' | grep -vxFf .config >&2; then
		echo "the kernel dropped the options above: add what they depend on" >&2
		exit 1
	fi
	# -O1 is the least that Linux builds with, and the quickest.
	make -s -j"${KERNEL_JOBS:-$(nproc)}" KCFLAGS='-O1 -w -pipe' zImage >&2
	mkdir built
	cp .config arch/arm/boot/zImage arch/arm/boot/dts/zynq-{zed.dts,7000.dtsi} built
	mv -T built "$cache"
fi
echo "$cache"
