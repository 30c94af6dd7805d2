# Each kind of step once. Its texts hold markup, which must stay text.
title: <i>Every</i> step
welcome: <script>alert(1)</script> Welcome.
arms:
  all: {method: paper}
tasks:
  site: navigation
steps:
  - consent: {title: Consent, text: "<b>Read</b>\nthis.\n\nYou may:\n- agree\n- leave"}
  - survey:
      name: background
      title: About you
      fields:
        - {name: age, label: Age, number: true}
        - {name: games, label: <u>Games</u>, options: [Never, <i>Weekly</i>, Daily]}
        - {name: hand, label: Hand, options: [Left, Right], required: false}
        - {name: remarks, label: Remarks, required: false}
  - notice: {title: The floor, text: This is the robot., task: site, show: {at: [4, 4], facing: east}}
  - quizzes: {task: site, count: 1, size: 3}
  - examples: {task: site, starts: [{at: [4, 4], facing: east}]}
  - ranking: {task: site, title: Rank, objectives: [First, Second, Third], wrong: [<b>Wrong</b>]}
done: {title: Thank you, text: You have finished.}
