# Compares trace with HIGHLIGHTS within subjects. docs/study.md explains its design.
#   pps serve examples/two_robots/study.yaml
#   pps bots http://127.0.0.1:8080 --count 30 --study examples/two_robots/study.yaml
title: Two robots
welcome: You will get to know two robots, and predict what each does next.
horizon: 6  # the most situations in one demonstration

# Nobody can learn one robot twice, so each method teaches its own. The arms swap them.
tasks: {blue: ../aisle/task.yaml, green: green.yaml}
arms: {trace_on_blue: {}, trace_on_green: {}}

checks:
  comprehension: {then: screen_out, allow: 1, code: K7Q2}
  attention: {allow: 1, code: M4X9}

steps:
  - consent:  # put in the text that your ethics board has approved
      title: Consent
      text: >
        This study is about how people learn what a robot will do. We store your ID, your answers
        and how long each took. You may stop at any time.

  - survey:
      name: instructions
      title: How it works
      text: |
        Two robots drive along an aisle, among orange carts. Each follows its own rules, so what you
        learn about one need not hold for the other.

        Some clips show what a robot does. Others stop, and ask what it does next. At first you can
        only guess. A test follows for each robot.
      fields:
        - name: same_rules
          label: Do the two robots follow the same rules?
          options: [They do, They do not]
          check: comprehension
          correct: They do not
        - name: your_job
          label: What do you do when a clip stops?
          options: [Say what I would do, Say what the robot does next]
          check: comprehension
          correct: Say what the robot does next

  - group:
      order: balanced
      steps:
        - group:
            arms: trace_on_blue
            condition: trace
            method: trace
            task: blue
            steps: &learn_and_test  # as many questions and demonstrations for each method
              - notice:
                  title: A new robot
                  text: You have not met this robot yet. Watch it closely, and learn its own rules.
              - quizzes: {size: 4}
              - demonstrations: {count: 3}
              - quizzes: {size: 4}
              - demonstrations: {count: 3}
              - notice:
                  title: The test
                  text: Now predict this robot in 12 new scenes, and say how sure you are each time.
              - test:
                  order: shuffled
                  confidence: true
                  questions:  # from episodes that no lesson uses
                    - show: {held_out: 1}
                    - show: {held_out: 2}
                    - show: {held_out: 3}
                    - show: {held_out: 4}
                    - show: {held_out: 5}
                    - show: {held_out: 6}
                    - show: {held_out: 7}
                    - show: {held_out: 8}
                    - show: {held_out: 9}
                    - show: {held_out: 10}
                    - show: {held_out: 11}
                    - show: {held_out: 12}
              - survey:
                  name: impressions
                  title: About this robot
                  order: shuffled
                  fields:
                    - name: statements
                      label: How much do you agree?
                      scale: [Not at all, Completely]
                      max: 7
                      subscale: understanding
                      rows:
                        - {name: predict, label: I can tell what this robot will do next.}
                        - {name: helped, label: The clips showed me what I needed to see.}
                        - {name: surprise, label: This robot still surprises me., reverse: true}
                        - {name: reading, label: Choose 2 here to show that you are reading., check: attention, correct: 2}
        - group: {arms: trace_on_blue, condition: highlights, method: highlights, task: green, steps: *learn_and_test}
        - group: {arms: trace_on_green, condition: trace, method: trace, task: green, steps: *learn_and_test}
        - group: {arms: trace_on_green, condition: highlights, method: highlights, task: blue, steps: *learn_and_test}

done: {code: R8D3}
