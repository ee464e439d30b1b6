info:
  title: 'QueryArena: join ordering'
  summary: >-
    Choose the order of a query's joins, one at a time, so that the intermediate results are small.
    A finished plan is measured against the exact optimum.
servers: [{url: /joins}]
components:
  schemas:
    EnvName: {type: string, examples: [joins]}
    QueryId: {type: string, maxLength: 255, description: An id from the list of queries.}
    Bushy: {type: boolean, default: false, description: 'Allow bushy plans, not only left-deep ones.'}
    Cartesian: {type: boolean, default: false, description: Allow Cartesian products.}
    Move: {type: integer, description: One of the observation's legal_actions.}
    ResetOptions:
      properties:
        dataset: {$ref: '#/components/schemas/Dataset'}
        query_id: {$ref: '#/components/schemas/QueryId'}
        bushy: {$ref: '#/components/schemas/Bushy'}
        cartesian: {$ref: '#/components/schemas/Cartesian'}
        log_inputs: {type: boolean, default: false, description: Observe selectivities on a logarithmic scale.}
        log_costs: {type: boolean, default: false, description: Charge for the logarithm of a join's rows.}
        true_optimum: {type: boolean, default: false, description: 'Scale rewards by the exact optimum, not the stored cost.'}
        max_steps: {type: integer, minimum: 1}
      examples: [{seed: 7}]
    GameAction:
      title: JoinAction
      type: object
      required: [action]
      additionalProperties: false
      properties:
        action: {$ref: '#/components/schemas/Move'}
        metadata: {type: object}
    FlatStep:
      required: [action]
      properties:
        action: {$ref: '#/components/schemas/Move'}
      examples: [{action: 0}]
    Task:
      type: object
      required: [id, task_id, dataset, template, split, relations]
      additionalProperties: false
      properties:
        id: {type: string}
        task_id: {type: string}
        dataset: {type: string}
        template: {type: string}
        split: {type: string}
        relations: {type: integer}
    Observation:
      title: JoinObservation
      type: object
      required: [query_id, features, action_mask, legal_actions, min_plan_cost, log_cardinality, cumulative_cardinality, plan, score]
      additionalProperties: false
      properties:
        query_id: {type: string}
        features: {type: array, items: {type: number}, description: JoinGym's observation vector.}
        action_mask: {type: array, items: {type: boolean}}
        legal_actions: {type: array, items: {type: integer}, description: Where the mask is true.}
        min_plan_cost: {type: number, description: The cost that scales rewards.}
        log_cardinality: {type: [number, 'null'], description: Of the last join; null if there is none or it is empty.}
        cumulative_cardinality: {type: number}
        plan: {type: [string, 'null'], description: Null until the plan is complete.}
        score:
          type: [object, 'null']
          description: The complete plan against the exact optimum.
          properties:
            cost: {type: number}
            optimum: {type: number}
            multiple: {type: number, minimum: 1}
            upstream_cost: {type: number}
            upstream_multiple: {type: number}
x-tools:
  - name: list_queries
    description: List the queries whose joins can be ordered.
    inputSchema:
      type: object
      additionalProperties: false
      properties:
        dataset: {$ref: '#/components/schemas/Dataset'}
        split: {$ref: '#/components/schemas/Split'}
  - name: get_query
    description: See a query's SQL, and its relations with their rows and neighbours. In an episode, query_id may be left out.
    inputSchema:
      type: object
      additionalProperties: false
      properties:
        query_id: {$ref: '#/components/schemas/QueryId'}
        dataset: {$ref: '#/components/schemas/Dataset'}
  - name: score_plan
    description: Measure a whole plan against the exact optimum. It is never a step of an episode.
    inputSchema:
      type: object
      additionalProperties: false
      required: [plan]
      properties:
        plan: {type: string, description: 'The aliases of all relations, joined as in (a join b) join c.'}
        query_id: {$ref: '#/components/schemas/QueryId'}
        dataset: {$ref: '#/components/schemas/Dataset'}
        bushy: {$ref: '#/components/schemas/Bushy'}
        cartesian: {$ref: '#/components/schemas/Cartesian'}
