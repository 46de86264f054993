# The base-model figures of docs/results.md: the recipes of examples/klue-sts.yaml, shortened for a CPU.
# It needs KLUE-STS beside it, as CSV files with the columns sentence1, sentence2, label.
name: klue-sts-base
task: similarity
data: {train: klue_sts_train.csv, validation: klue_sts_val.csv}
method: grid
parameters:
  model_name: {value: FacebookAI/xlm-roberta-base}
  learning_rate: {value: 3e-5}
  stages:
    values:
      - [{loss: huber, epochs: 2}]
      - [{loss: huber, epochs: 2}, {loss: plcc, epochs: 1, learning_rate: 1e-5}]
ensemble: {top_k: 2, method: weighted}
