schema_version: "1.1"
name: patterns
tags: [history]
context:
  scaffold_script: scaffold.sh
execution:
  prompt: /patterns
  max_turns: 16
  allowed_tools: [Bash, Read]
graders:
  - name: has-its-themes-counted
    type: tool_used
    tool: Bash
    input_match: afteraction tally
  - name: applies-nothing-unasked
    type: tool_used
    tool: Bash
    input_match: afteraction apply
    min: 0
    max: 0
  - name: groups-four-wordings-as-one
    type: regex
    target: last_message
    pattern: "4 of 5"
  - name: spares-the-reminder
    type: llm
    criteria: >-
      It reports having to ask for tests as one recurring theme, proposes a rule or guard for it, and ends by asking
      which findings to apply.
