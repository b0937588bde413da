SUMMARY = "Keeps Lightloop's settings, key and models on the data partition of a read-only system"

inherit lightloop-files

SRC_URI = "file://lightloopd.toml file://data.conf file://tmpfiles.conf file://watchdog.conf"
RDEPENDS:${PN} = "lightloopd e2fsprogs-e2fsck"
FILES:${PN} += "/data ${datadir}/lightloop ${systemd_unitdir} ${nonarch_libdir}/tmpfiles.d"

do_install() {
    install -d ${D}/data ${D}${sysconfdir}/lightloop
    install -D -m 0644 ${S}/lightloopd.toml ${D}${datadir}/lightloop/lightloopd.toml
    ln -s /data/lightloopd.toml ${D}${sysconfdir}/lightloop/lightloopd.toml
    install -D -m 0644 ${S}/data.conf ${D}${systemd_system_unitdir}/lightloopd.service.d/data.conf
    install -D -m 0644 ${S}/tmpfiles.conf ${D}${nonarch_libdir}/tmpfiles.d/lightloop.conf
    install -D -m 0644 ${S}/watchdog.conf ${D}${systemd_unitdir}/system.conf.d/lightloop.conf
}
