#!/bin/sh
# The approval gate. Starts Node only for a call that could be afteraction's.

payload=$(cat)
root=${0%/hooks/*}

# The session has moved on, so the gate's last question to it is answered and may not serve this call.
case $XDG_STATE_HOME in /* | ?:*) state=$XDG_STATE_HOME ;; *) state=$HOME/.local/state ;; esac
for question in "$state"/afteraction/asked/*; do
  [ -f "$question" ] || continue
  case $payload in *"\"${question##*/}\""*) rm -f "$question" ;; esac
done

# Quotes and backslashes can split a word for the eye and not for the shell.
plain=$(printf '%s' "$payload" | LC_ALL=C sed 's/\\\\\\n//g' | LC_ALL=C tr -d "\\\\\"'")
name='[Aa][Ff][Tt][Ee][Rr][Aa][Cc][Tt][Ii][Oo][Nn]'

case $plain in
  *tool_input*$name*) ;;
  # The scripts can be run without the launcher, from the plugin's folder or by their path in it.
  *tool_input*apply.ts* | *tool_input*undo.ts*)
    case $plain in *"$root"* | *$name* | *CLAUDE_PLUGIN_ROOT*) ;; *) exit 0 ;; esac
    ;;
  *) exit 0 ;;
esac

# Without Node nobody is asked, and `apply` and `undo` refuse to write.
printf '%s' "$payload" | node "${0%/*}/gate.cjs" 2>/dev/null
exit 0
