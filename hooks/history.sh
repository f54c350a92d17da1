#!/bin/sh
# In a project that has lessons or where /patterns was run, has its sessions summarised in the background. Elsewhere it
# starts no process. With the argument "start" it first passes on any news. Other output would reach the model.

lessons=.claude/afteraction/lessons
case $XDG_STATE_HOME in /* | ?:*) state=$XDG_STATE_HOME ;; *) state=$HOME/.local/state ;; esac
news=$state/afteraction/news

has_lessons() {
  set -- "$1/$lessons"/*.md
  [ -f "$1" ]
}

# Sets `path` to the one that a file of git's holds, after an optional "gitdir: ". It may be relative to the file.
path_in() {
  path=
  [ -f "$1" ] && { IFS= read -r path || :; } <"$1"
  path=${path#gitdir: }
  case $path in '') return 1 ;; /* | ?:*) ;; *) path=${1%/*}/$path ;; esac
}

# A lesson in any checkout of the repository counts, since it may not be committed or merged yet.
in_other_checkout() {
  repository=$1/.git
  path_in "$repository" && repository=$path
  path_in "$repository/commondir" && repository=$path
  [ "$repository" != "$1/.git" ] && has_lessons "$repository/.." && return
  for record in "$repository"/worktrees/*/gitdir; do
    path_in "$record" && has_lessons "${path%/*}" && return
  done
  return 1
}

# /patterns lists its project there. In a sandbox it cannot, and leaves a folder in the checkout.
is_followed() {
  [ -d "$1/.afteraction" ] && return
  [ -f "$news/followed" ] && while IFS= read -r listed; do
    [ "$listed" -ef "$1" ] && return
  done <"$news/followed"
  return 1
}

folder=${CLAUDE_PROJECT_DIR:-$PWD}
case $folder in ?:*) folder=$PWD ;; esac
while [ ! -e "$folder/.git" ] && ! has_lessons "$folder" && ! is_followed "$folder"; do
  case $folder in ?*/*) folder=${folder%/*} ;; *) exit 0 ;; esac
done
has_lessons "$folder" || is_followed "$folder" || in_other_checkout "$folder" || exit 0

if [ "$1" = start ]; then
  set -- "$news"/*.waiting
  [ -f "$1" ] && node "${0%/*}/guards.cjs" news "$folder" 2>/dev/null
fi

# In a session of its own where that can be had, so that it outlives the client and its terminal.
detach=nohup
command -v setsid >/dev/null && detach=setsid
$detach nice node "${0%/*}/guards.cjs" history "$folder" </dev/null >/dev/null 2>&1 &
