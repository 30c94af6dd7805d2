$schema: http://json-schema.org/draft-07/schema#
title: PPS task from recorded episodes
type: object
additionalProperties: false
required: [situations, pictures, actions]
properties:
  format: {type: integer, minimum: 1, maximum: 2, default: 2}
  title: {type: string, minLength: 1, maxLength: 200}
  introduction: {$ref: "#/definitions/text", description: What a trainee is told first.}
  situations: {type: string, minLength: 1, description: A CSV file with a row for each picture.}
  pictures: {type: string, minLength: 1, description: A ZIP file of the pictures that it names.}
  seconds:
    description: From one picture to the next, on the screen.
    type: number
    minimum: 0.02
    maximum: 5
    default: 0.1
  lead_up:
    description: The seconds that are played before a situation.
    type: number
    minimum: 0
    maximum: 10
    default: 2
  actions:
    description: The words on the buttons, for actions 0, 1, 2 and so on.
    type: array
    minItems: 2
    maxItems: 100
    uniqueItems: true
    items: {$ref: "#/definitions/label"}
  features:
    description: The columns that rules may use, each with its name in sentences.
    type: object
    maxProperties: 200
    additionalProperties: {$ref: "#/definitions/label"}
  readings:
    description: The features to write under each picture.
    type: array
    maxItems: 30
    uniqueItems: true
    items: {type: string}
  rivals:
    description: For each column `rival NAME`, a sentence that completes "This person ...".
    type: object
    maxProperties: 200
    additionalProperties: {type: string, minLength: 1, maxLength: 300}
  rules:
    description: The most rules to sum the agent up in, from which mistakes are generated.
    type: integer
    minimum: 0
    maximum: 40
  margin:
    description: How far the agent's action must lead the next best in value, to be asked about.
    type: number
    minimum: 0
  held_out:
    description: How many of the last episodes no lesson may use.
    type: integer
    minimum: 0
definitions:
  label:
    type: [string, object]
    minLength: 1
    maxLength: 60
    minProperties: 1
    propertyNames: {pattern: '^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,4})*$'}
    additionalProperties: {type: string, minLength: 1, maxLength: 60}
  text:
    type: [string, object]
    maxLength: 5000
    minProperties: 1
    propertyNames: {pattern: '^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,4})*$'}
    additionalProperties: {type: string, maxLength: 5000}
