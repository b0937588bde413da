SUMMARY = "The Lightloop fabric, loaded at each boot"

inherit lightloop-files

SRC_URI = "file://lightloop.bit file://lightloop-bitstream.service"
PACKAGE_ARCH = "${MACHINE_ARCH}"
RDEPENDS:${PN} = "lightloopd"
SYSTEMD_SERVICE:${PN} = "lightloop-bitstream.service"
FILES:${PN} += "${datadir}/lightloop"

do_install() {
    install -D -m 0644 ${S}/lightloop.bit ${D}${datadir}/lightloop/lightloop.bit
    install -D -m 0644 ${S}/lightloop-bitstream.service ${D}${systemd_system_unitdir}/lightloop-bitstream.service
}
