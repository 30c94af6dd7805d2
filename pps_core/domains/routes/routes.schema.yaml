$schema: http://json-schema.org/draft-07/schema#
title: A route task
type: object
additionalProperties: false
required: [planner, floor]
properties:
  format: {type: integer, minimum: 1, maximum: 2}
  planner: {type: string, enum: [nav2]}
  title: {$ref: "#/definitions/words"}
  floor:
    type: object
    additionalProperties: false
    oneOf: [{required: [map]}, {required: [drawing]}]
    properties:
      map: {description: A Nav2 map's YAML file., type: string}
      keepout: {description: A Nav2 keep-out mask's YAML file or several., $ref: "#/definitions/files"}
      speed: {description: A Nav2 speed mask's YAML file., type: string}
      graph: {description: A route graph of nav2_route as GeoJSON., type: string}
      drawing: {description: One character a square; a dot is free and a hash a wall., type: string}
      cell: {description: Metres for a square., type: number, minimum: 0.05, maximum: 10}
  robot:
    type: object
    additionalProperties: false
    default: {}
    properties:
      params: {description: The robot's nav2_params.yaml or several., $ref: "#/definitions/files"}
      radius: {description: Metres; it replaces the one in params., type: number, minimum: 0, maximum: 10}
      icon: {type: string, enum: [rover, drone], default: rover}
  goals:
    type: array
    default: []
    maxItems: 100
    items: {$ref: "#/definitions/goal"}
  regions:
    type: array
    default: []
    maxItems: 1000
    items:
      type: object
      additionalProperties: false
      required: [name, at]
      properties:
        name: {$ref: "#/definitions/words"}
        label: {$ref: "#/definitions/label"}
        at: {$ref: "#/definitions/place"}
        mask: {type: string, enum: [keepout, speed, graph]}
        mistaken_for: {$ref: "#/definitions/rules"}
  zones:
    type: array
    default: []
    maxItems: 1000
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
        cost: {description: A mask's grey., type: integer, minimum: 1, maximum: 99, default: 50}
        mistaken_for: {$ref: "#/definitions/rules"}
  gaps: {description: Whether to teach the gaps that are too narrow., type: boolean, default: true}
definitions:  # and `words`, `label` and `place`, as in a grid task
  files: {type: [string, array], items: {type: string}, maxItems: 50}
  rule:
    type: string
    enum:
      [none, keep_out, slow, avoid, lane, one_way_east, one_way_north, one_way_west, one_way_south]
  rules:
    type: array
    uniqueItems: true
    items: {type: string, enum: [none, keep_out, slow, avoid, lane]}
