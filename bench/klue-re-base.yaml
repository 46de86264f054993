# The base-model figures of docs/results.md: the recipe of examples/klue-re.yaml for one epoch, without folds or TAPT.
# It needs KLUE-RE beside it, as the competition's CSV.
name: klue-re-base
task: relation
data: {train: train.csv, validation: dev.csv}
method: grid
parameters:
  model_name: {value: FacebookAI/xlm-roberta-base}
  entity_marker: {value: method2}
  entity_embedding: {value: true}
  head: {value: lstm}
  loss: {value: focal}
  learning_rate: {value: 3e-5}
  batch_size: {value: 32}
  epochs: {value: 1}
  label_constraint: {value: true}
  core: {values: [false, true]}
ensemble: {top_k: 2}
