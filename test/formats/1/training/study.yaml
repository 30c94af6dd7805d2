# Trains an operator until their answers show that they know the robot, or the time is up.
# `pps report` then says for each person: ready or not, on what evidence, and which mistakes remain.
format: 1
title: Get to know your robot
welcome: Type your name or staff number to begin. You can stop, and go on later on this device.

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
  site: task.yaml

steps:
  - notice:
      title: How this works
      text: |
        You will see the robot somewhere on the site, and predict its next move. Now and then you
        will watch it drive.

        The training ends when your answers show that you know what it will do.
  - lesson: {task: site, minutes: 30, steps: 30}

done:
  title: Training finished
  text: Your trainer has the result.
