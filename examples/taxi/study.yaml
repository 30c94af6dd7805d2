# pps serve examples/taxi/study.yaml
title: Where will the taxi go?
tasks:
  taxi: task.yaml
steps:
  - lesson: {task: taxi, minutes: 10, steps: 80}
