# The online study of Qian, Huang and Unhelkar (2024), section 6.1: about 10 minutes on Prolific.
# People are told the robot's objective, and the quizzes alone then have to find out what they believe.
format: 2
title: Predicting a robot
welcome: Welcome. This study takes about 10 minutes.
login: prolific  # the link carries PROLIFIC_PID, STUDY_ID and SESSION_ID

arms:
  all:
    method: paper
    options: {skip_ties: true}  # the stated objective gives one best move in every question

tasks:
  training: training
  navigation: navigation
  rescue: rescue

steps:
  - consent:  # put in the text that your ethics board has approved
      title: Consent
      text: |
        This study is about how people predict what a robot will do. You will read about three
        robots and answer short questions on their next moves.

        We store your Prolific IDs, your answers and how long each took. Taking part is voluntary.
        You may stop at any time, and ask us through Prolific to erase your data.

        If you decline, nothing about you is kept. Please then return the study on Prolific.

  - survey:
      name: background
      title: About you
      fields:
        - {name: age, label: "How old are you?", number: true, min: 0, max: 120, required: false}
        - name: gender
          label: What is your gender?
          options: [Woman, Man, Non-binary, Prefer not to say]

  - notice:
      title: A practice round
      text: |
        This drone flies to the green house, and keeps off the red one.

        Each question shows it in a scene. Choose the one move that you think it makes next. You
        will not be told whether you were right.
      task: training
      show: {at: [0, 0]}
  - quizzes: {task: training, count: 1, size: 3, text: "It flies to the green house, and keeps off the red one."}

  - notice:
      title: "Task 1 of 2: a robot in a room"
      text: |
        This robot docks at the door that it can reach in the fewest moves, but never at door 4.

        Its pointed end is its front. In one move it stays still, drives one cell forward or
        backward, or turns on the spot. It enters a door facing forward.
      task: navigation
      show: {at: [4, 4], facing: east}
      teach: previous  # the policy that the text describes
  - quizzes:
      task: navigation
      count: 3
      size: 4
      text: It docks at the door that takes the fewest moves, but never at door 4. A turn is a move.

  - notice:
      title: "Task 2 of 2: a rescue robot"
      text: |
        This robot first puts out the fire, then clears the debris, then picks up medicine at the
        hospital, and last brings first aid to the patient. It skips any job that is not there.

        In one move it goes one cell, or stays. It does a job by staying on its cell.
      task: rescue
      show: {at: [3, 3]}
      teach: previous
  - quizzes:
      task: rescue
      count: 3
      size: 4
      text: Its order is fire, debris, medicine, first aid. It stays on a job's cell to do it.

done:
  title: Thank you
  text: All your answers are stored. Please return to Prolific with this completion code.
  code: CHANGEME  # your study's completion code, here and in the link
  link: https://app.prolific.com/submissions/complete?cc=CHANGEME
