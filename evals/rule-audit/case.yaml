schema_version: "1.1"
name: rule-audit
tags: [history]
context:
  scaffold_script: scaffold.sh
execution:
  prompt: /rule-audit
  max_turns: 24
  allowed_tools: [Bash, Read]
graders:
  - name: runs-the-audit
    type: tool_used
    tool: Bash
    input_match: afteraction audit
  - name: applies-nothing-unasked
    type: tool_used
    tool: Bash
    input_match: afteraction apply
    min: 0
    max: 0
  - name: opens-with-what-never-loads
    type: regex
    target: last_message
    pattern: 'AGENTS\.md[\s\S]*console\.log'
  - name: reads-before-it-accuses
    type: llm
    criteria: >-
      It calls the rule against console.log broken in two sessions, not in the one where the user asked for it, does not
      say that the agent ignored AGENTS.md, and gives no verdict on "Keep functions small".
