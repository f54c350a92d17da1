#!/bin/sh
# `filter.sh JOB` is `node hook.cjs JOB`, but ends first where there is surely nothing to do: Node takes twenty times as
# long to start. In doubt it starts Node. PowerShell has no such filter, since one costs more there than Node does.

lessons=.claude/afteraction/lessons
case $OS in Windows_NT) home=${USERPROFILE:-$HOME} ;; *) home=$HOME ;; esac
case $XDG_STATE_HOME in /* | ?:*) state=$XDG_STATE_HOME ;; *) state=$home/.local/state ;; esac

# Whether the test that is named passes for the root around the agent's folder, or that around the session's first.
in_project() {
  in_root_around "$PWD" "$1" && return
  [ "${CLAUDE_PROJECT_DIR:-$PWD}" != "$PWD" ] && in_root_around "$CLAUDE_PROJECT_DIR" "$1"
}

in_root_around() {
  root=$1
  while [ ! -e "$root/.git" ] && [ ! -d "$root/$lessons" ]; do
    case $root in *[/\\]*) root=${root%[/\\]*} ;; *) root=$1 && break ;; esac
  done
  "$2" "$root"
}

may_be_guarded() {
  has_guards "$1" && return
  [ -f "$1/.git" ] || return
  read -r _ pointer <"$1/.git"
  case $pointer in /* | ?:*) ;; *) pointer=$1/$pointer ;; esac
  case $pointer in *[/\\].git[/\\]worktrees[/\\]*) has_guards "${pointer%?.git?worktrees?*}" ;; *) false ;; esac
}

# grep is given regular files only: a pipe or a device would hang it.
has_guards() {
  set -- "$1/$lessons"/*.md
  for file; do
    if [ -h "$file" ] || { [ -e "$file" ] && [ ! -f "$file" ]; }; then return 0; fi
  done
  [ -f "$1" ] && LC_ALL=C grep -aqsE -- "$wanted" "$@"
}

# Sessions are kept where any checkout has lessons, or /patterns was run. That lists the project in the state folder,
# or, from a sandbox, leaves a folder in the checkout.
may_keep_sessions() {
  for mark in "$lessons" .afteraction .git/worktrees; do [ -d "$1/$mark" ] && return; done
  [ -f "$1/.git" ] && return
  [ -f "$state/afteraction/news/followed" ] && while IFS= read -r listed; do
    [ "$listed" -ef "$1" ] && return
  done <"$state/afteraction/news/followed"
  return 1
}

may_concern_gate() {
  for question in "$state"/afteraction/asked/*; do
    case $payload in *"\"${question##*/}\""*) [ -f "$question" ] && return ;; esac
  done
  # Quotes, escapes and continued lines can split a word for the eye and not for the shell.
  plain=$(printf '%s' "$payload" | LC_ALL=C sed -E -e 's/(\\\\|`)(\\r)?\\n//g' -e "s/[\\\\\"'\`]//g")
  case $plain in
    *tool_input*[Aa][Ff][Tt][Ee][Rr][Aa][Cc][Tt][Ii][Oo][Nn]* | *tool_input*apply.ts* | *tool_input*undo.ts*) ;;
    *) false ;;
  esac
}

# Any message ends what waits or is approved in its session. Otherwise only an approval matters.
may_concern_approval() {
  for session in "$state"/afteraction/replies/*; do
    case $payload in *"\"${session##*/}\""*) [ -d "$session" ] && return ;; esac
  done
  case $payload in *[Aa][Pp][Pp][Rr][Oo][Vv][Ee]*) ;; *) false ;; esac
}

# Without Node the payload is still unread. The guards fail open, and the person is told once in a session.
say_guards_are_off() {
  session=$(LC_ALL=C sed -n 's/.*"session_id": *"\([A-Za-z0-9_-]*\)".*/\1/p')
  case $XDG_CACHE_HOME in /* | ?:*) cache=$XDG_CACHE_HOME ;; *) cache=$home/.cache ;; esac
  told=$cache/afteraction/guards/${session:-unknown}/off
  [ -e "$told" ] && return
  (umask 077 && mkdir -p "$told") 2>/dev/null
  printf '{"systemMessage":"%s"}\n' \
    "afteraction: this project's guards are off, because the plugin's packages or Node 20 are missing. Any afteraction command says more."
}

run() {
  node "${0%[/\\]*}/hook.cjs" "$1" 2>/dev/null
}

case $1 in
  gate)
    payload=$(cat)
    may_concern_gate && printf '%s' "$payload" | run gate
    ;;
  reply)
    payload=$(cat)
    may_concern_approval && printf '%s' "$payload" | run reply
    ;;
  guards)
    # Except before a call, a second argument lists the kinds of guard that have anything to do. A guard that someone
    # spread over several lines may be of any kind.
    wanted="^[\"']?guard[\"']? *:"
    [ -n "$2" ] && wanted="$wanted(.*on[\"']? *: *[\"']?($2)|(.*[^}[:space:]])?[[:space:]]*\$)"
    # Only Node can read a lesson whose fields are indented or between braces, or that opens with the mark of UTF-16.
    wanted="$wanted|^[ {]+[\"']?format[\"']? *:|^[{]|^[^[:print:][:space:]]{2}[^[:print:][:space:]]?-[^-]"
    in_project may_be_guarded && { run guards || say_guards_are_off; }
    ;;
  start | end) in_project may_keep_sessions && run "$1" ;;
  *) run "$1" ;;
esac
exit 0
