# Trains an operator until their answers show that they know the robot, or the time is up.
# `pps report` then says for each person: ready or not, on what evidence, and which mistakes remain.
format: 2
title: Get to know your robot
welcome: Type your name or staff number to begin. You can stop, and go on later on this device.
languages: [en, es, de]  # each person chooses; our Spanish and German are model-translated
training: true       # a briefing, feedback and a verdict

delivery: screen     # or robot (people wait for it), or robot_if_free
on_abort: screen     # or repeat, once the robot is armed again
from_previous: true  # if the task names a previous policy, start from that and teach what changed

arms:
  training:
    method: trace
    options:
      question_seconds: 8        # what each costs, so that it knows when to ask and when to show
      demonstration_seconds: 45
      nearest: false             # true saves a physical robot some driving between demonstrations

tasks:
  site: warehouse_2

steps:
  - lesson: {task: site, minutes: 45, steps: 450}

done:
  text: Your trainer has the result.
