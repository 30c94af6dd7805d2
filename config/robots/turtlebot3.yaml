# TurtleBot 3 Burger. For a Waffle, use robot_radius: 0.25 and scan_x: -0.064.
/**:
  ros__parameters:
    stamped: true  # false on Humble
    max_speed: 0.18  # the Burger's limit is 0.22
    max_turn: 1.0
    robot_radius: 0.15
    require_scan: true
    scan_x: -0.032
