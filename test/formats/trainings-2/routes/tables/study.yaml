training: true
tasks: {site: task.yaml}
steps: [lesson: {task: site}]
