# The best single model of a KLUE relation-extraction competition report. It needs a GPU.
# Put KLUE-RE (CC BY-SA 4.0, https://github.com/KLUE-benchmark/KLUE) beside this file, as JSON or the competition's CSV.
name: klue-re
task: relation
data:
  train: klue-re-v1.1_train.json
  validation: {folds: 4}
  seed: 42
  test: klue-re-v1.1_dev.json
method: grid
metric: {name: val_micro_f1, goal: maximize}
parameters:
  model_name: {value: klue/roberta-large}
  entity_marker: {value: method2}
  entity_embedding: {value: true}
  head: {value: lstm}
  loss: {value: focal}
  scheduler: {value: exponential}
  learning_rate: {value: 1e-5}
  batch_size: {value: 32}
  epochs: {value: 10}
  tapt_epochs: {value: 1}
  tapt_max_length: {value: 235}
  tapt_text: {value: all} # as in the report, TAPT reads the test sentences too
  core: {value: true}
  label_constraint: {value: true}
ensemble: {top_k: 1}
