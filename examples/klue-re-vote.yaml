# The soft vote of that report: six variants of klue/roberta-large, XLM-R large and mLUKE, with equal weights.
# The report names the techniques of the six but not how each combines them, so that part is our reading.
# The data is that of klue-re.yaml.
name: klue-re-vote
task: relation
data:
  train: klue-re-v1.1_train.json
  validation: {holdout: 0.1}
  seed: 42
  test: klue-re-v1.1_dev.json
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
  tapt_max_length: {value: 235}
  tapt_text: {value: all}
trials:
  - {name: lstm}
  - {name: bilstm, parameters: {head: bilstm}}
  - {name: lstm-tapt, parameters: {tapt_epochs: 1}}
  - {name: bilstm-tapt, parameters: {head: bilstm, tapt_epochs: 1}}
  - {name: augmented, parameters: {tapt_epochs: 1, mlm_augmentation: true}}
  - {name: constrained, parameters: {tapt_epochs: 1, core: true, label_constraint: true}}
  - {name: xlm-r, parameters: {model_name: FacebookAI/xlm-roberta-large}}
  - name: mluke
    parameters: {model_name: studio-ousia/mluke-large, head: library, entity_marker: none, entity_prefix: false,
                 entity_embedding: false, tapt_epochs: 1, tapt_batch_size: 8, tapt_learning_rate: 1e-5, tapt_max_length: 256}
ensemble:
  members: [lstm, bilstm, lstm-tapt, bilstm-tapt, augmented, constrained, xlm-r, mluke]
  method: mean
