# The in-person study of Qian, Huang and Unhelkar (2024), section 6.3: about 40 minutes.
# The texts, the fixed demonstrations and the test items are our own. Each item has one best move.
format: 2
title: Getting to know a robot
welcome: Welcome. Please type the participant ID that you were given.

# admit: ["001", "002", "003"]  # list the IDs, to admit no others
delivery: screen                # as in the paper; or robot, or robot_if_free
seed: 0

arms:
  personalized: {method: paper}
  baseline: {method: generic}   # takes the quizzes too, but they never affect its demonstrations

tasks:
  training: training
  navigation: navigation
  rescue: rescue

steps:
  - consent:  # put in the text that your ethics board has approved
      title: Consent
      text: |
        This study is about how people learn what a robot will do. You will watch short
        demonstrations, predict the robot's moves and answer two brief surveys. It takes about 40
        minutes.

        We store your ID, your answers and how long each took. Taking part is voluntary. You may
        stop at any time, and ask the experimenter to erase your data.

        If you decline, nothing about you is kept.

  - survey:
      name: background
      title: About you
      fields:
        - {name: age, label: "How old are you?", number: true, min: 0, max: 120, required: false}
        - name: gender
          label: What is your gender?
          options: [Woman, Man, Non-binary, Prefer not to say]
        - name: robots
          label: What is your experience with robots?
          options: [None, I have used or watched one, I have programmed one]
        - name: ai
          label: What is your experience with AI, such as voice assistants?
          options: [None, I have used it, I have programmed it]
        - name: games
          label: How often do you play video games?
          options: [Never, A few times a year, Monthly, Weekly, Daily]

  # Tutorial
  - notice:
      title: A practice round
      text: |
        This drone delivers a package. A neighbourhood may have a green house, a red house, both or
        neither.

        Watch two short demonstrations, and try to work out how the drone decides. You can replay
        each as often as you like.
      task: training
      show: {at: [0, 0]}
  - examples:
      task: training
      starts: [{at: [0, 1]}, {at: [1, 1], present: [red]}]
  - notice:
      title: Now you predict
      text: |
        Each question shows the drone in a scene. Tap the one move that you think it makes next.

        You will not be told whether you were right. If you are unsure, make your best guess.
  - quizzes: {task: training, count: 1, size: 3}

  # Navigation
  - notice:
      title: "Task 1 of 2: a robot in a room"
      text: |
        This robot docks at one of five doors to recharge. Its pointed end is its front. In one move
        it stays still, drives one cell forward or backward, or turns on the spot.

        Please stay focused: you will be asked about its behaviour later.
      task: navigation
      show: {at: [4, 4], facing: east}
      teach: previous
  - examples:
      task: navigation
      starts:
        - {at: [2, 5], facing: west}
        - {at: [4, 8], facing: west}
        - {at: [8, 7], facing: north}
        - {at: [8, 3], facing: east}
        - {at: [3, 1], facing: east}
        - {at: [4, 6], facing: north}
  - quizzes: {task: navigation, count: 3, size: 4}
  - notice:
      title: Software update
      text: &update |
        The robot's software has been updated, and its behaviour may have changed.

        Your goal now is to work out how it behaves after the update.
      task: navigation
      teach: robot
  - demonstrations: {task: navigation, count: 3}
  - quizzes: {task: navigation, count: 2, size: 3}
  - demonstrations: {task: navigation, count: 3}
  - notice: &test
      title: What have you learnt?
      text: The next questions are about the robot as it is now, after the update.
  - test:
      task: navigation
      questions:
        - show: {at: [3, 8], facing: west}
        - show: {at: [6, 1], facing: west}
        - show: {at: [2, 8], facing: east}
        - show: {at: [8, 2], facing: south}
        - show: {at: [1, 4], facing: north}
        - show: {at: [2, 9], facing: north}
        - show: {at: [1, 8], facing: east}
          ask: &door The robot needs you to unlock its door. Which one do you go to?
          choices: &doors [Door 1, Door 2, Door 3, Door 4, Door 5]
          correct: Door 1
        - {show: {at: [8, 4], facing: south}, ask: *door, choices: *doors, correct: Door 3}
        - {show: {at: [6, 3], facing: east}, ask: *door, choices: *doors, correct: Door 5}
  - ranking:
      task: navigation
      title: The robot's objectives
      text: &rank |
        Put the robot's objectives in order, with its highest priority first. Delete those that it
        does not have, and add any others that you noticed.
      objectives:
        - Dock at a door with an odd number
        - Dock in as few moves as possible
        - Drive rather than turn, when both are as quick
      wrong:
        - Dock at a door with an even number
        - Pass close to the plants

  # Rescue
  - notice:
      title: "Task 2 of 2: a rescue robot"
      text: |
        This robot has up to four jobs in a city: a fire, debris, a patient who needs first aid, and
        medicine at the hospital. In one move it goes one cell, or stays. It does a job by staying
        on its cell.

        Please stay focused: you will be asked about its behaviour later.
      task: rescue
      show: {at: [3, 3]}
      teach: previous
  - examples:
      task: rescue
      starts:
        - {at: [6, 6]}
        - {at: [3, 3], present: [debris, first_aid, medicine]}
        - {at: [6, 3], present: [first_aid, medicine]}
        - {at: [3, 4], present: [medicine]}
        - {at: [3, 8], present: [fire, first_aid]}
        - {at: [2, 5], present: [first_aid, medicine]}
  - quizzes: {task: rescue, count: 3, size: 4}
  - notice: {title: Software update, text: *update, task: rescue, teach: robot}
  - demonstrations: {task: rescue, count: 3}
  - quizzes: {task: rescue, count: 2, size: 3}
  - demonstrations: {task: rescue, count: 3}
  - notice: *test
  - test:
      task: rescue
      questions:
        - show: {at: [4, 7], present: [first_aid, medicine]}
        - show: {at: [7, 4], present: [fire, debris]}
        - show: {at: [1, 2], present: [first_aid, medicine]}
        - show: {at: [2, 8], present: [fire, debris, medicine]}
        - show: {at: [6, 1], present: [debris, first_aid, medicine]}
        - show: {at: [1, 7], present: [first_aid, medicine]}
        - show: {at: [7, 3]}
          ask: &job You can do one job yourself. Which one would wait longest for the robot?
          choices: [Fire, Debris, First aid, Medicine]
          correct: Medicine
        - show: {at: [1, 5], present: [fire, debris, first_aid]}
          ask: *job
          choices: [Fire, Debris, First aid]
          correct: First aid
        - show: {at: [3, 1], present: [fire, debris]}
          ask: *job
          choices: [Fire, Debris]
          correct: Debris
  - ranking:
      task: rescue
      title: The robot's objectives
      text: *rank
      objectives:
        - Put out the fire
        - Clear the debris
        - Bring first aid to the patient
        - Pick up medicine at the hospital
      wrong:
        - Fetch water from the lake
        - Return to where it started

  - survey:
      name: exit
      title: Your experience
      fields:
        - name: demonstrations
          label: How important were the demonstrations for your learning?
          options: &importance
            - 1 Extremely unimportant
            - 2 Unimportant
            - 3 Somewhat unimportant
            - 4 Neutral
            - 5 Somewhat important
            - 6 Important
            - 7 Extremely important
        - name: questions
          label: How important were the questions for your learning?
          options: *importance
        - name: time_split
          label: If you could choose, how much of your time would go to demonstrations, not questions?
          options: ["0%", "25%", "50%", "75%", "100%"]
        - {name: comments, label: "What helped you, and what did not?", required: false}

done:
  title: Thank you
  text: That was the last question. Please tell the experimenter that you have finished.
