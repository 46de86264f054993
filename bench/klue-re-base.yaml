# The base-model figures of docs/results.md. It needs KLUE-RE beside it, as the competition's CSV.
# This is the recipe of examples/klue-re.yaml, cut down for a CPU: one epoch, and no folds, TAPT, prefix or LSTM.
name: klue-re-base
task: relation
data: {train: train.csv, validation: dev.csv}
method: grid
parameters:
  model_name: {value: FacebookAI/xlm-roberta-base}
  entity_marker: {value: method2}
  entity_prefix: {value: false}
  entity_embedding: {value: true}
  head: {value: entity_start}
  loss: {value: focal}
  learning_rate: {value: 3e-5}
  batch_size: {value: 32}
  epochs: {value: 1}
  label_constraint: {value: true}
  core: {values: [false, true]}
ensemble: {top_k: 2}
