# Relation extraction on a laptop: four trials on 350 Korean rows. They train twice, as the constraint comes afterwards.
# The rows in data/ were written from templates and labelled by a language model. They are no benchmark.
name: relation-example
task: relation
data:
  train: data/relation.csv
  validation: {holdout: 0.25}
  labels: # the order of `probs`; without it, KLUE's labels give all thirty
    - no_relation
    - per:title
    - per:date_of_birth
    - per:date_of_death
    - per:place_of_birth
    - org:founded
    - org:founded_by
    - org:place_of_headquarters
method: grid
metric: {name: val_micro_f1, goal: maximize}
parameters:
  model_name: {value: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
  learning_rate: {value: 1e-4}
  epochs: {value: 5}
  head: {values: [library, entity_start]}
  label_constraint: {values: [false, true]}
ensemble: {top_k: 3, method: mean}
