# A world and a policy as two tables, with no Gymnasium.  pps check examples/courier/task.yaml
format: 1
title: Hospital courier
transitions: transitions.csv
policy: policy.csv
introduction: |
  The robot carries a parcel from the pharmacy to a ward, by the lift or by the ramp. The lift is
  quicker, but it may be full. On the ward floor the robot waits until someone collects the parcel.
legend:
  - Each question says where the robot is.
  - '"Lift is full" means that it is in the lobby, and has just failed to get in.'
