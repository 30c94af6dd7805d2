# The columns of every exported table, in order.
participants:
  participant: &participant The ID as it was typed or came from Prolific; de-identified, a random label.
  role: &role participant, pilot, or bot (simulated). Analyse each apart.
  arm: &arm The arm's name in the study file; empty before consent.
  method: The arm's teaching method; several if its blocks have their own, or none.
  status: &status done, active, dropout, excluded or screened (out), at the time of export.
  answers: How many answers are stored.
  progress: The share of the study that was reached, 0 to 1.
  ready: In training, whether the person is ready for the present version; empty before a first verdict.
  seconds: From joining to the last answer, breaks included.
  joined_at: When the session began, in UTC.
  last_seen_at: When the current step was presented, in UTC.
  prolific_study_id: Prolific's STUDY_ID.
  prolific_session_id: Prolific's SESSION_ID.
  versions: JSON list of the versions of the study whose wording the person was shown.
  language: That of the person's last answer.
  order: The person's conditions, or other balanced steps, in their order, such as trace > highlights.
  failed: The check by which the person was excluded or screened out.
answers:
  participant: *participant
  step: &step The step's number in this person's session, from 1.
  value: >-
    The answer as it was sent, in JSON: true, the index of a choice from 0, a list of texts or places, or "unsure".
    De-identified, typed texts are "[removed]".
  role: *role
  arm: *arm
  kind: question, route, select, demonstration, notice, consent, survey or ranking; done for another try.
  block: &block The block of the study file that gave this step, from 0, counting through any groups.
  section: &section >-
    quiz for the tutor's questions; action, teamwork or ranking for the test; otherwise example,
    demonstration, briefing, check, confidence, notice, consent, done, or a survey's name.
  task: &task The task's name in the study file.
  state: The number of the state that was asked about, or that a demonstration starts in.
  choice: The words on the button that was chosen.
  right_value: The index of the right choice.
  right_choice: The words on the right button.
  as_good: JSON list of the other choices that are as good, and so count as right.
  zone: The name of the zone that a question on a route task asked about.
  score: 1 for a right answer and 0 for a wrong one; from 0 to 1 for a ranking.
  seconds: &seconds Response time by the tablet's clock, from showing the step to the tap.
  server_seconds: From storing the step to storing its answer; includes the network and any break.
  answered_at: When the answer was stored, in UTC.
  version: &version The version of the study whose wording the step had; see versions.csv.
  language: &language The language in which the step was read. Texts are exported in their original wording.
  condition: &condition The condition's name in the study file; empty outside any.
  test: &test The name of the test or the ranking; test 1, test 2 and so on for a task's unnamed ones.
  item: &item A test question's task and state, which are the same wherever it is asked.
  confidence: &confidence The rating that the person then gave to this answer.
demonstrations:
  participant: *participant
  step: *step
  role: *role
  arm: *arm
  block: *block
  section: demonstration if the arm's method chose it; example if it is the same for everyone.
  task: *task
  taught: &taught The candidate that was being taught.
  state: The number of the state that it starts in.
  column: The cell that it starts in, from the left and from 0; empty without a floor.
  row: The cell that it starts in, from the bottom and from 0.
  states: JSON list of the states that it passes, with the one that it ends in.
  actions: JSON list of the actions that it shows.
  route: &route On a route task, the robot's route as a JSON list of [x, y], in metres in the map frame.
  corrects: JSON list of the candidates that it is meant to correct.
  text: What the person was told with it.
  reason: Why the method chose it.
  delivery: >-
    How it really reached the person: screen, robot, simulated robot, or screen after abort.
    Empty if the person has not confirmed it.
  aborts: How often the robot broke it off.
  abort_reasons: JSON list of why.
  seconds: *seconds
  version: *version
  language: *language
  condition: *condition
  method: The method of the tutor that showed it.
drawings:
  participant: *participant
  step: *step
  role: *role
  arm: *arm
  task: *task
  start_x: &metres In metres in the map frame.
  start_y: *metres
  goal_x: *metres
  goal_y: *metres
  drawn: The person's route, as a JSON list of [x, y].
  route: *route
  right: true if it breaks no rule and looks as short as the robot's.
  shows: JSON list of the candidates whose mistake it makes.
  refutes: JSON list of the candidates that would not have drawn it.
  fault: obstacle or detour, if it is wrong and fits no known mistake.
  x: Where it is wrong, in metres in the map frame.
  y: *metres
  finding: What is wrong, in words.
  seconds: *seconds
  version: *version
  language: *language
  condition: *condition
  obstacles: JSON list of the trip's temporary obstacles, each a box as [[x0, y0], [x1, y1]].
mistakes:
  participant: *participant
  role: *role
  arm: *arm
  task: *task
  candidate: A mistake that the person's answers showed.
  description: What a person who holds it thinks.
  step: The step whose answer first showed it.
  corrections: How many demonstrations were meant for it.
  status: corrected if later answers show it to be gone; otherwise remaining.
survey:
  participant: *participant
  step: *step
  role: *role
  arm: *arm
  survey: The survey's name in the study file.
  field: The question's name in the study file.
  question: The question as it was asked.
  kind: choice, scale, slider, number or text.
  answer: The option, the number with a decimal point, or the text; empty if it was skipped.
  option: The option's place, from 1, which stays the same when it is reworded or translated.
  version: *version
  language: *language
  condition: *condition
  position: The question's place on this person's page, from 1.
  subscale: &subscale The subscale's name in the study file.
  reversed: true for a reverse-scored item.
  points: The answer to a number, scale or slider, counted from the other end if it is reversed.
  grid: For a row of a grid, the question that stood above the rows.
subscales:
  participant: *participant
  role: *role
  arm: *arm
  status: *status
  survey: The survey's name, with a number from the second time that it is asked.
  condition: *condition
  subscale: *subscale
  items: How many questions it has.
  answers: How many of them were answered.
  mean: Of their points.
checks:
  participant: *participant
  step: *step
  role: *role
  arm: *arm
  status: *status
  check: The check's name in the study file.
  item: The survey question's name, or the test question's item.
  passed: false for a wrong or skipped answer.
trials:
  participant: *participant
  role: participant. While no person has finished, the table holds the bots instead.
  arm: *arm
  condition: The condition's name, or the arm's for a person who has none. Empty for a test outside their conditions.
  order: The person's conditions in their order; fixed if they have none.
  period: The condition's place among the person's, from 1; 0 for a test outside them.
  task: *task
  test: *test
  item: *item
  position: The question's place in this person's test, from 1.
  correct: 1 for a right answer and 0 for a wrong one.
  confidence: *confidence
  seconds: *seconds
  step: *step
rankings:
  participant: *participant
  step: *step
  role: *role
  arm: *arm
  task: *task
  rank: 1 for the objective that was ranked first; empty for a suggestion that was deleted.
  objective: Its words.
  origin: suggested, or own if the person typed it.
  suggestion: Its place among the suggestions, from 1, which stays the same when it is reworded or translated.
  version: *version
  language: *language
  condition: *condition
scores:
  participant: *participant
  role: *role
  arm: *arm
  status: *status
  task: *task
  section: *section
  answers: How many answers the score rests on.
  score: Their mean, 0 to 1.
  test: *test
  condition: *condition
assessments:
  participant: *participant
  step: &after The step after whose answer the tutor held this view.
  role: *role
  arm: *arm
  task: *task
  taught: *taught
  probability: >-
    That the person believes in the taught candidate, by the tutor's estimate. A method that ignores
    answers assumes the same for everyone.
  comprehension: The tutor's estimate that this person understands a demonstration.
  mastered: true if the arm's method takes the policy as learnt; empty if it ignores answers.
  fits: false if no candidate explains the person's answers.
  summary: The tutor's view in words.
  condition: *condition
beliefs:
  participant: *participant
  step: *after
  task: *task
  candidate: One of the 32 likeliest candidates, or the taught one.
  probability: That the person believes in it, by the tutor's estimate.
selections:
  participant: *participant
  step: *step
  role: *role
  task: *task
  rule: The rule whose zones were to be selected.
  offered: JSON list of the names of the zones on offer.
  selected: JSON list of those that the person selected.
  expected: JSON list of those that have the rule.
  right: true if the two are the same.
  shows: JSON list of the candidates whose mistake it makes.
  finding: The same in words.
  seconds: From showing the step to the answer, by the tablet's clock.
items:
  participant: *participant
  role: *role
  task: *task
  first_step: The number of the lesson's first step.
  item: The name of something that the mastery rule tested.
  truth: What is to be known.
  marks: >-
    One letter for each answer on it. R and r are right, W and w wrong; a capital applied the rule.
    ? is "Not sure", ! an explanation, and - a right answer that did not count.
  needed: The right answers in a row that it needed in the end.
  applied: How many of those had to apply it.
  in_words: true if one of those had to say it.
  met: true if it had them.
verdicts:
  participant: *participant
  step: In training, the number of the last page of one try at a lesson.
  role: *role
  version: The version of the study that it was taken on.
  ready: true if it was passed; empty if a change of the site cut it short.
  whole: false for a follow-up, and for a refresher on what had changed.
  first_step: The number of the lesson's first step.
  asked: How many questions were answered since then.
  correct: How many of them rightly.
  ended_at: When it ended, in UTC.
candidates:
  task: *task
  candidate: Its name.
  description: What a person who believes in it thinks.
  robot: true for the robot's real policy.
versions:
  version: From 1. The study file of each later one is study-version-N.yaml.
  edition: Versions with the same number differ in nothing that affects a choice or a score.
  served_at: When it was first served, in UTC.
  change: One way in which it differs from the version before.
