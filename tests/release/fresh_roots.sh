#!/usr/bin/env bash
# Tries the last commit as a newcomer would, in two fresh Debian 12 roots. Run it as root, with debootstrap.
#
#   tests/release/fresh_roots.sh FOLDER
#
# In the first root a user with sudo runs the README's two commands and makes the package. In the second that package
# alone runs the main job, and the example is built against it. FOLDER/base is kept for the next run.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
folder=$(realpath "${1:?usage: $0 FOLDER}")

make_root() {
  local root=$folder/$1
  rm -rf --one-file-system "$root"
  cp -a "$folder/base" "$root"
  # The root reaches the network as this machine does, which may be through a proxy with an authority of its own.
  cp /etc/hosts /etc/resolv.conf "$root/etc"
  cp -a --parents /usr/local/share/ca-certificates "$root"
  chroot "$root" useradd --create-home --shell /bin/bash newcomer
  echo 'newcomer ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/newcomer"
}

# Runs standard input as that user. The namespaces take their mounts and processes with them.
as_newcomer() {
  local root=$folder/$1 script
  script=$(cat)
  chroot "$root" chown -R newcomer: /home/newcomer
  # shellcheck disable=SC2016
  unshare --mount --pid --fork --kill-child bash -ec '
    mount --rbind "$0" "$0"
    mount --rbind /dev "$0/dev"
    mount -t proc proc "$0/proc"
    exec chroot "$0" su --login newcomer --command "set -ex; $1"' "$root" "$script" </dev/null
}

[[ -d $folder/base ]] || debootstrap --variant=minbase --include=sudo bookworm "$folder/base"

make_root source
git -C "$checkout" archive --prefix=freshet/ HEAD | tar -x -C "$folder/source/home/newcomer"
as_newcomer source <<'END'
cd freshet
time scripts/demo
time scripts/test
scripts/install package
cpack --config build/CPackConfig.cmake
END

make_root package
cp "$folder"/source/home/newcomer/freshet/build/{freshet_*.deb,foldoc.jsonl} "$folder/package/home/newcomer"
as_newcomer package <<'END'
sudo apt-get update -qq
sudo apt-get install -y -qq --no-install-recommends ./freshet_*.deb >/dev/null
freshet ingest wiki foldoc.jsonl
freshet check wiki
freshet neighbors wiki compiler
sudo apt-get install -y -qq --no-install-recommends cmake g++ make >/dev/null
cmake -S /usr/share/doc/freshet/examples -B example
cmake --build example
example/live_query store compiler <foldoc.jsonl
END
echo "Both roots passed."
