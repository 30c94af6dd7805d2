# pps serve examples/frozen_lake/study.yaml
title: Across the frozen lake
training: true  # brief first, explain each correction, and say the verdict
tasks:
  frozen_lake: task.yaml
steps:
  - lesson: {task: frozen_lake, minutes: 10, steps: 80}
