training: true
tasks: {site: training}
steps: [lesson: {task: site}]
