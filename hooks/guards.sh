#!/bin/sh
# Starts Node only where a guard could fire. The argument is "all" before a call; at the other moments it lists the
# kinds of guard that have anything to do then.

key="^[\"']?guard[\"']? *:"
case ${1:-all} in
  all) wanted=$key ;;
  # A guard that someone spread over several lines may be of any kind.
  *) wanted="$key(.*on[\"']? *: *[\"']?($1)|(.*[^}[:space:]])?[[:space:]]*\$)" ;;
esac
# Only Node can read a lesson whose fields are indented or between braces, or that opens with the mark of UTF-16.
wanted="$wanted|^[ {]+[\"']?format[\"']? *:|^[{]|^[^[:print:][:space:]]{2}[^[:print:][:space:]]?-[^-]"
lessons=.claude/afteraction/lessons
roots=
newline='
'

# Notes a checkout whose lessons hold a guard. grep is given regular files only: a pipe or a device would hang it.
look_in() {
  root=$1
  case $roots in *"$newline$root$newline"*) return ;; esac
  set -- "$root/$lessons"/*.md
  for file; do
    if [ -h "$file" ] || { [ -e "$file" ] && [ ! -f "$file" ]; }; then
      roots="$roots$newline$root$newline"
      return
    fi
  done
  [ -f "$1" ] && LC_ALL=C grep -aqsE -- "$wanted" "$@" && roots="$roots$newline$root$newline"
}

# Goes up to the project's root. A worktree also obeys its main checkout, whose lessons may not be committed yet.
look_from() {
  folder=$1
  while [ -n "$folder" ] && [ ! -e "$folder/.git" ] && [ ! -d "$folder/$lessons" ]; do
    case $folder in */*) folder=${folder%/*} ;; *) return ;; esac
  done
  [ -n "$folder" ] || return
  look_in "$folder"
  [ -f "$folder/.git" ] || return
  read -r _ pointer <"$folder/.git"
  case $pointer in
    /*/.git/worktrees/* | ?:*/.git/worktrees/*) look_in "${pointer%/.git/worktrees/*}" ;;
    */.git/worktrees/*) look_in "$folder/${pointer%/.git/worktrees/*}" ;;
  esac
}

look_from "$PWD"
[ "${CLAUDE_PROJECT_DIR:-$PWD}" = "$PWD" ] || look_from "$CLAUDE_PROJECT_DIR"

[ -n "$roots" ] || exit 0
node "${0%/*}/guards.cjs" guards "$roots" 2>/dev/null && exit 0

# Node or the packages are missing, so the payload is still unread. The guards fail open, and the person is told once.
session=$(LC_ALL=C sed -n 's/.*"session_id": *"\([A-Za-z0-9_-]*\)".*/\1/p')
case $XDG_CACHE_HOME in /*) cache=$XDG_CACHE_HOME ;; *) cache=$HOME/.cache ;; esac
told=$cache/afteraction/guards/${session:-unknown}/off
[ -e "$told" ] && exit 0
(umask 077 && mkdir -p "$told") 2>/dev/null
printf '{"systemMessage":"%s"}\n' \
  "afteraction: this project's guards are off, because the plugin's packages or Node 20 are missing. /lessons says more."
