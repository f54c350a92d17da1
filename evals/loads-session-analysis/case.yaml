schema_version: "1.1"
name: loads-session-analysis
tags: [loading]
execution:
  prompt: Why did yesterday's session take so long, and what did it cost?
  max_turns: 3
  allowed_tools: [Skill]
graders:
  - name: loads-the-skill
    type: tool_used
    tool: Skill
    input_match: session-analysis
