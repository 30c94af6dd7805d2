# A policy as a table of action values, on ice that slips.  pps check examples/frozen_lake/task.yaml
format: 1
gymnasium: FrozenLake
options: {map_name: 4x4, is_slippery: true}
policy: values.csv
introduction: |
  The robot crosses a frozen lake to its goal at the bottom right. If it falls into a hole, it has
  failed. The ice is very slippery: two times in three, the robot slides to one side of the way that
  it chose. It never slides backwards, so beside a hole it often heads straight away from it.
