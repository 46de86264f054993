# A search on KLUE-STS (Park et al., 2021, CC BY-SA 4.0), sized for one GPU.
#
# Put these two files beside this one. Both are in klue_benchmark/klue-sts-v1.1/ of
# https://github.com/KLUE-benchmark/KLUE. A CSV with the columns sentence1, sentence2 and label works as well.
name: klue-sts
task: similarity
data:
  train: klue-sts-v1.1_train.json
  validation: klue-sts-v1.1_dev.json
method: random
metric: {name: val_pearson, goal: maximize}
run_cap: 12
seed: 0
parameters:
  model_name: {value: klue/roberta-base}
  learning_rate: {distribution: log_uniform_values, min: 1e-5, max: 5e-5}
  batch_size: {values: [16, 32]}
  tapt_epochs: {values: [0, 1]}
  stages:
    values:
      - [{loss: huber, epochs: 3}]
      - [{loss: huber, epochs: 2}, {loss: plcc, epochs: 1}]
ensemble: {top_k: 5, method: weighted}
