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
      graph: {description: A route graph of nav2_route or a LIF or Open-RMF layout., type: string}
      level: {description: Which of a layout's levels., type: string}
      vehicle_type: {description: Which of a LIF file's vehicle types., type: string}
      fleet: {description: Which of an Open-RMF level's graphs., type: string}
      drawing: {description: One character a square; a dot is free and a hash a wall., type: string}
      cell: {description: Metres for a square., type: number, minimum: 0.05, maximum: 10}
  robot:
    type: object
    additionalProperties: false
    default: {}
    properties:
      params: {description: The robot's nav2_params.yaml or several., $ref: "#/definitions/files"}
      radius: {description: Metres; it replaces the one in params., type: number, minimum: 0, maximum: 10}
      top_speed: {description: On a layout; in m/s., type: number, minimum: 0.01, maximum: 100}
      tree: {description: Its behaviour tree's XML file., type: string}
      docks: {description: Its docking server's dock database., type: string}
      sees_all_round: {description: Its monitor's sensors have no blind side., type: boolean, default: false}
      monitor_topics:
        description: The topic that feeds its Collision Monitor, and the one that its base reads.
        type: array
        minItems: 2
        maxItems: 2
        items: {type: string}
      icon: {type: string, enum: [rover, drone], default: rover}
  goals:
    type: array
    default: []
    maxItems: 1000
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
        hazard: {$ref: "#/definitions/hazard"}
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
        hazard: {$ref: "#/definitions/hazard"}
  gaps: {description: Whether to teach the gaps that are too narrow., type: boolean, default: true}
definitions:  # and `words`, `label` and `place`, as in a grid task
  files: {type: [string, array], items: {type: string}, maxItems: 50}
  hazard:
    description: Why people must take care there. One wording, or one for each language.
    type: [string, object]
    maxLength: 300
    propertyNames: {pattern: '^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,4})*$'}
    additionalProperties: {type: string, minLength: 1, maxLength: 300}
  rule:
    type: string
    enum:
      [none, keep_out, slow, avoid, lane, one_way_east, one_way_north, one_way_west, one_way_south]
  rules:
    type: array
    uniqueItems: true
    items: {type: string, enum: [none, keep_out, slow, avoid, lane]}
