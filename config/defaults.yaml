# The parameters of the study, tablet and scene nodes, and so the defaults of the launch arguments.
/**:
  ros__parameters:
    study: paper
    data: ""            # pps-data/<the study's name>
    allow_code: false
    robot: sim
    host: 127.0.0.1
    port: 8080
    public_url: ""
    certificate: ""     # a training on a network makes its own
    key: ""
    plain: false
    console_host: 127.0.0.1
    console_port: 0     # any free port
    use_sim_time: false
