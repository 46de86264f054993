# A first sweep, small enough for a laptop: four trials on 320 Korean sentence pairs.
# The pairs in data/ were written and labelled by a language model. They show the workflow and are no benchmark.
name: similarity-example
task: similarity
data:
  train: data/similarity-train.csv
  validation: data/similarity-validation.csv
  test: data/similarity-test.csv
method: grid
metric: {name: val_pearson, goal: maximize}
parameters:
  model_name: {value: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
  learning_rate: {values: [5e-5, 1e-4]}
  loss: {values: [mse, huber]}
  epochs: {value: 4}
  switch_sentences: {value: true}
ensemble: {top_k: 3, method: weighted}
