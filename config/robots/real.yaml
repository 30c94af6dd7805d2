# robot:=real. Slow, and disarmed until the experimenter arms it. A profile is loaded on top.
# Copy this file to make one: docs/physical-robot.md lists all parameters.
# The defaults stand here as comments, since ROS would prefer them to a mistyped value in a profile.
/**:
  ros__parameters:
    simulated: false

    # robot_namespace: ""
    # cmd_vel_topic: /cmd_vel
    # stamped: false
    # odom_topic: /odom
    # tf_topic: /tf
    # pose_topic: /amcl_pose
    # initial_pose_topic: /initialpose
    # scan_topic: /scan

    # max_speed: 0.2
    # max_turn: 0.8
    # robot_radius: 0.22

    # To lay a small grid task out in the lab. Leave them out for a task made from a map.
    # floor_cell: 0.4
    # floor_x: -0.2
    # floor_y: -0.2
    # floor_yaw: 0.0
