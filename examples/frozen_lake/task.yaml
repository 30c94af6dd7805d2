# A policy as a table of action values, on ice that slips.  pps check examples/frozen_lake/task.yaml
format: 1
gymnasium: FrozenLake
options: {map_name: 4x4, is_slippery: true}
policy: values.csv
