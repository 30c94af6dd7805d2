# TurtleBot 4 Lite. turtlebot4.yaml says how to undock it and let it reverse.
/**:
  ros__parameters:
    stamped: true  # false on Humble
    max_speed: 0.22
    max_turn: 0.9
    robot_radius: 0.22
    require_scan: true
    scan_x: 0.004
    scan_yaw: 1.5708  # the laser is mounted a quarter turn to the left
