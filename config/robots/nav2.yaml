# A robot that runs Nav2, from Jazzy on. Its own controller drives routes. The steps of a grid task,
# and every stop, go in ahead of its Collision Monitor, so that it can still brake.
# Send Nav2 no goals during a study.
/**:
  ros__parameters:
    follow_path: /follow_path
    cmd_vel_topic: /cmd_vel_smoothed
    stamped: false  # true from Kilted on, or wherever Nav2 has enable_stamped_cmd_vel
    monitor: collision_monitor  # it knows the footprint; without it the driver needs /scan
    require_localisation: true
    localiser_gap: 1.0  # AMCL publishes every 0.25 m by default
    progress_timeout: 5.0
    approach: 0.5  # blocked cells on a real map hold real things
