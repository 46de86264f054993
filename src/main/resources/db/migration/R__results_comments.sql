-- What psql's \d+ and results.dictionary say of the views. Flyway runs this after R__results.sql, by the order of their names.

comment on view results.sweeps is 'One row for each sweep.';
comment on view results.revisions is 'One row for each version of a sweep''s file.';
comment on view results.leaderboard is 'One row for each trial: a point of the search space, with the mean scores of its runs.';
comment on view results.parameter_values is 'One row for each parameter that a trial used, defaults included.';
comment on view results.runs is 'One row for each run: a trial on one fold with one seed.';
comment on view results.stages is 'One row for each stage of a run: a stretch with one objective.';
comment on view results.curves is 'One row for each value that a stage logged.';
comment on view results.predictions is 'One row for each data row that a run''s best checkpoint predicted.';
comment on view results.ensembles is 'One row for each ensemble: a weighted average of trials'' predictions.';
comment on view results.ensemble_members is 'One row for each trial in an ensemble.';
comment on view results.ensemble_predictions is 'One row for each data row that an ensemble predicted.';
comment on view results.confusion is 'One row for each pair of gold and predicted labels that occurs, for a run or an ensemble.';
comment on view results.label_scores is 'One row for each label that is gold or predicted, for a run or an ensemble.';
comment on view results.suspect_rows is 'One row for each reason to think that a relation row is mistyped.';
comment on view results.attempts is 'One row for each try of a worker at a run.';
comment on view results.workers is 'One row for each worker process, past or present.';
comment on view results.demand is 'One row for each sweep that is running or paused, with the workers that it could use. One without a sweep stands for open predictions and exports.';
comment on view results.dictionary is 'One row for each view, then one for each of its columns.';

-- A column is explained once for all the views in which it means the same. Later lines stand over earlier ones.
do $$
declare
    entry record;
begin
for entry in select view_name, column_name, meaning from (select *, row_number() over () as line from (values
    ('*', 'sweep_id', 'The sweep. Joins to sweeps.'),
    ('*', 'trial_id', 'The trial, unique across sweeps. Joins to leaderboard and settings.'),
    ('*', 'run_id', 'The run, unique across sweeps. Joins to runs.'),
    ('*', 'ensemble_id', 'The ensemble. Joins to ensembles.'),
    ('*', 'worker_id', 'The worker process. Joins to workers.'),
    ('*', 'stage', 'The stage''s place in its run, from 1, TAPT included.'),
    ('*', 'objective', 'What the stage optimises, such as its loss.'),
    ('*', 'fold', 'The fold that the run held out, from 1. Null without folds.'),
    ('*', 'split', 'validation or test.'),
    ('*', 'position', 'The row''s place in its data file, from 0.'),
    ('*', 'row_id', 'The row''s id column, or else its position.'),
    ('*', 'inputs', 'The row''s text by field, such as sentence1 and sentence2.'),
    ('*', 'prediction', 'Similarity: the predicted score, neither clipped nor rounded.'),
    ('*', 'gold_label', 'Relation: the true label. Null if the row has none.'),
    ('*', 'predicted_label', 'Relation: the most probable label.'),
    ('*', 'probabilities', 'Relation: each label''s probability, in the order of sweeps.labels.'),
    ('*', 'train_examples_per_s', 'Training speed after each stage''s third step, without evaluation and checkpoints.'),
    ('*', 'stop_reason', 'Why early stopping ended it. Null if it did not.'),
    ('*', 'error', 'Why it failed. Null if it did not.'),
    ('*', 'source', 'The text of the sweep file.'),
    ('*', 'overrides', 'The keys that flags or later changes set over the sweep file.'),
    ('leaderboard runs', 'state', 'queued, running, finished, stopped, diverged, cancelled or failed.'),
    ('runs predictions', 'seed', 'The seed that the run trained with.'),
    ('predictions ensemble_predictions', 'label', 'Similarity: the true score. Null if the row has none.'),
    ('confusion label_scores', 'trial_id', 'The run''s trial. Null for an ensemble.'),
    ('confusion label_scores', 'run_id', 'The run that predicted. Null for an ensemble.'),
    ('confusion label_scores', 'ensemble_id', 'The ensemble that predicted. Null for a run.'),

    ('sweeps', 'sweep_id', 'The sweep''s id.'),
    ('sweeps', 'name', 'The sweep''s name, which other sweeps may share.'),
    ('sweeps', 'task', 'similarity or relation.'),
    ('sweeps', 'state', 'running, paused, reducing, finished, stopped, cancelled or failed.'),
    ('sweeps', 'metric', 'The metric that ranks its trials.'),
    ('sweeps', 'goal', 'maximize or minimize.'),
    ('sweeps', 'planned_trials', 'How many trials it has at most. Null while its search has no end.'),
    ('sweeps', 'seed', 'The seed of its search.'),
    ('sweeps', 'data', 'The ids of its data sets, and how they are split.'),
    ('sweeps', 'models', 'Each model_name with the revision that it was pinned to.'),
    ('sweeps', 'created_at', 'When it was submitted.'),
    ('sweeps', 'ended_at', 'When it ended. Null while it is under way.'),
    ('sweeps', 'labels', 'Relation: the labels, in the order of probabilities.'),
    ('sweeps', 'negative_label', 'Relation: the label that micro-F1 leaves out.'),
    ('sweeps', 'end_reason', 'Why it makes no more trials.'),
    ('sweeps', 'revision', 'The present version of its file, from 1.'),

    ('revisions', 'revision', 'The version, from 1.'),

    ('leaderboard', 'trial_id', 'The trial''s id, unique across sweeps.'),
    ('leaderboard', 'sweep', 'The sweep''s name.'),
    ('leaderboard', 'rank', 'The place in its sweep, from 1. Null without a score.'),
    ('leaderboard', 'name', 'The name of a hand-picked trial.'),
    ('leaderboard', 'score', 'The sweep''s metric, as the mean over its runs. Null unless it finished with a finite score.'),
    ('leaderboard', 'val_pearson', 'Similarity: Pearson correlation on validation, in -1..1.'),
    ('leaderboard', 'val_spearman', 'Similarity: Spearman correlation on validation, in -1..1.'),
    ('leaderboard', 'val_loss', 'Mean squared error or cross-entropy on validation, whatever loss trained it.'),
    ('leaderboard', 'val_micro_f1', 'Relation: micro-F1 on validation without the negative label, in 0..100.'),
    ('leaderboard', 'val_auprc', 'Relation: area under the precision-recall curve on validation, in 0..100.'),
    ('leaderboard', 'val_accuracy', 'Relation: the share of validation rows that are right, in 0..1.'),
    ('leaderboard', 'metrics', 'Every metric by name, as the mean over its runs.'),
    ('leaderboard', 'parameters', 'Every value that it used. The view settings has them as typed columns.'),
    ('leaderboard', 'best_stage', 'The commonest best_stage of its runs.'),
    ('leaderboard', 'score_sd', 'The sample standard deviation of its runs'' scores. Null with one run.'),
    ('leaderboard', 'run_count', 'Its runs: folds times repeats.'),
    ('leaderboard', 'revision', 'The version of the sweep file that made it.'),
    ('leaderboard', 'pinned', 'Whether its checkpoints stay whatever its rank.'),
    ('leaderboard', 'collected', 'Whether a best checkpoint of it has been deleted.'),

    ('parameter_values', 'parameter', 'The parameter''s name.'),
    ('parameter_values', 'value', 'The value as text. A list is JSON.'),
    ('parameter_values', 'number', 'The value if it is a number.'),
    ('parameter_values', 'flag', 'The value if it is true or false.'),

    ('runs', 'run_id', 'The run''s id, unique across sweeps.'),
    ('runs', 'failures', 'How many of its attempts count as failed.'),
    ('runs', 'model', 'The hub name or folder of its pretrained model.'),
    ('runs', 'model_revision', 'That model''s commit, or the hash of its folder.'),
    ('runs', 'score', 'The sweep''s metric at its best checkpoint, or at the best evaluation of a stopped run.'),
    ('runs', 'metrics', 'Every metric by name, at the same point as score.'),
    ('runs', 'best_stage', 'The stage that has its best checkpoint.'),
    ('runs', 'started_at', 'When its first attempt began.'),
    ('runs', 'ended_at', 'When its last attempt ended. Null while it is queued or running.'),

    ('stages', 'kind', 'tapt, first_pass, fine_tuning or decoding.'),
    ('stages', 'is_best', 'Whether it has the run''s best checkpoint.'),
    ('stages', 'finished', 'Whether it has been computed to its end.'),
    ('stages', 'reused', 'Whether another run computed it.'),
    ('stages', 'step', 'The last optimiser step that it reported.'),
    ('stages', 'steps', 'The optimiser steps that it planned.'),
    ('stages', 'best_step', 'The step of its checkpoint.'),
    ('stages', 'metrics', 'Every metric by name, at its checkpoint.'),
    ('stages', 'checkpoint', 'The checkpoint''s name in the artifact store. Null before its end, and once collected.'),
    ('stages', 'key', 'A hash of all that determines its result. Stages with one key are computed once.'),
    ('stages', 'savepoint_step', 'The step at which it last saved itself, to go on from after an interruption.'),

    ('curves', 'metric', 'train_loss, learning_rate, a val_ metric or tapt_perplexity.'),
    ('curves', 'step', 'The optimiser step. It starts again in each stage.'),
    ('curves', 'epoch', 'The epochs done, with their fraction. It starts again in each stage.'),
    ('curves', 'value', 'The metric there. train_loss is the mean since the point before.'),

    ('predictions', 'raw_probabilities', 'Relation: the probabilities before decoding adjusted them.'),

    ('ensembles', 'ensemble_id', 'The ensemble''s id.'),
    ('ensembles', 'name', 'Its own name, or its sweep''s if it is automatic.'),
    ('ensembles ensemble_predictions', 'sweep_id', 'The sweep whose data and metric the ensemble uses.'),
    ('ensembles', 'automatic', 'Whether a sweep made it at its end.'),
    ('ensembles', 'method', 'How its weights came about: mean, weighted, greedy, nnls or given.'),
    ('ensembles', 'metric', 'The metric of its three scores.'),
    ('ensembles', 'score', 'The score with weights fitted on all validation rows.'),
    ('ensembles', 'cross_fitted_score', 'The score when each fifth of the rows is blended with weights fitted on the rest.'),
    ('ensembles', 'best_single_score', 'The score of its best member.'),
    ('ensembles', 'metrics', 'Every metric by name.'),
    ('ensembles', 'comparison', 'The three scores and the gain, with their 95% bootstrap intervals.'),
    ('ensembles', 'created_at', 'When it was made.'),

    ('ensemble_members', 'weight', 'The trial''s share. An ensemble''s weights sum to 1.'),

    ('confusion', 'row_count', 'How many rows have this pair.'),

    ('label_scores', 'label', 'The label.'),
    ('label_scores', 'gold_rows', 'How many rows truly have it.'),
    ('label_scores', 'predicted_rows', 'How many rows were given it.'),
    ('label_scores', 'correct_rows', 'How many rows were rightly given it.'),
    ('label_scores', 'precision', 'correct_rows of predicted_rows, in 0..100. Null if it was never predicted.'),
    ('label_scores', 'recall', 'correct_rows of gold_rows, in 0..100. Null if no row has it.'),
    ('label_scores', 'f1', 'The harmonic mean of precision and recall, in 0..100.'),

    ('suspect_rows', 'role', 'The row''s file: train, validation or test.'),
    ('suspect_rows', 'reason', 'Why it is suspect.'),

    ('attempts', 'attempt_id', 'The attempt''s id.'),
    ('attempts', 'state', 'offered, running, finished, failed, lost, unclaimed or released.'),
    ('attempts', 'started_at', 'When the worker took it. Null if it never did.'),
    ('attempts', 'ended_at', 'When it ended.'),

    ('workers', 'worker_id', 'The worker''s id, new at each start.'),
    ('workers', 'host', 'The name of its machine.'),
    ('workers', 'device', 'The CPU or card that it trains on.'),
    ('workers', 'precision', 'The precision that auto gives on it: bf16, scaled_fp16 or fp32.'),
    ('workers', 'warning', 'What is amiss with its device, if anything.'),
    ('workers', 'alive', 'Whether its heartbeat still comes.'),
    ('workers', 'run_id', 'The run that it holds. Null if it is idle.'),
    ('workers', 'started_at', 'When it joined.'),
    ('workers', 'memory', 'The bytes that a run may use on it.'),

    ('demand', 'running', 'Its runs under way.'),
    ('demand', 'demand', 'Those, and the runs that could start now.'),

    ('dictionary', 'view_name', 'The view.'),
    ('dictionary', 'column_name', 'The column. Null in the row for the view itself.'),
    ('dictionary', 'type', 'The column''s type.'),
    ('dictionary', 'comment', 'What it holds.')
) written (views, column_name, meaning)) meanings
join results.dictionary using (column_name)
where view_name = any (string_to_array(views, ' ')) or views = '*' and view_name <> 'settings'
order by line
loop
    execute format('comment on column results.%I.%I is %L', entry.view_name, entry.column_name, entry.meaning);
end loop;
end $$;
