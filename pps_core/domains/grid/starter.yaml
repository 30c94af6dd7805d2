# What your robot does on your map. The goals and zones are EXAMPLES: replace them with your own.
# `pps edit task.yaml` edits them on the map. After editing this as text, run `pps check task.yaml`.
# Places are [x, y] in metres in the `map` frame. East is +x and north is +y.
format: 1
title: $title

floor:
  map: map/floor.yaml
  $keepout: map/keepout.yaml  # a Nav2 keep-out mask; each region of it is one rule
  cell: $cell  # metres; the robot moves one cell in a step

robot:
  radius: $radius  # metres
  heading: false  # true: it has a front, and moves forward, backward or turns on the spot
  # Of equally quick moves it takes the first in this list. A trainee may answer any of them.
  # actions: [stay, east, north, west, south]

# A goal is a job that is pending or done, unless it says `presence: always`.
goals:
  - {name: pick-up, at: $pickup, icon: box}
  - {name: drop-off, at: $dropoff, icon: person}
  - {name: charger, at: $charger, icon: charger, presence: always}
order: listed  # or nearest: the nearest pending job first

# A zone is a `box` (two opposite corners) or a `polygon` (three or more corners). Its rule is
#   keep_out
#   slow, with `pace` as the share of full speed; the robot goes around when that is quicker
#     (Nav2's speed filter does not go around: for that, use `pps init --planner nav2`)
#   one_way_east, one_way_north, one_way_west or one_way_south
#   none, for a place that people may wrongly think the robot avoids
# Trainees are told each rule first. A question shows a zone and its name, but not its rule.
# For a name in several languages add, say, `label: {es: Muelle de carga, de: Laderampe}`.
zones:
# $zones

# The wrong ideas to look for: a rule missed, imagined or confused with another (slow with keep_out,
# or a one-way zone's direction), and goals swapped or skipped.
mistakes: [missed, imagined, confused, swapped, skipped]

# After a software update, name the task file from before it, and training starts from there.
# previous: old_task.yaml
