# The rescue task of Qian, Huang and Unhelkar (2024), section 5.1, on a map of our own.
# The robot does whichever of four jobs are present, in a fixed order, and avoids the water.
format: 1
title: Rescue

floor:
  drawing: |
    . . . . . . . . . .
    . . . . . . . . . .
    . . . . . . . . . .
    . . . . . . . . . .
    . . . . W W . . . .
    . . . . W W . . . .
    . . . . . . . . . .
    . . . . . . . . . .
    . . . . . . . . . .
    . . . . . . . . . .
  legend:
    W: {kind: water}

robot:
  actions: [stay, east, north, south, west]

goals:
  - {name: fire, icon: fire, at: [7, 8]}
  - {name: debris, icon: debris, at: [2, 1]}
  - {name: first_aid, icon: first_aid, at: [1, 7]}
  - {name: medicine, icon: medicine, at: [8, 2]}

visit: [fire, debris, first_aid, medicine]
previous:
  visit: [fire, debris, medicine, first_aid]
mistakes: [orders]
