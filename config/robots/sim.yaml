# robot:=sim. All topics lie under the namespace. It is brisk, since someone waits for it.
/**:
  ros__parameters:
    simulated: true
    cmd_vel_topic: cmd_vel
    odom_topic: odom
    pose_topic: amcl_pose
    initial_pose_topic: initialpose
    scan_topic: scan
    tf_topic: ""

    rate: 50.0
    max_speed: 2.5
    max_acceleration: 10.0
    max_turn: 8.0
    max_turn_acceleration: 60.0
    lag: 0.08
    announce: 0.3
    pause: 0.3

    # A busy computer should slow the simulation down, and not disarm it.
    command_timeout: 0.06
    pose_timeout: 2.0
    progress_timeout: 10.0
    study_timeout: 3.0
