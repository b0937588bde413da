FILESEXTRAPATHS:prepend := "${THISDIR}/files:"

# Only Linux's tree takes the nodes, not that of the first-stage boot loader's multiconfig.
EXTRA_DT_INCLUDE_FILES:append = "${@' lightloop.dtsi' if d.getVar('TARGET_OS').startswith('linux') else ''}"
