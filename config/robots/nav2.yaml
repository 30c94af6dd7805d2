# A robot that runs Nav2. Commands go in ahead of its Collision Monitor, so that it can still brake.
# Send Nav2 no goals during a study: its velocity smoother writes to the same topic.
/**:
  ros__parameters:
    cmd_vel_topic: /cmd_vel_smoothed
    stamped: false  # true from Kilted on, or wherever Nav2 has enable_stamped_cmd_vel
    require_localisation: true
    localiser_gap: 1.0  # AMCL publishes every 0.25 m by default
    scan_topic: ""  # obstacles are left to the Collision Monitor, which knows the footprint
    progress_timeout: 5.0
    approach: 0.5  # blocked cells on a real map hold real things
