# The agent `green` in ../aisle/aisle.py, as `pps record` recorded it.
# `pps check green.yaml` lists the mistakes that people may make about it.
title: Green robot
introduction: The green robot drives along an aisle, and overtakes the orange carts.
situations: situations.csv
pictures: pictures.zip
seconds: 0.25  # from one picture to the next
lead_up: 2  # seconds that each question plays first

# The words on the buttons. They go by the picture, in which the robot's left is up.
actions: ["Keep going", "Lane above", "Lane below", "Slow down"]

# The columns that generated rules may use, and what sentences call them. Those that the rules
# use are written under each picture; `readings: []` hides them.
features:
  room_ahead: "room ahead"
  closing_speed: "closing speed"
  room_on_the_left: "room in the lane above"
  room_on_the_right: "room in the lane below"

# Each completes "This person ...". With no rivals, mistakes are generated.
rivals: {}
