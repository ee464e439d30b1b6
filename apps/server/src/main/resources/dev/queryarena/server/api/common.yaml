# What both games share. A game's own file adds its title, its tools and its own fields.
# Requests are checked against these schemas, and a field that they do not declare never reaches the code.
openapi: 3.1.0
info:
  version: 1.0.0
  x-product-version: 0.1.0
  description: |
    Trainers play episodes over the WebSocket at `ws`, which OpenAPI cannot describe. Send
    `{"type": "reset", "data": {...}}`, `{"type": "step", "data": {...}}`, `{"type": "state"}` or
    `{"type": "close"}`; the `data` is that of the HTTP routes below.
security:
  - {}
  - token: []
tags:
  - name: Episodes
  - name: Tasks
  - name: Server
paths:
  /reset:
    post:
      tags: [Episodes]
      summary: Start an episode
      description: The reply also repeats the observation's fields at its top level.
      parameters:
        - $ref: '#/components/parameters/SessionInQuery'
        - $ref: '#/components/parameters/SessionInHeader'
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ResetOptions'}
      responses:
        '200':
          description: The first observation, and the `session_id` that keeps later steps apart from other clients'.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Envelope'}
        default: {$ref: '#/components/responses/Error'}
  /step:
    post:
      tags: [Episodes]
      summary: Play an action
      description: >-
        A step that names a `session_id` plays in that session. One that names a `task_id` is an
        episode of its own, and may have a reset's options. Any other plays in the episode of the latest reset.
      parameters:
        - $ref: '#/components/parameters/SessionInQuery'
        - $ref: '#/components/parameters/SessionInHeader'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - $ref: '#/components/schemas/FlatStep'
                - $ref: '#/components/schemas/Step'
      responses:
        '200':
          description: What the action led to.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Envelope'}
        default: {$ref: '#/components/responses/Error'}
  /state:
    get:
      tags: [Episodes]
      summary: How far an episode has come
      parameters:
        - $ref: '#/components/parameters/SessionInQuery'
        - $ref: '#/components/parameters/SessionInHeader'
        - {name: episode_id, in: query, schema: {$ref: '#/components/schemas/Name'}}
      responses:
        '200':
          description: The state of that session, or of the latest reset.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/State'}
        default: {$ref: '#/components/responses/Error'}
  /mcp:
    post:
      tags: [Episodes]
      summary: List and call tools over MCP
      parameters:
        - {name: MCP-Protocol-Version, in: header, schema: {type: string, maxLength: 255}}
        - {name: Mcp-Method, in: header, description: Required from 2026-07-28., schema: {type: string}}
        - {name: Mcp-Name, in: header, description: 'Likewise, for tools/call.', schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Rpc'}
      responses:
        '200': {description: A JSON-RPC result or error.}
        '202': {description: A notification was accepted.}
        '400': {description: 'A JSON-RPC error: an unknown revision, or a wrong request of 2026-07-28.'}
        '404': {description: 'A JSON-RPC error: a method that 2026-07-28 does not have.'}
  /tasks:
    get:
      tags: [Tasks]
      summary: List the tasks
      parameters:
        - {name: split, in: query, schema: {$ref: '#/components/schemas/Split'}}
        - $ref: '#/components/parameters/Dataset'
      responses:
        '200': {$ref: '#/components/responses/Tasks'}
  /list_environments:
    get:
      tags: [Tasks]
      summary: The names that the routes below take as env
      responses:
        '200': {description: A list of names.}
  /{env}/splits:
    get:
      parameters: [{$ref: '#/components/parameters/Env'}, {$ref: '#/components/parameters/Dataset'}]
      tags: [Tasks]
      summary: List the splits
      responses:
        '200': {description: A list of objects with `name` and `type`.}
  /{env}/tasks:
    post:
      parameters: [{$ref: '#/components/parameters/Env'}]
      tags: [Tasks]
      summary: List a split's tasks
      requestBody: {$ref: '#/components/requestBodies/Split'}
      responses:
        '200': {$ref: '#/components/responses/Tasks'}
  /{env}/num_tasks:
    post:
      parameters: [{$ref: '#/components/parameters/Env'}]
      tags: [Tasks]
      summary: Count a split's tasks
      requestBody: {$ref: '#/components/requestBodies/Split'}
      responses:
        '200': {description: An object with `num_tasks`.}
  /{env}/task:
    post:
      parameters: [{$ref: '#/components/parameters/Env'}]
      tags: [Tasks]
      summary: The task at an index of a split
      requestBody: {$ref: '#/components/requestBodies/Split'}
      responses:
        '200': {description: An object with `task`.}
  /{env}/task_range:
    post:
      parameters: [{$ref: '#/components/parameters/Env'}]
      tags: [Tasks]
      summary: A slice of a split's tasks
      requestBody: {$ref: '#/components/requestBodies/Split'}
      responses:
        '200': {$ref: '#/components/responses/Tasks'}
  /health:
    get:
      tags: [Server]
      summary: Whether the server takes requests
      security: []
      responses:
        '200': {description: 'The `status` is `healthy`.'}
        '503': {description: 'It is shutting down, or its PostgreSQL is down.'}
  /metadata:
    get:
      tags: [Server]
      summary: Name, version, engines, datasets and limits
      responses:
        '200': {description: The server's description.}
  /schema:
    get:
      tags: [Server]
      summary: JSON Schemas of the action, the observation and the state
      responses:
        '200': {description: 'An object with `action`, `observation` and `state`.'}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    Env:
      name: env
      in: path
      required: true
      schema: {$ref: '#/components/schemas/EnvName'}
    Dataset: {name: dataset, in: query, schema: {$ref: '#/components/schemas/Dataset'}}
    SessionInQuery: {name: session_id, in: query, schema: {$ref: '#/components/schemas/Name'}}
    SessionInHeader:
      name: X-Session-Id
      in: header
      description: A load balancer can route by it without reading the body.
      schema: {$ref: '#/components/schemas/Name'}
  requestBodies:
    Split:
      content:
        application/json:
          schema:
            type: object
            properties:
              split: {$ref: '#/components/schemas/Split'}
              dataset: {$ref: '#/components/schemas/Dataset'}
              index: {type: integer, description: For `task`.}
              start: {type: integer, description: For `task_range`.}
              stop: {type: integer, description: 'For `task_range`, exclusive.'}
            examples: [{split: test, index: 0}]
  responses:
    Tasks:
      description: The tasks, in a fixed order.
      content:
        application/json:
          schema:
            type: object
            required: [tasks]
            properties:
              tasks: {type: array, items: {$ref: '#/components/schemas/Task'}}
    Error:
      description: >-
        400: unknown task or session, or no episode under way. 401, 403: not admitted. 413: too
        large. 422: not JSON, or a wrong field. 500: harness fault. 503: busy or full, so try again.
      content:
        application/json:
          schema:
            type: object
            required: [detail, reason]
            properties:
              detail:
                type: [string, array]
                description: A message; with status 422, a list of objects with `type`, `loc` and `msg`.
              reason: {type: string}
  schemas:
    Seed: {type: integer, minimum: 0}
    Name: {type: string, maxLength: 255}
    Split: {type: string, maxLength: 255, description: '`train`, `validation` or `test`.'}
    TaskId: {type: string, maxLength: 255, description: An id from the list of tasks.}
    Dataset: {type: string, maxLength: 255, description: 'In the join-order game, one of the datasets; by default the first.'}
    Timeout: {type: number, exclusiveMinimum: 0, description: Answer "busy" if it takes more seconds.}
    RequestId: {description: For the client's own use.}
    Batch: {type: array, maxItems: 1024}
    ResetOptions:
      type: object
      properties:
        task_id: {$ref: '#/components/schemas/TaskId'}
        seed: {$ref: '#/components/schemas/Seed'}
        split: {$ref: '#/components/schemas/Split'}
        index: {type: integer, description: 'Picks the task by its place in the split, or in the list of all.'}
        episode_id: {$ref: '#/components/schemas/Name'}
        session_id: {$ref: '#/components/schemas/Name'}
      description: With no task and no split, a task is drawn from `train`.
    ListTools:
      type: object
      required: [type]
      additionalProperties: false
      properties:
        type: {const: list_tools}
        metadata: {type: object}
    CallTool:
      type: object
      required: [type, tool_name]
      additionalProperties: false
      properties:
        type: {const: call_tool}
        tool_name: {$ref: '#/components/schemas/Name'}
        arguments: {type: object}
        metadata: {type: object}
    Step:
      title: OpenEnv step
      type: object
      required: [action]
      properties:
        action:
          anyOf:
            - $ref: '#/components/schemas/GameAction'
            - $ref: '#/components/schemas/ListTools'
            - $ref: '#/components/schemas/CallTool'
        session_id: {$ref: '#/components/schemas/Name'}
        episode_id: {$ref: '#/components/schemas/Name'}
        task_id: {$ref: '#/components/schemas/TaskId'}
        seed: {$ref: '#/components/schemas/Seed'}
        timeout_s: {$ref: '#/components/schemas/Timeout'}
        request_id: {$ref: '#/components/schemas/RequestId'}
    FlatStep:
      title: Flat step
      type: object
      additionalProperties: false
      properties:
        session_id: {$ref: '#/components/schemas/Name'}
        episode_id: {$ref: '#/components/schemas/Name'}
        task_id: {$ref: '#/components/schemas/TaskId'}
        seed: {$ref: '#/components/schemas/Seed'}
        timeout_s: {$ref: '#/components/schemas/Timeout'}
        request_id: {$ref: '#/components/schemas/RequestId'}
        engine: {$ref: '#/components/schemas/Engine'}
        metadata: {type: object}
    Engine: {type: string, maxLength: 255, description: 'In the rewrite game, `h2` or `postgres`.', examples: [h2]}
    Frame:
      description: A message on the WebSocket.
      type: object
      properties:
        type: {description: '`reset`, `step`, `state`, `mcp` or `close`.'}
        data: {description: 'The options, the action or the JSON-RPC request.'}
    Rpc:
      type: object
      properties:
        jsonrpc: {const: '2.0'}
        id: {description: The answer repeats it.}
        method: {$ref: '#/components/schemas/Name'}
        params:
          type: object
          properties:
            name: {$ref: '#/components/schemas/Name'}
            arguments: {type: object}
            session_id: {$ref: '#/components/schemas/Name'}
            protocolVersion: {type: string}
            _meta:
              type: object
              properties:
                io.modelcontextprotocol/protocolVersion: {$ref: '#/components/schemas/Name'}
                io.modelcontextprotocol/clientCapabilities: {type: object}
      examples: [{jsonrpc: '2.0', id: 1, method: tools/list}]
    Observation:
      description: OpenEnv sends `reward` and `done` beside an observation, and its clients put them into it.
      properties:
        reward: {type: [number, 'null']}
        done: {type: boolean}
        metadata: {type: object}
    Envelope:
      type: object
      required: [observation, reward, done, truncated, episode_id]
      properties:
        observation: {$ref: '#/components/schemas/Observation'}
        reward:
          type: [number, object, 'null']
          description: Null after a reset. A flat step of the rewrite game gets an object with the scores.
        done: {type: boolean}
        truncated: {type: boolean, description: The episode ran out of steps.}
        episode_id: {type: string}
        session_id: {type: string}
    State:
      title: State
      type: object
      required: [episode_id, step_count, task_id, last_action, last_reward, episode_done]
      additionalProperties: false
      properties:
        episode_id: {type: [string, 'null']}
        step_count: {type: integer}
        task_id: {type: [string, 'null']}
        last_action: {type: [object, 'null']}
        last_reward: {type: [number, 'null']}
        episode_done: {type: boolean}
