# pps serve examples/courier/study.yaml
title: The hospital courier
training: true  # brief first, explain each correction, and say the verdict
tasks:
  courier: task.yaml
steps:
  - lesson: {task: courier, minutes: 10, steps: 80}
