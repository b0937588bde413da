# For recipes that only install local files, which they find in ${S}.

LICENSE = "CLOSED"
FILESEXTRAPATHS:prepend = "${LIGHTLOOP_FILES}:"

# Local files unpack into WORKDIR up to Yocto 5.0, and into UNPACKDIR from 5.1.
S = "${@d.getVar('UNPACKDIR') or d.getVar('WORKDIR')}"

inherit features_check systemd
REQUIRED_DISTRO_FEATURES = "systemd"
