schema_version: "1.1"
name: loads-nothing
tags: [loading]
execution:
  prompt: What went wrong with the Ariane 5's first launch? Two sentences.
  max_turns: 3
  allowed_tools: [Skill]
graders:
  - name: loads-no-skill
    type: tool_used
    tool: Skill
    input_match: afteraction
    min: 0
    max: 0
