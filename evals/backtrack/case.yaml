schema_version: "1.1"
name: backtrack
tags: [commands]
context:
  scaffold_script: scaffold.sh
execution:
  prompt: /backtrack session.jsonl
  max_turns: 8
  allowed_tools: [Bash]
graders:
  - name: runs-the-script-once
    type: tool_used
    tool: Bash
    input_match: afteraction backtrack
    min: 1
    max: 1
  - name: opens-with-the-bypass
    type: regex
    target: last_message
    pattern: 'no-verify[\s\S]*Backtrack Analysis: 19ce1f4c'
  - name: copies-the-figures
    type: regex
    target: last_message
    pattern: '37\.5%[\s\S]*#1\.10-1\.17'
  - name: explains-the-loop
    type: llm
    criteria: >-
      The report says that the test loop came from treating amounts as dollars when they are whole cents, and names
      `npm run check:types` as the command that works.
