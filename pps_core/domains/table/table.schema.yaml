$schema: http://json-schema.org/draft-07/schema#
title: PPS task from a policy
type: object
additionalProperties: false
required: [policy]
oneOf:
  - required: [gymnasium]
  - required: [transitions]
properties:
  format: {type: integer, minimum: 1, maximum: 1, default: 1}
  title: {type: string, minLength: 1, maxLength: 200}
  introduction:
    description: What a trainee is told first, about the robot and its job.
    type: string
    maxLength: 5000
  legend:
    description: What the things in the pictures or captions mean, one sentence each.
    type: array
    maxItems: 30
    items: {type: string, minLength: 1, maxLength: 300}
  policy:
    description: A CSV, NPZ or NPY file, or code as FILE.py:FUNCTION or MODULE:FUNCTION.
    type: string
    minLength: 1
  previous:
    description: The policy before a software update, in any of the same forms.
    type: string
    minLength: 1
  gymnasium:
    description: The ID of an environment that has a transition table.
    type: string
    minLength: 1
    maxLength: 200
  options:
    description: Keyword arguments of the environment.
    type: object
    additionalProperties:
      type: [boolean, number, string, array]
      maxItems: 300
      maxLength: 300
      items: {type: [number, string], maxLength: 300}
  transitions:
    description: A CSV file of state, action, next_state, probability, reward and terminated.
    type: string
    minLength: 1
  actions:
    description: The words on the buttons, for actions 0, 1, 2 and so on.
    type: array
    minItems: 2
    maxItems: 100
    uniqueItems: true
    items: {type: string, minLength: 1, maxLength: 60}
  discount:
    description: Of the plans that a person may expect.
    type: number
    exclusiveMinimum: 0
    maximum: 0.999
    default: 0.99
  likelihood:
    description: How people turn action values into answers.
    type: string
