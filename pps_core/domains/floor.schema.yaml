# Definitions that the schemas of all tasks on a floor share.
words: {type: string, minLength: 1, maxLength: 80}
label:
  description: 'One wording, or one for each language: {en: Dock, es: Muelle}.'
  type: [string, object]
  minLength: 1
  maxLength: 80
  minProperties: 1
  propertyNames: {pattern: '^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,4})*$'}
  additionalProperties: {$ref: "#/definitions/words"}
place:
  type: array
  minItems: 2
  maxItems: 2
  items: {type: number, minimum: -100000000, maximum: 100000000}
goal:
  type: object
  additionalProperties: false
  required: [name, at]
  properties:
    name: {$ref: "#/definitions/words"}
    at: {$ref: "#/definitions/place"}
    label: {$ref: "#/definitions/label"}
    icon:
      type: string
      default: goal
      enum:
        [goal, door, charger, box, green_house, red_house, fire, debris, first_aid, medicine,
         person]
    badge: {type: string, maxLength: 3, default: ""}
    presence: {type: string, enum: [until_done, sometimes, always], default: until_done}
    enter: {type: string, enum: [east, north, west, south]}
