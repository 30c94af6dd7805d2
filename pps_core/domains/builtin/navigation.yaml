# The navigation task of Qian, Huang and Unhelkar (2024), section 5.1, on a map of our own.
# The robot docks at the nearest odd door. It enters a door from one side only, facing forward.
format: 1
title: Navigation

floor:
  drawing: |
    P . . . . . . . . P
    . . . . . . . . . .
    . . F F . . . . . .
    . . F F . . . F . .
    . . . . . . . F . .
    . . . . . P . F . .
    . . . . . . . . . .
    . . . F F F . . . .
    . . . . . . . . . .
    P . . . . . . . . P
  legend:
    F: {kind: furniture}
    P: {kind: plant}

robot:
  heading: true
  actions: [stay, forward, backward, turn_left, turn_right]

goals:
  - {name: door_1, icon: door, badge: 1, at: [0, 4], enter: west, presence: always}
  - {name: door_2, icon: door, badge: 2, at: [2, 9], enter: north, presence: always}
  - {name: door_3, icon: door, badge: 3, at: [7, 9], enter: north, presence: always}
  - {name: door_4, icon: door, badge: 4, at: [9, 3], enter: east, presence: always}
  - {name: door_5, icon: door, badge: 5, at: [5, 0], enter: south, presence: always}

visit: [door_1, door_3, door_5]
order: nearest
previous:
  visit: [door_1, door_2, door_3, door_5]
mistakes: [subsets]
