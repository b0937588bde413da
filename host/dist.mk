# Release archives and Debian packages, in build/dist. The version is the tag, or else the commit.
VERSION ?= $(shell git describe --tags --match 'v[0-9]*' --exact-match 2>/dev/null | sed 's/^v//' | grep . || \
	TZ=UTC git log -1 --date=format-local:%Y%m%d%H%M --format=0.0.0+git%cd.%h 2>/dev/null || echo 0.0.0)
VERSION := $(VERSION)
MAINTAINER ?= The Lightloop project <root@localhost>

DEBIAN += zip fakeroot time

DIST := build/dist
STAGE := build/stage
NFPM_VERSION := v2.46.3
NFPM := build/tools/nfpm-$(NFPM_VERSION)/nfpm
PROGRAMS := ./host/cmd/lightloop ./agent/cmd/lightloopd
SERVICE := petalinux/meta-lightloop/recipes-apps/lightloopd/files

archive = $(DIST)/lightloop-$(VERSION)-$(1).$(if $(findstring windows,$(1)),zip,tar.gz)
deb = $(DIST)/lightloop_$(VERSION)_$(1).deb
RELEASE := $(foreach p,linux-amd64 linux-arm64 linux-arm darwin-amd64 darwin-arm64 windows-amd64 windows-arm64,$(call archive,$(p))) \
	$(call deb,amd64) $(call deb,armhf)

# Go knows what is out of date, so the programs are always offered to it.
.PHONY: dist test-install big-file dist-force
.PRECIOUS: $(STAGE)/%/lightloop-$(VERSION)

dist: $(RELEASE) ## Build archives for Linux, macOS and Windows, and .deb packages for amd64 and armhf
	cd $(DIST) && sha256sum $(notdir $^) > SHA256SUMS

test-install: $(call archive,linux-amd64) $(call deb,amd64) ## Train and predict after installing from the archive, the .deb and git
	host/packaging/test-install.sh $(VERSION) $^

# The agent runs in the same process here, so the figure bounds the host's share.
big-file: build ## Train on a 1 GB file, and fail if the process takes 100 MB
	folder=$$(mktemp -d -p build) && trap 'rm -rf "$$folder"' EXIT && \
	build/lightloop example --rows 9100000 --columns 16 > $$folder/big.csv && wc -c $$folder/big.csv && \
	LIGHTLOOP_HOME=$$folder env time -f %M -o $$folder/peak build/lightloop train $$folder/big.csv --target 1 --name big --nodes 100 --tune off && \
	echo "peak memory: $$(cat $$folder/peak) KiB" && test "$$(cat $$folder/peak)" -lt 97656

$(NFPM):
	GOBIN=$(abspath $(@D)) go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)

# What every platform's package holds beside the programs.
$(STAGE)/share: dist-force
	rm -rf $@ && mkdir -p $@/completion
	go build -trimpath -o $(STAGE)/ ./host/cmd/lightloop
	for shell in bash zsh fish powershell; do $(STAGE)/lightloop completion $$shell > $@/completion/$$shell; done
	cp -r $(wildcard README.md CHANGELOG.md) docs $@
	for os in linux darwin windows; do GOOS=$$os go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' $(PROGRAMS); done | \
		sort -u | while read -r module folder; do \
		printf '\n==== %s\n\n' "$$module"; find "$$folder" -maxdepth 1 -type f -iregex '.*/\(licen.e\|copying\|notice\).*' -exec cat {} +; done > $@/THIRD-PARTY.txt

$(STAGE)/%/lightloop-$(VERSION): $(STAGE)/share
	rm -rf $(@D) && mkdir -p $(@D) && cp -r $< $@
	GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) GOARM=7 go build -trimpath -o $@/ \
		-ldflags '-s -w -X $(shell go list -m)/agent/api.Version=$(VERSION)' $(PROGRAMS)

$(DIST)/lightloop-$(VERSION)-%.tar.gz: $(STAGE)/%/lightloop-$(VERSION)
	mkdir -p $(@D) && tar -czf $@ --owner=0 --group=0 --numeric-owner -C $(<D) $(<F)

$(DIST)/lightloop-$(VERSION)-%.zip: $(STAGE)/%/lightloop-$(VERSION)
	mkdir -p $(@D) && rm -f $@ && cd $(<D) && zip -qr $(abspath $@) $(<F)

# A PC has no fabric, so its agent runs the twin.
$(call deb,amd64): TWIN := digital
$(call deb,amd64): $(STAGE)/linux-amd64/lightloop-$(VERSION)
$(call deb,armhf): $(STAGE)/linux-arm/lightloop-$(VERSION)
$(call deb,amd64) $(call deb,armhf): | $(NFPM)
	sed -e 's/^twin = ""/twin = "$(TWIN)"/' -e 's/^socket_mode = .*/socket_mode = 0o660/' agent/cmd/lightloopd/lightloopd.toml > $(<D)/lightloopd.toml
	mkdir -p $(@D) && ARCH=$(basename $(lastword $(subst _, ,$@))) VERSION=$(VERSION) MAINTAINER='$(MAINTAINER)' STAGE=$< \
		SETTINGS=$(<D)/lightloopd.toml SERVICE=$(SERVICE) $(NFPM) package --config host/packaging/nfpm.yaml --target $@
