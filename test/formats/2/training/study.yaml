training: true
tasks: {site: task.yaml}
steps: [lesson: {task: site}]
ready_days: 36500
languages: [en, es]
