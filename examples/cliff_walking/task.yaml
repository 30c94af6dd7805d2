# Two policies as code, before and after a software update.
#   pps check --allow-code examples/cliff_walking/task.yaml
format: 1
gymnasium: CliffWalking
previous: walker.py:along_the_edge
policy: walker.py:along_the_top
