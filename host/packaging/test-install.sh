#!/bin/bash
# Installs Lightloop three ways into a scratch folder, and trains and predicts with each.
# Usage, from the checkout: test-install.sh VERSION ARCHIVE DEB
set -euo pipefail
version=$1 archive=$(realpath "$2") deb=$(realpath "$3") checkout=$PWD module=$(go list -m)
scratch=$(mktemp -d) daemon=
trap '[ -z "$daemon" ] || { kill "$daemon"; wait "$daemon"; } || true; rm -rf "$scratch"' EXIT
trap 'echo "test-install: line $LINENO failed: $BASH_COMMAND" >&2' ERR
set -o errtrace
cd "$scratch"

# use PROGRAM VERSION [SETTING...] runs the program with an empty home and only these settings.
use() {
	local home
	home=$(mktemp -d -p "$scratch")
	local run=(env -i "HOME=$home" "${@:3}" "$1")
	"${run[@]}" --version | grep -F "$2"
	"${run[@]}" example --rows 2000 > "$home/ring.csv"
	"${run[@]}" train "$home/ring.csv" --name ring --nodes 100 --tune off
	"${run[@]}" predict ring "$home/ring.csv" | awk -F, '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
		NR > 500 && $at["actual"] != "" { y = $at["actual"]; n++; sum += y; squares += y * y; error += (y - $at["prediction"]) ^ 2 }
		END { exit !(NR == 2001 && error < 0.1 * (squares - sum * sum / n)) }'
}

echo "== from the archive"
tar -xzf "$archive"
use "$scratch/lightloop-$version/lightloop" "$version"

echo "== from the .deb"
root=$scratch/root
mkdir -p "$root/etc" "$root/var/lib/dpkg"
touch "$root"/etc/{passwd,group}
# The empty tree has no record of the packages that this one depends on: the machine's own serve.
dpkg=(env "PATH=$PATH:/usr/sbin:/sbin" fakeroot dpkg --root="$root" --log=/dev/null --force-script-chrootless --force-depends)
"${dpkg[@]}" --install "$deb"
grep -q '^lightloop:' "$root/etc/passwd"
test -L "$root/etc/systemd/system/multi-user.target.wants/lightloopd.service"
grep -q __start_lightloop "$root/usr/share/bash-completion/completions/lightloop"
# The unit's program, with the packaged settings but for its paths and port.
program=$(sed -n 's/^ExecStart=//p' "$root/usr/lib/systemd/system/lightloopd.service")
"$root$program" --config "$root/etc/lightloop/lightloopd.toml" --state state --listen "unix:$scratch/agent.sock" --metrics '' &
daemon=$!
timeout 30 sh -c 'until [ -S agent.sock ]; do sleep 0.1; done'
use "$root/usr/bin/lightloop" "$version" "LIGHTLOOP_AGENT=unix:$scratch/agent.sock"
"${dpkg[@]}" --purge lightloop
test ! -e "$root/usr/bin/lightloop" -a ! -L "$root/etc/systemd/system/multi-user.target.wants/lightloopd.service"

echo "== by go install, from a local git URL"
git init -q repository
git -C "$checkout" ls-files -z | tar -c -C "$checkout" --null -T - | tar -x -C repository
git -C repository add -A
git -C repository -c user.name=test -c user.email=test@localhost commit -qm 'Copy the checkout'
commit=$(git -C repository rev-parse HEAD)
# A scratch module cache is fed from the machine's own, which go.sum has vouched for. With -trimpath, what
# has been compiled from either serves both.
modules="file://$(go -C "$checkout" env GOMODCACHE)/cache/download"
GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$scratch/repository.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
	GONOPROXY=$module GOPROXY=$modules GOSUMDB=off GOMODCACHE=$scratch/modules GOBIN=$scratch/bin \
	go install -trimpath -modcacherw "$module/host/cmd/lightloop@$commit"
use "$scratch/bin/lightloop" "${commit:0:12}"
echo "all three installs trained and predicted"
