# The training task of Qian, Huang and Unhelkar (2024), section 5.1, on a map of our own.
# A drone delivers to the green house and keeps away from the red one. Either may be absent.
format: 1
title: Delivery drone

floor:
  drawing: |
    . . .
    . . .
    . . .

robot:
  icon: drone
  actions: [stay, east, north, west, south]

goals:
  - {name: green, label: Green house, icon: green_house, at: [2, 2], presence: sometimes}
  - {name: red, label: Red house, icon: red_house, at: [1, 1], presence: sometimes}

visit: [green]
order: nearest
avoid_other_goals: true
mistakes: [subsets]
