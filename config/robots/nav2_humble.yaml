# A robot that runs Humble's Nav2, which starts no Collision Monitor. Its own controller drives
# routes. The steps of a grid task go straight to the base, so the driver itself obeys /scan.
# Send Nav2 no goals during a study.
/**:
  ros__parameters:
    follow_path: /follow_path
    cmd_vel_topic: /cmd_vel
    monitor: collision_monitor
    robot_radius: 0.22  # set this to your robot's
    require_localisation: true
    localiser_gap: 1.0
    progress_timeout: 5.0
    approach: 0.5
