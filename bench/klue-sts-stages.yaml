# The sweep behind docs/results.md. It needs KLUE-STS beside it, as CSV files with the columns sentence1, sentence2, label.
name: klue-sts-stages
task: similarity
data: {train: klue_sts_train.csv, validation: klue_sts_val.csv}
method: grid
parameters:
  model_name: {value: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
  learning_rate: {value: 5e-5}
  seed: {values: [1, 2]}
  stages:
    values:
      - [{loss: huber, epochs: 2}]
      - [{loss: huber, epochs: 2}, {loss: plcc, epochs: 1, learning_rate: 2e-5}]
      - [{loss: huber, epochs: 2}, {loss: huber, epochs: 1, learning_rate: 2e-5}]
trials:
  - {name: tapt-1, parameters: {tapt_epochs: 1, seed: 1}}
  - {name: tapt-2, parameters: {tapt_epochs: 1, seed: 2}}
ensemble: {top_k: 5, method: weighted}
