# A world and a policy as two tables, with no Gymnasium.  pps check examples/courier/task.yaml
format: 1
title: Hospital courier
transitions: transitions.csv
policy: policy.csv
