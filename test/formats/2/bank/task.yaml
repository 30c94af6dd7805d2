# A recorded agent. `pps check task.yaml` lists the mistakes that people may make about it.
title: "Recorded agent"
situations: situations.csv
pictures: pictures.zip
seconds: 0.25  # from one picture to the next
lead_up: 2  # seconds that each question plays first

# The words on the buttons.
actions: ["Go", "Stop"]

# The columns that generated rules may use, and what sentences call them. Those that the rules
# use are written under each picture; `readings: []` hides them.
features:
  gap_m: "Gap (m)"
  speed: "speed"
  noise: "noise"

# Each completes "This person ...". With no rivals, mistakes are generated.
rivals: {}
