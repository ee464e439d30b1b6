info:
  title: 'QueryArena: query rewriting'
  summary: >-
    Rewrite a slow PostgreSQL query so that it does less work and returns the same result on every
    database that its schema allows. A wrong rewrite is answered with a counterexample.
servers: [{url: /}]
tags:
  - name: Grading
    description: Without episodes
paths:
  /tasks/{task_id}:
    get:
      tags: [Tasks]
      summary: See a task without starting an episode
      parameters:
        - {name: task_id, in: path, required: true, schema: {$ref: '#/components/schemas/TaskInPath'}}
        - {name: seed, in: query, schema: {$ref: '#/components/schemas/Seed'}}
        - {name: engine, in: query, schema: {$ref: '#/components/schemas/Engine'}}
      responses:
        '200':
          description: What a reset would observe.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Observation'}
        default: {$ref: '#/components/responses/Error'}
  /tasks/{task_id}/tables:
    get:
      tags: [Tasks]
      summary: A task's schema and sample rows, laid out as tables
      parameters:
        - {name: task_id, in: path, required: true, schema: {$ref: '#/components/schemas/TaskInPath'}}
        - {name: seed, in: query, schema: {$ref: '#/components/schemas/Seed'}}
      responses:
        '200': {description: 'An object with `tables`, each with `name`, `columns`, `rules` and `rows`.'}
        default: {$ref: '#/components/responses/Error'}
  /tasks/{task_id}/prompt:
    get:
      tags: [Tasks]
      summary: A task as chat messages for a language model
      parameters:
        - {name: task_id, in: path, required: true, schema: {$ref: '#/components/schemas/TaskInPath'}}
        - {name: seed, in: query, schema: {$ref: '#/components/schemas/Seed'}}
        - {name: engine, in: query, schema: {$ref: '#/components/schemas/Engine'}}
        - {name: version, in: query, description: By default the newest., schema: {type: integer}}
        - {name: max_tool_calls, in: query, description: The budget that it tells the model of., schema: {type: integer, minimum: 0, maximum: 1000}}
      responses:
        '200': {description: An object with `prompt` and `prompt_version`.}
        default: {$ref: '#/components/responses/Error'}
  /tools:
    get:
      tags: [Tasks]
      summary: The tools of an episode, as functions for a language model
      responses:
        '200': {description: 'An object with `tools`, each with `name`, `description` and `parameters`.'}
  /grade:
    post:
      tags: [Grading]
      summary: Grade a list of submissions
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [submissions]
              properties:
                submissions: {$ref: '#/components/schemas/Batch'}
                engine: {$ref: '#/components/schemas/Engine'}
              examples:
                - submissions:
                    - {task_id: easy_select_optimization, rewritten_query: 'SELECT first_name, last_name, email FROM customers'}
      responses:
        '200':
          description: A grade for each submission, in order.
          content:
            application/json:
              schema:
                type: object
                required: [grades]
                properties:
                  grades: {type: array, items: {$ref: '#/components/schemas/Grade'}}
        default: {$ref: '#/components/responses/Error'}
  /check:
    post:
      tags: [Grading]
      summary: Look for a database on which two queries differ
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [ddl, left, right]
              properties:
                ddl: {$ref: '#/components/schemas/Ddl'}
                left: {type: string, description: The original query.}
                right: {type: string}
                engine: {$ref: '#/components/schemas/Engine'}
              examples:
                - {ddl: CREATE TABLE t (a int), left: SELECT count(*) FROM t, right: SELECT count(a) FROM t}
      responses:
        '200':
          description: The verdict is `error` if the schema or a query is not accepted.
          content:
            application/json:
              schema:
                type: object
                required: [verdict, engine, message]
                properties:
                  verdict: {enum: [different, no_difference_found, error]}
                  proved: {type: boolean, description: The queries are proved equivalent.}
                  engine: {$ref: '#/components/schemas/Engine'}
                  message: {type: string}
                  counterexample: {$ref: '#/components/schemas/Counterexample'}
                  difference: {$ref: '#/components/schemas/Difference'}
        default: {$ref: '#/components/responses/Error'}
  /explain:
    post:
      tags: [Grading]
      summary: The engine's plan for a query on a task's tables
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [task_id, query]
              properties:
                task_id: {$ref: '#/components/schemas/TaskId'}
                seed: {$ref: '#/components/schemas/Seed'}
                query: {type: string}
                engine: {$ref: '#/components/schemas/Engine'}
              examples:
                - {task_id: easy_select_optimization, query: SELECT email FROM customers WHERE id = 7}
      responses:
        '200': {description: An object with `engine` and `plan`.}
        default: {$ref: '#/components/responses/Error'}
  /metrics:
    get:
      tags: [Server]
      summary: Prometheus metrics, for both games
      responses:
        '200': {description: Prometheus's text format.}
components:
  schemas:
    EnvName: {type: string, examples: [queryarena, joins]}
    TaskInPath: {type: string, maxLength: 255, examples: [easy_select_optimization]}
    Rewrite: {type: string, description: One SELECT in PostgreSQL's dialect.}
    Ddl: {type: string, description: 'CREATE TABLE statements, migrations, or the output of pg_dump --schema-only. It is read, and never run.'}
    Score: {type: number, minimum: 0, maximum: 1}
    Counterexample: {type: [string, 'null'], description: INSERT statements in load order.}
    Batch:
      items:
        type: object
        description: It names a task, or brings its own with `schema_ddl` and `slow_query`.
        required: [rewritten_query]
        properties:
          schema_ddl: {$ref: '#/components/schemas/Ddl'}
          slow_query: {type: string}
          task_id: {$ref: '#/components/schemas/TaskId'}
          seed: {$ref: '#/components/schemas/Seed'}
          rewritten_query: {$ref: '#/components/schemas/Rewrite'}
    ResetOptions:
      properties:
        max_steps: {type: integer, minimum: 1, maximum: 1000, default: 1}
        max_tool_calls: {type: integer, minimum: 0, maximum: 1000, default: 10}
        engine: {$ref: '#/components/schemas/Engine'}
        injected_state:
          description: Start in this state, by playing its action on its task. OpenEnv's validator gives its oracle so.
          type: object
          required: [task_id, last_action]
          properties:
            task_id: {$ref: '#/components/schemas/TaskId'}
            seed: {$ref: '#/components/schemas/Seed'}
            engine: {$ref: '#/components/schemas/Engine'}
            last_action: {$ref: '#/components/schemas/GameAction'}
      examples: [{task_id: easy_select_optimization}]
    ToolArguments:
      description: In an episode, only the query is needed.
      type: object
      additionalProperties: false
      required: [query]
      properties:
        query: {$ref: '#/components/schemas/Rewrite'}
        task_id: {$ref: '#/components/schemas/TaskId'}
        seed: {$ref: '#/components/schemas/Seed'}
        engine: {$ref: '#/components/schemas/Engine'}
    GameAction:
      title: RewriteAction
      type: object
      required: [rewritten_query]
      additionalProperties: false
      properties:
        rewritten_query: {$ref: '#/components/schemas/Rewrite'}
        metadata: {type: object}
    FlatStep:
      required: [rewritten_query]
      properties:
        rewritten_query: {$ref: '#/components/schemas/Rewrite'}
      examples:
        - rewritten_query: SELECT DISTINCT c.first_name, c.last_name, c.email FROM customers c JOIN orders o ON c.id = o.customer_id
    Task:
      type: object
      required: [id, task_id, name, difficulty, split, variants]
      additionalProperties: false
      properties:
        id: {type: string}
        task_id: {type: string}
        name: {type: string}
        difficulty: {enum: [easy, medium, hard]}
        split: {type: string}
        variants: {type: integer, description: Seeds from 0 up to this number give all of them.}
    Observation:
      title: RewriteObservation
      type: object
      required: [task_id, seed, difficulty, schema_ddl, slow_query, task_description, sample_data, hints, plan, tables, steps_left, tool_calls_left, feedback]
      additionalProperties: false
      properties:
        task_id: {type: string}
        seed: {type: integer}
        difficulty: {enum: [easy, medium, hard]}
        schema_ddl: {type: string}
        slow_query: {type: string, description: It defines the right answer.}
        task_description: {type: string}
        sample_data: {type: string, description: A few rows as INSERT statements.}
        hints: {type: array, items: {type: string}}
        plan: {type: string, maxLength: 6000, description: "The slow query's, with actual rows."}
        tables:
          type: array
          description: Those that the slow query reads.
          maxItems: 24
          items:
            type: object
            required: [name, rows, indexes]
            properties:
              name: {type: string}
              rows: {type: integer}
              indexes: {type: array, maxItems: 12, items: {type: string, maxLength: 100}}
        steps_left: {type: integer}
        tool_calls_left: {type: integer}
        feedback:
          description: The grade of the last step.
          anyOf: [{$ref: '#/components/schemas/Grade'}, {type: 'null'}]
    Grade:
      type: object
      required: [verdict, total, correctness, efficiency, style, message, findings]
      properties:
        verdict: {enum: [correct, wrong, invalid, refused, timeout, unsupported, ungraded]}
        total: {$ref: '#/components/schemas/Score'}
        correctness: {$ref: '#/components/schemas/Score'}
        efficiency: {$ref: '#/components/schemas/Score'}
        style: {$ref: '#/components/schemas/Score'}
        message: {type: string}
        counterexample: {$ref: '#/components/schemas/Counterexample'}
        difference: {$ref: '#/components/schemas/Difference'}
        work:
          type: [object, 'null']
          description: Rows visited by the submission, the slow query and the best known query.
          properties:
            submission: {type: integer}
            slow: {type: integer}
            best: {type: integer}
        findings:
          type: array
          items:
            type: object
            properties:
              score: {enum: [efficiency, style]}
              rule: {type: string}
              penalty: {type: number}
              message: {type: string}
        task_ungradable:
          type: boolean
          description: The task is why this earns nothing. Leave the grade out of any mean.
        proved:
          type: boolean
          description: The answer is correct, and proved equivalent to the slow query.
    Difference:
      type: [object, 'null']
      description: The counterexample and both results, as tables.
      properties:
        reason: {type: string}
        database: {type: array, items: {$ref: '#/components/schemas/Table'}}
        expected: {$ref: '#/components/schemas/Table'}
        actual: {$ref: '#/components/schemas/Table'}
        missing: {$ref: '#/components/schemas/Table'}
        unexpected: {$ref: '#/components/schemas/Table'}
    Table:
      type: object
      properties:
        title: {type: string}
        columns: {type: array, items: {type: string}}
        rows: {type: array, items: {type: array, items: {type: [string, 'null']}}}
        row_count: {type: integer}
# The server adds those of RewriteTool.
x-tools:
  - name: list_tasks
    description: List the tasks, each a slow SQL query to make faster.
    inputSchema:
      type: object
      additionalProperties: false
      properties:
        split: {$ref: '#/components/schemas/Split'}
  - name: get_task
    description: See a task's schema, slow query, plan, sample rows and hints. In an episode, task_id may be left out.
    inputSchema:
      type: object
      additionalProperties: false
      properties:
        task_id: {$ref: '#/components/schemas/TaskId'}
        seed: {$ref: '#/components/schemas/Seed'}
  - name: explain_query
    description: Show the engine's plan for a query on a task's tables, without running it. In an episode, task_id may be left out.
    inputSchema:
      type: object
      additionalProperties: false
      required: [query]
      properties:
        query: {$ref: '#/components/schemas/Rewrite'}
        task_id: {$ref: '#/components/schemas/TaskId'}
        seed: {$ref: '#/components/schemas/Seed'}
        engine: {$ref: '#/components/schemas/Engine'}
  - name: check_queries
    description: >-
      Look for a database on which two queries return different results. The schema is ddl, or else
      that of the task. Finding no difference is evidence, not proof.
    inputSchema:
      type: object
      additionalProperties: false
      required: [left, right]
      properties:
        left: {type: string, description: The original query.}
        right: {type: string, description: The query to compare with it.}
        ddl: {$ref: '#/components/schemas/Ddl'}
        task_id: {$ref: '#/components/schemas/TaskId'}
        engine: {$ref: '#/components/schemas/Engine'}
  - name: submit_query
    description: >-
      Grade a rewrite of a task's slow query for correctness, efficiency and style. In an episode,
      task_id may be left out, and the submission is a step.
    inputSchema:
      type: object
      additionalProperties: false
      required: [rewritten_query]
      properties:
        rewritten_query: {$ref: '#/components/schemas/Rewrite'}
        task_id: {$ref: '#/components/schemas/TaskId'}
        seed: {$ref: '#/components/schemas/Seed'}
        engine: {$ref: '#/components/schemas/Engine'}
