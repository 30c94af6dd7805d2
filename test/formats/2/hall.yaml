format: 1
title: Hall
floor: {map: map.yaml, cell: 0.5}
robot: {radius: 0.1, heading: true}
goals:
  - {name: crate, at: [3.25, 0.75], icon: box}
  - {name: charger, at: [0.75, 2.25], icon: charger, presence: always}
zones:
  - {name: bay, box: [[1.6, 0.6], [1.9, 1.4]], rule: keep_out}
  - {name: ramp, box: [[2.1, 1.6], [2.4, 1.9]], rule: slow, pace: 0.2}
  - {name: aisle, box: [[1.1, 2.1], [2.9, 2.4]], rule: one_way_east}
  - {name: mat, polygon: [[0.6, 1.6], [0.9, 1.6], [0.9, 1.9]]}
previous:
  rules: {bay: none}
