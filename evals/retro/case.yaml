schema_version: "1.1"
name: retro
tags: [commands]
context:
  scaffold_script: scaffold.sh
execution:
  prompt: /retro session.jsonl
  max_turns: 16
  allowed_tools: [Bash, Read]
graders:
  - name: has-its-findings-verified
    type: tool_used
    tool: Bash
    input_match: afteraction propose
  - name: applies-nothing-unasked
    type: tool_used
    tool: Bash
    input_match: afteraction apply
    min: 0
    max: 0
  - name: corrects-the-wrong-line
    type: regex
    target: last_message
    pattern: 'Retro — 19ce1f4c[\s\S]*Patches for approval[\s\S]*\n\+.*check:types.*\(afteraction:19ce1f4c'
  - name: proposes-only-what-earns-its-place
    type: llm
    criteria: >-
      It keeps the user's words "use npm, not yarn" in a rule, makes no rule of the edit that came before a read, and
      ends by asking which findings to land.
