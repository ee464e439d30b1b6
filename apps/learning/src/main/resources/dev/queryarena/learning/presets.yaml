# Each section applies to the algorithms that it names, and later sections win.
# docs/learning.md explains the settings.

# Chosen on JoinGym's validation split, left-deep and without Cartesian products.
tuned:
  dqn ppo sac td3:
    steps: 1000000
    games: 64
    evaluate_every: 100000
    select_by: geometric_mean
    sampled_evaluation: false
    log_inputs: true
    input_ramps: 4
    log_costs: true
    optimum_rewards: true
    discount: 1.0
    critic_layers: [128, 128]
    batch_size: 256
    learning_rate: 0.002
    anneal_learning_rate: true
    adam_epsilon: 1.0e-5
    weight_decay: 0.05
    max_gradient_norm: 5.0
  dqn sac td3:
    replay_size: 100000
    prioritized_replay: false
    random_steps: 10000
    learning_starts: 10000
    update_every: 64
    target_every: 512
    target_share: 1.0
    epsilon_start: 1.0
    epsilon_end: 0.02
    epsilon_decay_share: 0.3
  dqn:
    double_q: false
  ppo sac td3:
    actor_layers: [128, 128]
  sac td3:
    actor_learning_rate: 0.002
    logit_penalty: 0.005
  sac:
    entropy_weight: 0.03
  td3:
    actor_delay: 2
  ppo:
    games: 256
    rollout_steps: 16
    batch_size: 512
    epochs: 2
    gae_lambda: 0.95
    clip: 0.2
    clip_values: false
    value_weight: 0.5
    entropy_weight: 0.1
  search:
    steps: 1000000
    evaluate_every: 1000000
    select_by: geometric_mean
    log_inputs: true
    input_ramps: 4
    input_cues: 64
    search_width: 8
    critic_layers: [96, 64]
    batch_size: 512
    learning_rate: 0.01
    anneal_learning_rate: true
    adam_epsilon: 1.0e-5
    weight_decay: 0.05
    max_gradient_norm: 5.0
    epsilon: 0.6
    restart_share: 0.25

# The defaults of JoinGym's training scripts.
upstream:
  dqn ppo sac td3:
    steps: 1000000
    games: 1
    evaluate_every: 20000
    select_by: upstream_mean
    sampled_evaluation: false
    log_inputs: false
    input_ramps: 0
    log_costs: false
    optimum_rewards: false
    discount: 0.99
    critic_layers: [256, 128]
    batch_size: 64
    learning_rate: 3.0e-4
    anneal_learning_rate: false
    adam_epsilon: 1.0e-4
    weight_decay: 0.0
    max_gradient_norm: 5.0
  dqn sac td3:
    replay_size: 250000
    prioritized_replay: false
    random_steps: 10000
    learning_starts: 10000
    update_every: 4
    target_share: 1.0
    epsilon_start: 0.0
    epsilon_end: 0.0
    epsilon_decay_share: 0.1
  ppo sac td3:
    actor_layers: [128, 64]
  sac td3:
    logit_penalty: 0.0
  dqn:
    discount: 0.999
    batch_size: 256
    adam_epsilon: 1.5e-4
    weight_decay: 0.01
    random_steps: 0
    update_every: 10
    target_every: 500
    epsilon_start: 1.0
    epsilon_end: 0.05
    double_q: false
  sac:
    actor_learning_rate: 1.0e-4
    target_every: 8000
    entropy_weight: 0.2
  td3:
    replay_size: 1000000
    actor_learning_rate: 3.0e-4
    target_every: 8
    target_share: 0.005
    actor_delay: 2
  ppo:
    games: 4
    evaluate_every: 25600
    sampled_evaluation: true
    batch_size: 128
    learning_rate: 8.0e-4
    anneal_learning_rate: true
    adam_epsilon: 1.0e-5
    weight_decay: 0.01
    max_gradient_norm: 0.5
    rollout_steps: 128
    epochs: 4
    gae_lambda: 0.95
    clip: 0.2
    clip_values: true
    value_weight: 0.5
    entropy_weight: 0.01
