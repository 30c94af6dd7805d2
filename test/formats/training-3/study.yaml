training: true
tasks: {site: task.yaml}
steps: [lesson: {task: site}]
questions:
  - {name: stop button, text: "Where is the stop button?", choices: [On top, At the back], correct: On top, why: It is on top.}
