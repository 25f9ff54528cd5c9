#!/usr/bin/env bash
# Tries the last commit as a newcomer would, in fresh roots of Debian 12 and 13. Run it as root on Debian 12, with
# debootstrap and micromamba.
#
#   tests/release/fresh_roots.sh FOLDER [STEP...]
#
# bookworm, trixie  A user with sudo runs the README's two commands and makes the package. In a second root that package
#                   alone runs the main job, and the example is built against it.
# carry             Each of those second roots asks, checks and edits the other's stores.
# wheel             A wheel that is built here runs in a root of Debian 13 that has only Python.
#
# FOLDER keeps the base systems and the downloaded packages for the next run.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
folder=$(realpath "${1:?usage: $0 FOLDER [bookworm] [trixie] [carry] [wheel]}")
shift

# A root is named as RELEASE/PURPOSE.
home_in() { echo "$folder/$1/home/newcomer"; }

make_root() {
  local release=${1%/*} root=$folder/$1
  mkdir -p "$folder/$release/downloads"
  if [[ ! -d $folder/$release/base ]]; then
    debootstrap --variant=minbase --include=sudo "$release" "$folder/$release/base.new"
    mv "$folder/$release/base"{.new,}
  fi
  rm -rf --one-file-system "$root"
  cp -a "$folder/$release/base" "$root"
  echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/throwaway"
  # The root reaches the network as this machine does, which may be through a proxy with an authority of its own.
  cp /etc/hosts /etc/resolv.conf "$root/etc"
  cp -a --parents /usr/local/share/ca-certificates "$root"
  echo 'debconf debconf/frontend select Noninteractive' | chroot "$root" debconf-set-selections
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
    mount --bind "$0/../downloads" "$0/var/cache/apt/archives"
    exec chroot "$0" su --login newcomer --command "set -exo pipefail; $1"' "$root" "$script" </dev/null
}

try_source() {
  make_root "$1/source"
  git -C "$checkout" archive --prefix=freshet/ HEAD | tar -x -C "$(home_in "$1/source")"
  as_newcomer "$1/source" <<'END'
cd freshet
time scripts/demo
time scripts/test
scripts/install package
cpack --config build/CPackConfig.cmake
END
}

try_package() {
  make_root "$1/package"
  cp "$(home_in "$1/source")"/freshet/build/{freshet_*.deb,foldoc.jsonl} "$checkout/tests/release/new_letters.jsonl" \
    "$(home_in "$1/package")"
  as_newcomer "$1/package" <<'END'
sudo apt-get update -qq
sudo apt-get install -y -qq --no-install-recommends ./freshet_*.deb >/dev/null
mkdir stores
for language in en de el uk; do freshet ingest stores/$language foldoc.jsonl new_letters.jsonl --language $language; done
freshet check stores/en
freshet neighbors stores/en compiler
sudo apt-get install -y -qq --no-install-recommends cmake g++ make >/dev/null
cmake -S /usr/share/doc/freshet/examples -B example
cmake --build example
example/live_query store compiler <foldoc.jsonl
END
}

# After the same edits and a settle, a carried store must be the one that was written there.
carry() {
  local home
  home=$(home_in "$2/package")
  rm -rf "$home"/{carried,own}
  cp -a "$(home_in "$1/package")/stores" "$home/carried"
  cp "$(home_in "$1/package")/foldoc.jsonl" "$home/carried" # Each release has its own edition.
  as_newcomer "$2/package" <<'END'
answers() { freshet search $1 'optimising compiler'; freshet word $1 compilers | grep -v ^epoch; freshet show $1 ɤ; }
contents() { freshet info $1 --json | grep -oE '"(articles|tokens|words|fingerprint)": ?[^,]*'; }
mkdir own
for language in en de el uk; do
  freshet ingest own/$language carried/foldoc.jsonl new_letters.jsonl --language $language
  freshet check carried/$language
  freshet neighbors carried/$language compiler
  for store in {carried,own}/$language; do
    answers $store
    sed 's/Old/New/' new_letters.jsonl | freshet ingest $store -
    freshet remove $store --title Haskell
    freshet check $store
    freshet settle $store
    { contents $store; answers $store; } >$store.txt
  done
  diff {carried,own}/$language.txt
done
END
}

# The server's certificate is trusted where Debian keeps such, and then only where Fedora does.
try_wheel() {
  make_root trixie/wheel
  cp "$("$checkout/scripts/wheels" 3.13)" "$checkout/tests/release/new_letters.jsonl" "$(home_in trixie/wheel)"
  as_newcomer trixie/wheel <<'END'
sudo apt-get update -qq
sudo apt-get install -y -qq --no-install-recommends ca-certificates python3-numpy python3-venv >/dev/null
python3 -m venv --system-site-packages env
env/bin/pip install -q --no-index freshet-*.whl
openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost -keyout key.pem -out own.crt
openssl s_server -quiet -WWW -key key.pem -cert own.crt -accept 127.0.0.1:18443 &
until openssl s_client -connect 127.0.0.1:18443 &>/dev/null; do kill -0 $!; sleep 0.1; done
url=https://localhost:18443/new_letters.jsonl
if env/bin/freshet ingest untrusted $url; then exit 1; fi

sudo cp own.crt /usr/local/share/ca-certificates
sudo update-ca-certificates
env/bin/python -c "import freshet; assert freshet.ingest('debian', '$url').search('vowel')[0].title == 'ɤ'"
sudo rm -r /etc/ssl/certs
sudo install -D own.crt /etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem
env/bin/freshet ingest fedora $url
env/bin/freshet check fedora
END
}

(($# > 0)) || set -- bookworm trixie carry wheel
for step; do
  case $step in
    bookworm | trixie)
      try_source "$step"
      try_package "$step"
      ;;
    carry)
      carry bookworm trixie
      carry trixie bookworm
      ;;
    wheel) try_wheel ;;
    *)
      echo "There is no step '$step'. The steps are: bookworm trixie carry wheel" >&2
      exit 2
      ;;
  esac
  echo "=== $step passed, after $SECONDS s in all"
done
