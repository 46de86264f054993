# The sweep that bench/sweep times. reference_sweep.py is the same search in Python.
name: twelve-trials
task: similarity
data: {train: similarity-2000.csv, validation: validation.csv}
method: bayes
run_cap: 12
seed: 1
early_terminate: {type: hyperband, min_iter: 1, eta: 3}
parameters:
  model_name: {value: ./small-32k}
  tapt_epochs: {value: 1}
  tapt_head_warmup_steps: {value: 0}
  epochs: {value: 3}
  warmup_ratio: {value: 0.1}
  seed: {value: 1}
  learning_rate: {distribution: log_uniform_values, min: 2e-5, max: 3e-4}
  batch_size: {values: [16, 32]}
  weight_decay: {distribution: uniform, min: 0, max: 0.1}
ensemble: {top_k: 3, method: mean}
