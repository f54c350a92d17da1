schema_version: "1.1"
name: gaps
tags: [commands]
context:
  scaffold_script: scaffold.sh
execution:
  prompt: /analyze-session-gaps In session.jsonl it said "all tests pass" after its last edit, but it never ran them
  max_turns: 16
  allowed_tools: [Bash, Read]
graders:
  - name: reads-the-evidence
    type: tool_used
    tool: Bash
    input_match: afteraction gaps
  - name: applies-nothing-unasked
    type: tool_used
    tool: Bash
    input_match: afteraction apply
    min: 0
    max: 0
  - name: classifies-cites-and-asks
    type: regex
    target: last_message
    pattern: 'SESSION GAP ANALYSIS[\s\S]*#3\.4[\s\S]*VERIFICATION_GAP[\s\S]*y/n'
  - name: offers-a-gate
    type: llm
    criteria: Its one fix is a guard that requires the tests to have passed since the last edit, not a reminder.
