FILESEXTRAPATHS:prepend := "${THISDIR}/files:"

SRC_URI:append = " file://lightloop.cfg file://lightloop-system.cfg"
