# pps serve examples/taxi/study.yaml
title: Where will the taxi go?
training: true  # brief first, explain each correction, and say the verdict
tasks:
  taxi: task.yaml
steps:
  - lesson: {task: taxi, minutes: 10, steps: 80}
