spec_version: 1
name: queryarena
version: 0.1.0
type: space
runtime: docker
app: queryarena serve
port: 8000
validation:
  reward:
    range: [0.0, 1.0]
    # A task's reference query earns at least 0.9, and a constant or empty result at most 0.1.
    oracle_tolerance: 0.1
    floor_margin: 0.5
  resources:
    cpu: 2.0
    memory_mb: 4096
    disk_mb: 2048
    episode_timeout_s: 60.0
  execution:
    kind: openenv_ws
    probe_path: apps/server/openenv/runtime.json
    dockerfile: Dockerfile
    context: .
  capabilities:
    set_state: true
    oracle:
      form: injected_state
      location: apps/server/openenv/solved_state.json
    verifier:
      kind: reward_channel
    declared_tools: [list_tasks, get_task, explain_query, check_queries, submit_query, explain, run_on_sample, check]
  types:
    tags: [sql, databases]
