$schema: http://json-schema.org/draft-07/schema#
title: A task on a floor
type: object
additionalProperties: false
required: [floor, goals]
properties:
  format: {type: integer, minimum: 1, maximum: 1}
  title: {$ref: "#/definitions/words"}
  floor:
    type: object
    additionalProperties: false
    oneOf: [{required: [map]}, {required: [drawing]}]
    properties:
      map: {description: A Nav2 map's YAML file., type: string}
      keepout: {description: A Nav2 keep-out mask's YAML file., type: string}
      drawing: {description: One character a cell; a dot is free., type: string}
      legend:
        type: object
        default: {}
        additionalProperties:
          type: object
          additionalProperties: false
          required: [kind]
          properties:
            kind: {type: string, enum: [wall, water, furniture, plant]}
            label: {$ref: "#/definitions/label"}
      cell: {description: Metres., type: number, minimum: 0.01, maximum: 100, default: 0.5}
  robot:
    type: object
    additionalProperties: false
    default: {}
    properties:
      icon: {type: string, enum: [rover, drone], default: rover}
      radius: {description: Metres., type: number, minimum: 0, maximum: 10, default: 0.2}
      heading: {type: boolean, default: false}
      actions:
        description: In the order of priority.
        type: array
        uniqueItems: true
        items:
          type: string
          enum: [stay, east, north, west, south, forward, backward, turn_left, turn_right]
  goals:
    type: array
    minItems: 1
    maxItems: 100
    items: {$ref: "#/definitions/goal"}
  visit: {$ref: "#/definitions/visit"}
  order: {$ref: "#/definitions/order"}
  avoid_other_goals: {type: boolean, default: false}
  zones:
    type: array
    default: []
    maxItems: 2000
    items:
      type: object
      additionalProperties: false
      required: [name]
      oneOf: [{required: [box]}, {required: [polygon]}]
      properties:
        name: {$ref: "#/definitions/words"}
        label: {$ref: "#/definitions/label"}
        box: {type: array, minItems: 2, maxItems: 2, items: {$ref: "#/definitions/place"}}
        polygon: {type: array, minItems: 3, maxItems: 200, items: {$ref: "#/definitions/place"}}
        rule: {$ref: "#/definitions/rule"}
        pace: {type: number, minimum: 0.05, exclusiveMaximum: 1, default: 0.3}
        mistaken_for: {type: array, uniqueItems: true, items: {$ref: "#/definitions/rule"}}
  mistakes:
    type: array
    uniqueItems: true
    default: [missed, imagined, swapped, skipped]
    items: {type: string, enum: [missed, imagined, confused, swapped, skipped, orders, subsets]}
  previous:
    description: The task file from before a software update, or only what was different then.
    oneOf:
      - {type: string}
      - type: object
        additionalProperties: false
        properties:
          visit: {$ref: "#/definitions/visit"}
          order: {$ref: "#/definitions/order"}
          rules: {type: object, additionalProperties: {$ref: "#/definitions/rule"}}
  likelihood: {description: How people turn action values into answers., type: string}
definitions:
  visit: {type: array, items: {type: string}}
  order: {type: string, enum: [listed, nearest]}
  rule:
    type: string
    enum: [none, keep_out, slow, one_way_east, one_way_north, one_way_west, one_way_south]
