# A policy as a table of actions.  pps check examples/taxi/task.yaml
format: 1
gymnasium: Taxi
policy: policy.csv   # the shortest way to the passenger, then to the destination
