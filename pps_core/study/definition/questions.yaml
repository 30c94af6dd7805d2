
# What the robot's files cannot tell. Give each question two or more `choices`, the `correct` one and
# perhaps `why`; `media` is a picture in this folder. One that is not filled in is never asked.
questions:
  - name: stop button
    text: Where is the robot's stop button?
    choices: []  # as [On top at the back, Under the front, It has none]
    correct:
    why:
    media:
  - name: sensor height
    text: What can the robot's sensors miss, because it is too high or too low?
    choices: []
    correct:
    why:
  - name: forks and low loads
    text: Does the robot notice forks and low loads?
    choices: []
    correct:
    why:
  - name: lights and sounds
    text: Which light or sound tells you that the robot is about to move?
    choices: []
    correct:
    why:
