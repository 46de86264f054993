# The five models of a Korean sentence-similarity competition report, each with its own settings, and its final blend
# of two. The report gives no weights for the blend, so they follow validation Pearson.
#
# The competition's data is not public: put its files, or any others with these columns, beside this one.
name: sts-report
task: similarity
data:
  train: train.csv
  validation: dev.csv
  test: test.csv
metric: {name: val_pearson, goal: maximize}
parameters:
  weight_decay: {value: 1e-3}
  scheduler: {value: constant}
  warmup_ratio: {value: 0}
  max_grad_norm: {value: 0}
  patience: {value: 5}
  loss: {value: l1}
trials:
  - name: kr-electra
    parameters:
      model_name: snunlp/KR-ELECTRA-discriminator
      learning_rate: 1e-5
      epochs: 15
      batch_size: 16
      switch_sentences: true
      undersample_zero: 0.5
      copied_pairs: 0.5
  - name: koelectra-v3
    parameters:
      model_name: monologg/koelectra-base-v3-discriminator
      learning_rate: 1e-6
      epochs: 20
      batch_size: 16
      loss: huber
  - name: roberta-base
    parameters: {model_name: klue/roberta-base, learning_rate: 1e-5, epochs: 15, batch_size: 8}
  - name: roberta-large
    parameters: {model_name: klue/roberta-large, learning_rate: 1e-5, epochs: 2, batch_size: 8, clean_text: true}
  - name: kcelectra
    parameters: {model_name: beomi/KcELECTRA-base, learning_rate: 5e-6, epochs: 10, batch_size: 32}
ensemble:
  members: [kr-electra, koelectra-v3]
  method: weighted
  round: 1
