format: 1
title: Format 1
arms:
  traced: {method: trace, options: {risk: 0.05}}
  original: {method: paper, options: {m: 3}}
tasks: {hall: hall.yaml, lift: lift.yaml, city: rescue}
horizon: 6
steps:
  - consent: {title: Consent, text: May we keep your answers?}
  - survey:
      name: background
      fields:
        - {name: age, label: Age, number: true}
        - {name: hand, label: Hand, options: [Left, Right]}
        - {name: remarks, label: Remarks, required: false}
  - notice: {title: Before, text: The old software., task: hall, teach: previous, show: {at: [0.75, 0.75], facing: north}}
  - examples: {task: hall, starts: [{at: [0.75, 0.75], facing: north}]}
  - notice: {title: After, text: The new software., task: hall, teach: robot}
  - quizzes: {task: hall, count: 2, size: 2}
  - demonstrations: {task: hall, count: 1}
  - lesson: {task: lift, minutes: 5, steps: 3}
  - test:
      task: city
      questions:
        - show: {at: [0, 0], present: [fire, debris]}
        - {show: {at: [0, 0]}, ask: "Which first?", choices: [Fire, Debris], correct: Fire}
  - ranking: {task: city, objectives: [Fire, Debris], wrong: [Rest]}
done: {title: Thank you, text: You have finished., code: C0DE}
