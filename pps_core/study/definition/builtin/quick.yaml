# A few minutes on one task: rounds of a quiz and two demonstrations.
format: 2
title: What will the robot do?
welcome: A few minutes of short questions and demonstrations. Type any name or ID to begin.
languages: [en, es, de]  # each person chooses; our Spanish and German are model-translated

delivery: robot_if_free  # on the robot when it is free and armed, otherwise on the screen
on_abort: screen

arms:
  personalized:
    method: paper
    options: {quizzes: 1, explanations: 2, threshold: 0.9}

tasks:
  navigation: navigation

steps:
  - notice:
      title: Meet the robot
      text: |
        This robot drives to a door to recharge. Which door, and by which way? That is for you to
        work out.

        First you will predict its next move in a few scenes. Then you will watch it drive. Guessing
        is fine: your answers decide which demonstrations you see.
      task: navigation
      show: {at: [4, 4], facing: east}
  - lesson: {task: navigation, steps: 24, minutes: 15}

done:
  title: All done
  text: Thank you for getting to know the robot.
