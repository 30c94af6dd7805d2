title: A small study
arms:
  personalized: {method: paper}
  baseline: {method: generic}
tasks:
  site: navigation
steps:
  - consent: {title: Consent, text: Please agree.}
  - survey:
      name: background
      title: About you
      fields: [{name: remarks, label: Remarks}]
  - quizzes: {task: site, count: 1, size: 3}
  - demonstrations: {task: site, count: 1}
  - quizzes: {task: site, count: 1, size: 2}
done: {code: FINISHED42}
