SUMMARY = "The Lightloop agent"

inherit lightloop-files useradd

SRC_URI = "file://lightloopd file://lightloopd.service file://60-lightloop.rules"
COMPATIBLE_HOST = "arm.*-linux.*"

USERADD_PACKAGES = "${PN}"
USERADD_PARAM:${PN} = "--system --user-group --no-create-home --shell /sbin/nologin lightloop"
SYSTEMD_SERVICE:${PN} = "lightloopd.service"

# Go has linked and stripped it.
INHIBIT_PACKAGE_STRIP = "1"
INHIBIT_PACKAGE_DEBUG_SPLIT = "1"
INHIBIT_SYSROOT_STRIP = "1"
INSANE_SKIP:${PN} = "ldflags already-stripped"

do_install() {
    install -D -m 0755 ${S}/lightloopd ${D}${bindir}/lightloopd
    install -D -m 0644 ${S}/lightloopd.service ${D}${systemd_system_unitdir}/lightloopd.service
    install -D -m 0644 ${S}/60-lightloop.rules ${D}${nonarch_base_libdir}/udev/rules.d/60-lightloop.rules
}
