#!/bin/sh
# The approval gate. Starts Node only for a call that could be afteraction's.

payload=$(cat)
root=${0%/hooks/*}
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

printf '%s' "$payload" | node "${0%/*}/gate.cjs" 2>/dev/null && exit 0

# Node is not on the hook's PATH, or the gate broke. Neither is a yes.
case $plain in
  *tool_input*apply* | *tool_input*undo*)
    printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"%s"}}\n' \
      "This command may have afteraction change your instruction files. Its gate could not run, so it cannot show how."
    ;;
esac
