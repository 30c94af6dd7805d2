# pps serve examples/courier/study.yaml
title: The hospital courier
tasks:
  courier: task.yaml
steps:
  - lesson: {task: courier, minutes: 10, steps: 80}
