# pps serve study.yaml
title: What will the robot do?
# training: true  # tells the rules, says which answers were right, and gives a verdict
horizon: 6  # the most situations in one demonstration
arms:
  all: {method: trace}
tasks:
  agent: task.yaml
steps:
  - notice:
      title: Learn what the robot does
      text: >
        You will watch short clips of a robot. Some show you what it does. Others stop, and ask
        what it does next. At first you can only guess.
  - lesson: {task: agent, minutes: 15, steps: 60}
  - test:  # on episodes that no lesson uses
      task: agent
      questions:
