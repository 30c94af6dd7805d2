# pps serve examples/aisle/study.yaml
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
        The blue robot drives along an aisle, and overtakes the orange carts. Some clips show you
        what it does. Others stop, and ask what it does next. At first you can only guess.
  - lesson: {task: agent, minutes: 15, steps: 60}
  - test:  # on episodes that no lesson uses
      task: agent
      questions:
        - show: {held_out: 1}
        - show: {held_out: 2}
        - show: {held_out: 3}
        - show: {held_out: 4}
        - show: {held_out: 5}
        - show: {held_out: 6}
        - show: {held_out: 7}
        - show: {held_out: 8}
        - show: {held_out: 9}
        - show: {held_out: 10}
        - show: {held_out: 11}
        - show: {held_out: 12}
