# The effect of each relation technique, for docs/results.md. Put KLUE-RE beside this file, in the competition's layout:
#   awk 'NR == 1 || NR % 4 == 0' train.csv | head -n 8001 > train8000.csv
name: klue-re-techniques
task: relation
data: {train: train8000.csv, validation: dev.csv}
parameters:
  model_name: {value: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
  learning_rate: {value: 1e-4}
  epochs: {value: 1}
  seed: {value: 1}
  repeats: {value: 3}
trials:
  - {name: plain, parameters: {entity_marker: none}}
  - {name: markers}
  - {name: embedding, parameters: {entity_embedding: true}}
  - {name: embedding-core, parameters: {entity_embedding: true, label_constraint: true, core: true}}
  - {name: no-prefix, parameters: {entity_prefix: false}}
  - {name: no-prefix-constraint, parameters: {entity_prefix: false, label_constraint: true}}
  - {name: no-prefix-core, parameters: {entity_prefix: false, label_constraint: true, core: true}}
ensemble: {members: [markers, embedding, no-prefix], method: mean}
