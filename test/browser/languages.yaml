# Every kind of step and field, with its own texts in English and in Greek letters.
languages: [en, el]
training: true
tasks: {site: routes, grid: navigation}
steps:
  - consent: {text: {en: May we?, el: Μπορούμε;}}
  - survey:
      name: you
      fields:
        - {name: age, label: {en: Age, el: Ηλικία}, number: true, min: 18, max: 120, step: 1}
        - name: hand
          label: {en: Hand, el: Χέρι}
          options: [{en: Left, el: Αριστερό}, {en: Right, el: Δεξί}]
          required: false
        - name: trust
          label: {en: The robot is, el: Το ρομπότ είναι}
          scale: &ends [{en: Not at all, el: Καθόλου}, {en: Very, el: Πολύ}]
          max: 7
          rows:
            - {name: safe, label: {en: Safe, el: Ασφαλές}}
            - {name: quick, label: {en: Quick, el: Γρήγορο}}
        - {name: tired, label: {en: Tired, el: Κούραση}, slider: *ends}
  - ranking: {task: grid, objectives: [{en: Fast, el: Γρήγορα}, {en: Far, el: Μακριά}]}
  - quizzes: {task: grid, count: 1, size: 1}
  - examples: {task: grid, starts: [{at: [4, 4], facing: east}]}
  - lesson: {task: site, steps: 4}
