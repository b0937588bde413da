SUMMARY = "The Lightloop appliance: a read-only root and a data partition"

inherit core-image

IMAGE_INSTALL = "packagegroup-core-boot lightloopd lightloop-bitstream lightloop-data"

# The serial console is the only shell, and whoever can reach it can also take the SD card.
IMAGE_FEATURES = "read-only-rootfs empty-root-password serial-autologin-root"

IMAGE_FSTYPES = "wic"
WKS_FILE = "lightloop.wks"
IMAGE_BOOT_FILES = "boot.bin boot.scr uImage system.dtb"
do_image_wic[depends] += "virtual/boot-bin:do_deploy virtual/kernel:do_deploy virtual/dtb:do_deploy u-boot-xlnx-scr:do_deploy"
