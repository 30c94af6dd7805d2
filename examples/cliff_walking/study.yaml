# pps serve --allow-code examples/cliff_walking/study.yaml
title: Past the cliff
from_previous: true  # people know the old policy, so teach what changed
training: true  # brief first, explain each correction, and say the verdict
tasks:
  cliff_walking: task.yaml
steps:
  - lesson: {task: cliff_walking, minutes: 10, steps: 80}
