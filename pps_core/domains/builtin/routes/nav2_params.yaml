# The workshop's robot: those of a Jazzy robot's parameters that PPS reads.
global_costmap:
  global_costmap:
    ros__parameters:
      footprint: "[[0.45, 0.3], [0.45, -0.3], [-0.45, -0.3], [-0.45, 0.3]]"
      track_unknown_space: true
      plugins: [static_layer, obstacle_layer, inflation_layer]
      obstacle_layer:
        observation_sources: scan
        scan: {topic: /scan, data_type: LaserScan, marking: true, clearing: true, max_obstacle_height: 2.0}
      inflation_layer: {inflation_radius: 0.7, cost_scaling_factor: 3.0}

controller_server:
  ros__parameters:
    controller_plugins: [FollowPath]
    FollowPath:
      plugin: nav2_mppi_controller::MPPIController
      vx_max: 0.7
      vx_min: -0.3
      wz_max: 1.0

velocity_smoother:
  ros__parameters:
    max_velocity: [0.7, 0.0, 1.0]
    min_velocity: [-0.3, 0.0, -1.0]
    max_decel: [-2.0, 0.0, -3.0]

collision_monitor:
  ros__parameters:
    cmd_vel_in_topic: cmd_vel_smoothed
    cmd_vel_out_topic: cmd_vel
    source_timeout: 1.0
    observation_sources: [scan]
    scan: {type: scan, topic: scan}
    polygons: [Stop, Slow]
    Stop:
      type: polygon
      action_type: stop
      points: "[[1.3, 0.5], [1.3, -0.5], [0.45, -0.5], [0.45, 0.5]]"
    Slow:
      type: polygon
      action_type: slowdown
      slowdown_ratio: 0.4
      points: "[[2.3, 0.8], [2.3, -0.8], [0.45, -0.8], [0.45, 0.8]]"

docking_server:
  ros__parameters:
    dock_plugins: [charger]
    charger: {plugin: "opennav_docking::SimpleChargingDock", staging_x_offset: -0.9}
    docks: [home]
    home: {type: charger, frame: map, pose: [1.2, 2.0, 3.14]}
    controller: {v_linear_max: 0.15}
