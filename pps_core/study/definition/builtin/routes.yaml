# Teaches where a Nav2 robot drives, until a worker's own drawings show that they know.
# `pps report` then says for each person: ready or not, on what evidence, and which mistakes remain.
format: 2
title: Where will the robot go?
welcome: Type your name or staff number to begin. You can stop, and go on later on this device.
languages: [en, es, de]  # each person chooses; our Spanish and German are model-translated
training: true    # a briefing, feedback and a verdict

delivery: screen  # or robot (people wait for it), or robot_if_free
on_abort: screen  # or repeat, once the robot is armed again

arms:
  training: {method: trace}

tasks:
  site: routes

steps:
  - lesson: {task: site, minutes: 30, steps: 300}

done:
  text: Your trainer has the result.
