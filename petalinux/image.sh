#!/bin/bash
# Makes a PetaLinux project around the fabric's hardware description, adds the layer, and builds the
# SD card. Run it through `make image`, with PetaLinux's settings.sh sourced.
set -euo pipefail
repository=$PWD
project=$repository/build/image/project

command -v petalinux-create >/dev/null || { echo "PetaLinux is not on PATH: source its settings.sh" >&2; exit 1; }

if [[ ! -e $project/configured ]]; then
	rm -rf "$project"
	(cd "$(dirname "$project")" && petalinux-create project --template zynq --name project)
	cd "$project"
	petalinux-config --silentconfig --get-hw-description "$repository/build/bitstream/lightloop.xsa"
	# The layer describes the fabric, so the generated nodes go.
	cat >>project-spec/configs/config <<-END
		CONFIG_SUBSYSTEM_MACHINE_NAME="zedboard"
		CONFIG_SUBSYSTEM_REMOVE_PL_DTB=y
		CONFIG_SUBSYSTEM_ROOTFS_EXT4=y
		CONFIG_SUBSYSTEM_SDROOT_DEV="/dev/mmcblk0p2"
		CONFIG_SUBSYSTEM_BOOTARGS_AUTO=n
		CONFIG_SUBSYSTEM_USER_CMDLINE="console=ttyPS0,115200 root=/dev/mmcblk0p2 ro rootwait"
		CONFIG_SUBSYSTEM_COPY_TO_TFTPBOOT=n
		CONFIG_USER_LAYER_0="$repository/petalinux/meta-lightloop"
	END
	echo CONFIG_Init-manager-systemd=y >>project-spec/configs/rootfs_config
	petalinux-config --silentconfig
	petalinux-config --silentconfig -c rootfs
	touch configured
fi

cd "$project"
petalinux-build -c lightloop-image
cp -L build/tmp/deploy/images/*/lightloop-image-*.rootfs.wic "$repository/build/image/lightloop.wic"
