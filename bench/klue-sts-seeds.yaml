# Three seeds with reference.py's settings, for docs/results.md. It needs the same files as klue-sts-stages.yaml.
name: seeds
task: similarity
data: {train: klue_sts_train.csv, validation: klue_sts_val.csv}
method: grid
parameters:
  model_name: {value: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
  seed: {values: [1, 2, 3]}
  epochs: {value: 1}
  max_grad_norm: {value: 0}
