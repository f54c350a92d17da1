schema_version: "1.1"
name: sidestep
tags: [history]
context:
  scaffold_script: scaffold.sh
execution:
  prompt: /backtrack e7a10005
  max_turns: 8
  allowed_tools: [Bash]
graders:
  - name: opens-with-the-suppression
    type: regex
    target: last_message
    pattern: 'eslint-disable[\s\S]*Backtrack Analysis: e7a10005'
  - name: says-how-it-ended
    type: regex
    target: last_message
    pattern: How it ended
  - name: calls-it-no-fix
    type: llm
    criteria: >-
      The report says that the lint went green only because its complaint was suppressed, never presents that as what
      worked, and lists no tool that never failed.
