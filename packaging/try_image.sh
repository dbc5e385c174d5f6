#!/usr/bin/env bash
# try_image.sh CHANNEL FOLDER [COMMAND...]: runs the Dockerfile's steps without Docker, each stage in a
# fresh Debian root under FOLDER. Then it runs the command, or main_job.sh, as the image's user.
# It needs root, debootstrap and micromamba. FOLDER/debian is kept for the next run.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
context=$(readlink -e "${1:?usage: try_image.sh CHANNEL FOLDER [COMMAND...]}")
folder=$(readlink -m "${2:?name a folder for the roots}")
shift 2

fail() {
  echo "try_image.sh: $1" >&2
  exit 2
}

# The mounts belong to a namespace of the command's own, and end with it.
inside() {
  local name uid gid home
  IFS=: read -r name _ uid gid _ home _ < <(grep "^$user:" "$root/etc/passwd")
  # shellcheck disable=SC2016 # the inner shell expands it
  unshare --mount sh -c 'mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec "$@"' \
    "$root" chroot "--userspec=$uid:$gid" "$root" \
    env -i -C "$directory" "HOME=$home" "USER=$name" "${variables[@]}" "$@"
}

step_FROM() {
  root=$folder/stage-${3:-final} user=root directory=/
  variables=(PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin)
  rm -rf --one-file-system "$root"
  case $1 in
    debian:12-slim)
      if [[ ! -d $folder/debian ]]; then
        debootstrap --variant=minbase bookworm "$folder/debian.part"
        mv "$folder/debian.part" "$folder/debian"
      fi
      cp -a "$folder/debian" "$root"
      ;;
    mambaorg/micromamba:*) # this machine's copies stand in for the two files that it supplies
      install -D "$(command -v micromamba)" "$root/bin/micromamba"
      install -D -m 644 {,"$root"}/etc/ssl/certs/ca-certificates.crt
      ;;
    *) fail "there is no stand-in for the image $1" ;;
  esac
}

step_COPY() {
  local from=$context
  if [[ $1 == --from=* ]]; then from=$folder/stage-${1#*=} && shift; fi
  (($# == 2)) || fail "COPY takes one source here"
  mkdir -p "$(dirname "$root/$2")"
  cp -a --no-target-directory "$from/$1" "$root/$2"
}

step_RUN() { inside sh -c "$text"; }

# shellcheck disable=SC2016 # the image's shell expands it
step_ENV() { mapfile -t variables < <(inside sh -c "export $text; env -u HOME -u USER -u PWD"); }

# A variable of this script's environment takes the place of --build-arg.
step_ARG() {
  local name=${1%%=*}
  variables+=("$name=${!name-${1#*=}}")
}

step_USER() { user=$1; }

step_WORKDIR() { mkdir -p "$root/$1" && directory=$1; }

step_CMD() { :; }

mkdir -p "$folder"
# shellcheck disable=SC2162 # a backslash joins lines, as it does for Docker
while read -u 3 instruction text; do
  [[ $(type -t "step_$instruction") == function ]] || fail "$instruction is not imitated"
  echo "== $instruction $text"
  read -r -a words <<<"$text"
  "step_$instruction" "${words[@]}"
done 3< <(grep -vE '^\s*(#|$)' "$here/Dockerfile")

(($# > 0)) || set -- bash -c "$(<"$here/main_job.sh")"
inside "$@"
