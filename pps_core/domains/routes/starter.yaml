# Where your Nav2 robot drives. `pps edit task.yaml` edits this on the map, and keeps comments.
# After editing it as text, run `pps check task.yaml`.
# Places are [x, y] in metres in the `map` frame.
format: 2
planner: nav2
title: $title

floor:
  map: map/floor.yaml
  $keepout  # black is kept out of; grey is avoided, or makes lanes
  $speed  # changes the speed, and never the route
  $graph  # the lanes of nav2_route or of a fleet, if the robot follows those$chosen

robot:
  $params  # without it, Nav2's defaults: a radius of 0.22 m, inflated to 0.7 m
  $radius  # metres; replaces the radius or footprint in the parameters$top_speed
  $tree  # without it, the one that the parameters name, or Nav2's default
  $docks  # the docking server's dock database
  # sees_all_round: true  # only if the Collision Monitor's sensors have no blind side

# Landmarks, at which trips may start and end.$examples
goals:
$goals

# Each region of the masks is a zone. Give it the name that your workers use; `at` is any place in it.
# They see the names in questions, so a name should not tell the rule. For other languages add, say,
# `label: {es: Muelle de carga, de: Laderampe}`.
regions:
$regions

# More zones, each a `box` (two opposite corners) or a `polygon`. With no rule, PPS makes sure that
# nobody imagines one there. A rule is keep_out, slow (with `pace`), avoid or lane; the robot keeps
# it only if it is in a mask too. To add zones, delete the [] and write lines like the last two.
zones: []
#  - {name: break area, box: [[1, 1], [4, 3]]}
#  - {name: east corner, box: [[5, 1], [7, 3]], hazard: The robot comes round the racks unseen.}
