format: 2
title: {en: Format 2, es: Formato 2}
languages: [en, es]
arms:
  traced: {method: trace}
  original: {method: paper, options: {m: 3}}
tasks: {hall: hall.yaml, agent: bank/task.yaml, site: training/task.yaml}
horizon: 6
checks: {attention: {allow: 0, code: M4X9}}
steps:
  - consent: {title: Consent, text: May we keep your answers?}
  - survey:
      name: background
      fields:
        - {name: age, label: Age, number: true, min: 18, max: 120}
        - {name: calm, label: Calm, slider: [Low, High]}
        - name: statements
          label: Do you agree?
          scale: [Not at all, Completely]
          max: 7
          subscale: trust
          rows:
            - {name: rely, label: I rely on it}
            - {name: wary, label: I am wary of it, reverse: true}
            - {name: reading, label: Choose 2, check: attention, correct: 2}
        - {name: remarks, label: Remarks, required: false}
  - notice: {title: The robot, text: This is it., media: robot.png}
  - lesson: {task: site, method: trace, steps: 3}
  - group:
      order: balanced
      steps:
        - group:
            condition: grid
            task: hall
            steps:
              - quizzes: {count: 1, size: 4}
              - demonstrations: {count: 1}
              - test: {questions: [show: {at: [0.75, 0.75], facing: north}]}
        - group:
            condition: clips
            task: agent
            steps:
              - quizzes: {count: 1, size: 4}
              - demonstrations: {count: 1}
              - test: {order: shuffled, confidence: true, questions: [show: {held_out: 1}, show: {held_out: 2}]}
  - ranking: {task: hall, objectives: [Dock, Rest], wrong: [Spin]}
done: {title: Thank you, text: You have finished., code: C0DE}
