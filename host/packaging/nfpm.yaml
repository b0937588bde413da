# The Debian package. host/dist.mk sets the variables.
name: lightloop
arch: ${ARCH}
version: ${VERSION}
version_schema: none
maintainer: ${MAINTAINER}
section: science
priority: optional
description: |
  Opto-electronic reservoir computer for time series
  The lightloop command trains models on a series and predicts it. The
  lightloopd service computes them, on a Zynq's fabric or on a twin of it.
depends: [passwd]
umask: 0o022
contents:
  - { expand: true, src: "${STAGE}/lightloop", dst: /usr/bin/lightloop }
  - { expand: true, src: "${STAGE}/lightloopd", dst: /usr/bin/lightloopd }
  - { expand: true, src: "${SETTINGS}", dst: /etc/lightloop/lightloopd.toml, type: config }
  - { expand: true, src: "${SERVICE}/lightloopd.service", dst: /usr/lib/systemd/system/lightloopd.service }
  - { expand: true, src: "${SERVICE}/60-lightloop.rules", dst: /usr/lib/udev/rules.d/60-lightloop.rules }
  - { expand: true, src: "${STAGE}/completion/bash", dst: /usr/share/bash-completion/completions/lightloop }
  - { expand: true, src: "${STAGE}/completion/zsh", dst: /usr/share/zsh/vendor-completions/_lightloop }
  - { expand: true, src: "${STAGE}/completion/fish", dst: /usr/share/fish/vendor_completions.d/lightloop.fish }
  - { expand: true, src: "${STAGE}/docs", dst: /usr/share/doc/lightloop/docs }
  - { expand: true, src: "${STAGE}/THIRD-PARTY.txt", dst: /usr/share/doc/lightloop/THIRD-PARTY.txt }
scripts:
  postinstall: host/packaging/postinst
  preremove: host/packaging/prerm
  postremove: host/packaging/postrm
