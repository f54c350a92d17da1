schema_version: "1.1"
name: loads-retro
tags: [loading]
execution:
  prompt: You used yarn again and this is an npm project. Make that a rule.
  max_turns: 3
  allowed_tools: [Skill]
graders:
  - name: loads-the-skill
    type: tool_used
    tool: Skill
    input_match: retro
