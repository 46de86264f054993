-- The documented views (docs/sql.md). They hold no data, so a change to this file replaces them in place.

set local client_min_messages = warning; -- that the schema exists is no news
create schema if not exists results;

create or replace view results.sweeps as
select s.id as sweep_id, s.name, s.task, s.state, s.error, s.metric,
       case when s.maximize then 'maximize' else 'minimize' end as goal,
       case when s.search_ended then s.trial_count else s.planned_trials end as planned_trials,
       s.search_seed as seed, s.data, s.models, s.source, s.created_at, s.ended_at,
       array(select jsonb_array_elements_text(s.data -> 'labels' -> 'names')) as labels,
       s.data -> 'labels' ->> 'negative' as negative_label, s.end_reason, s.revision, s.overrides
from sweep s;

create or replace view results.revisions as
select sweep_id, revision, source, overrides from sweep_revision
union all
select id, revision, source, overrides from sweep;

create or replace view results.stages as
select t.sweep_id, r.trial_id, rs.run_id, rs.position as stage, rs.kind, rs.objective,
       rs.position is not distinct from r.best_stage as is_best,
       st.checkpoint is not null as finished,
       st.id is not null and a.run_id is distinct from rs.run_id as reused,
       st.step, st.steps, st.best_step, coalesce(st.metrics, '{}') as metrics,
       st.timed_examples / nullif(st.timed_seconds, 0) as train_examples_per_s,
       case when not st.collected then st.checkpoint end as checkpoint, rs.key, st.savepoint_step
from run_stage rs
join run r on r.id = rs.run_id
join trial t on t.id = r.trial_id
left join stage st on st.id = rs.stage_id
left join attempt a on a.id = st.attempt_id;

create or replace view results.runs as
select t.sweep_id, r.trial_id, r.id as run_id, r.state, r.error, r.failures,
       r.model ->> 'source' as model, r.model ->> 'revision' as model_revision,
       (r.metrics ->> s.metric)::double precision as score, r.metrics, r.best_stage,
       (select sum(st.timed_examples) / nullif(sum(st.timed_seconds), 0)
        from run_stage rs join stage st on st.id = rs.stage_id
        where rs.run_id = r.id and rs.kind = 'fine_tuning') as train_examples_per_s,
       (select min(a.started_at) from attempt a where a.run_id = r.id) as started_at,
       (select max(a.ended_at) from attempt a where a.run_id = r.id and r.state not in ('queued', 'running')) as ended_at,
       nullif(r.fold, 0) as fold, r.seed, r.stop_reason
from run r
join trial t on t.id = r.trial_id
join sweep s on s.id = t.sweep_id;

-- Where a finished run's predictions are: those of its best checkpoint, and what decoding made of them.
create or replace view run_result as
select r.trial_id, r.id as run_id, best.stage_id as raw_stage_id, coalesce(decoding.stage_id, best.stage_id) as stage_id
from run r
join run_stage best on best.run_id = r.id and best.position = r.best_stage
left join run_stage decoding on decoding.run_id = r.id and decoding.kind = 'decoding';

create or replace function training_key(run bigint) returns text language sql stable as $$
select key from run_stage where run_id = run and kind = 'fine_tuning' order by position desc limit 1
$$;

-- A trial has scores once all its runs have finished. Only finite ones are stored, so nothing else can rank.
create or replace view trial_outcome as
select t.sweep_id, t.id as trial_id, t.name, t.parameters, runs.state, runs.error, runs.run_count, runs.best_stage,
       case when runs.scored then runs.score end as score,
       case when runs.scored then runs.score_sd end as score_sd,
       (select coalesce(jsonb_object_agg(key, mean), '{}')
        from (select m.key, avg(m.value::double precision) as mean
              from run r, jsonb_each_text(r.metrics) m
              where r.trial_id = t.id and runs.state = 'finished'
              group by m.key having count(*) = runs.run_count) means) as metrics,
       t.revision, runs.stop_reason, t.pinned
from trial t
join sweep s on s.id = t.sweep_id,
lateral (select case when every(r.state = 'queued') then 'queued'
                     when bool_or(r.state in ('queued', 'running')) then 'running'
                     else (array_agg(r.state order by array_position(
                         '{failed, diverged, stopped, cancelled, finished}', r.state)))[1] end as state,
                (array_agg(r.error order by r.id) filter (where r.error is not null))[1] as error,
                min(r.stop_reason) as stop_reason,
                count(*) as run_count,
                mode() within group (order by r.best_stage) as best_stage,
                every(r.state = 'finished' and r.metrics -> s.metric is not null) as scored,
                avg((r.metrics ->> s.metric)::double precision) as score,
                stddev_samp((r.metrics ->> s.metric)::double precision) as score_sd
         from run r where r.trial_id = t.id) runs;

create or replace view results.leaderboard as
select t.sweep_id, s.name as sweep,
       case when t.score is not null then row_number() over (
           partition by t.sweep_id
           order by case when s.maximize then -t.score else t.score end nulls last, t.trial_id) end as rank,
       t.trial_id, t.name, t.state, t.score,
       (t.metrics ->> 'val_pearson')::double precision as val_pearson,
       (t.metrics ->> 'val_spearman')::double precision as val_spearman,
       (t.metrics ->> 'val_loss')::double precision as val_loss,
       t.metrics, t.parameters, t.best_stage,
       (select avg(r.train_examples_per_s) from results.runs r where r.trial_id = t.trial_id) as train_examples_per_s,
       t.error, t.score_sd, t.run_count,
       (t.metrics ->> 'val_micro_f1')::double precision as val_micro_f1,
       (t.metrics ->> 'val_auprc')::double precision as val_auprc,
       (t.metrics ->> 'val_accuracy')::double precision as val_accuracy, t.revision, t.stop_reason, t.pinned,
       exists (select from run r join run_result result on result.run_id = r.id join stage st on st.id = result.raw_stage_id
               where r.trial_id = t.trial_id and st.collected) as collected
from trial_outcome t
join sweep s on s.id = t.sweep_id;

-- The trials whose checkpoints stay. Those that have not earned it stay only while they, or their sweep, are under way.
create or replace view kept_trial as
select sweep_id, trial_id, earned
from (select t.sweep_id, t.trial_id, t.state in ('queued', 'running') or s.shares_stages and s.ended_at is null as in_use,
             t.name is not null or t.pinned or exists (select from ensemble_member m where m.trial_id = t.trial_id)
             or t.score is not null and (
                 dense_rank() over (partition by t.sweep_id order by merit desc nulls last) <= s.kept_top
                 or row_number() over (partition by t.sweep_id, t.parameters ->> 'model_name'
                                       order by merit desc nulls last, t.trial_id) = 1) as earned
      from trial_outcome t join sweep s on s.id = t.sweep_id,
           lateral (values (case when s.maximize then t.score else -t.score end)) scored (merit)) trials
where earned or in_use;

-- Queued runs, less those that need a stage which another run is about to compute: they will find it finished.
create or replace view runnable_run as
select r.id, r.sweep_id, r.model, r.memory_needed, r.needs_bf16, r.trial_id
from run r
where r.state = 'queued' and not exists (
    select from run_stage mine where mine.run_id = r.id and case
        when exists (select from stage s where s.key = mine.key and s.reusable and not s.collected) then false
        else exists (select from run_stage theirs join attempt a using (run_id) where theirs.key = mine.key and a.active) end);

-- A CPU can emulate bf16. A card cannot.
create or replace function fits(needed bigint, needs_bf16 boolean, memory bigint, gpu boolean, best text) returns boolean
language sql immutable as $$ select needed <= memory and (not needs_bf16 or not gpu or best = 'bf16') $$;

create or replace function emulates(type text, gpu boolean, best text) returns boolean
language sql immutable as $$ select not gpu and type not in ('fp32', best) $$;

-- While runs wait for a shared stage, trials that are not yet made would most likely wait for it too.
create or replace view results.demand as
select s.id as sweep_id, runs.running,
       greatest(runs.running, least(s.parallelism, runs.running + case when s.state = 'running' then runs.runnable + case
           when s.search_ended or runs.queued > runs.runnable then 0
           else greatest(1, coalesce(s.planned_trials, 100000) - s.trial_count) end else 0 end)) as demand
from sweep s,
lateral (select count(*) filter (where state = 'running') as running, count(*) filter (where state = 'queued') as queued,
                (select count(*) from runnable_run where sweep_id = s.id) as runnable
         from run where sweep_id = s.id and state in ('queued', 'running')) runs
where s.state in ('running', 'paused')
union all
select null, count(*) filter (where p.tries > 0), count(*)
from errand_part p join errand e on e.id = p.errand_id where p.result is null and e.error is null
having count(*) > 0;

create or replace view results.curves as
select t.sweep_id, r.trial_id, rs.run_id, rs.position as stage, rs.objective, m.name as metric, m.step, m.epoch, m.value
from run_stage rs
join run r on r.id = rs.run_id
join trial t on t.id = r.trial_id
join metric m on m.stage_id = rs.stage_id;

create or replace view split_source as
select s.id as sweep_id, source.split, source.dataset_id, s.data -> 'labels' -> 'names' as labels
from sweep s,
     lateral (values ('validation', coalesce(s.data ->> 'validation', s.data ->> 'train')),
                     ('test', s.data ->> 'test')) source (split, dataset_id);

-- A row's outputs as users read them: one number, or a distribution over the sweep's labels.
create or replace function read_outputs(outputs double precision[], labels jsonb, category text)
returns table (prediction double precision, gold_label text, predicted_label text, probabilities double precision[])
language sql stable as $$
select case when labels is null then outputs[1] end,
       case when labels @> to_jsonb(category) then category end,
       case when labels is not null
           then labels ->> (array_position(outputs, (select max(share) from unnest(outputs) share)) - 1) end,
       case when labels is not null then outputs end
$$;

create or replace view results.predictions as
select t.sweep_id, r.trial_id, r.id as run_id, p.split, p.position, d.row_id, d.inputs, d.label,
       read.prediction, nullif(r.fold, 0) as fold, r.seed, read.gold_label, read.predicted_label, read.probabilities,
       case when source.labels is not null then raw.outputs end as raw_probabilities
from run r
join trial t on t.id = r.trial_id
join run_result result on result.run_id = r.id
join prediction p on p.stage_id = result.stage_id
left join prediction raw on (raw.stage_id, raw.split, raw.position) = (result.raw_stage_id, p.split, p.position)
join split_source source on source.sweep_id = t.sweep_id and source.split = p.split
join dataset_row d on d.dataset_id = source.dataset_id and d.position = p.position,
lateral read_outputs(p.outputs, source.labels, d.category) read;

create or replace view results.ensembles as
select e.id as ensemble_id, e.name, e.sweep_id, e.automatic, e.method, s.metric,
       (e.metrics ->> s.metric)::double precision as score,
       (e.comparison -> 'cross_fitted' ->> 'score')::double precision as cross_fitted_score,
       (e.comparison -> 'best_single' ->> 'score')::double precision as best_single_score,
       e.metrics, e.comparison, e.created_at
from ensemble e
join sweep s on s.id = e.sweep_id;

create or replace view results.ensemble_members as
select m.ensemble_id, m.trial_id, m.weight
from ensemble_member m;

create or replace view results.ensemble_predictions as
select p.ensemble_id, e.sweep_id, p.split, p.position, d.row_id, d.inputs, d.label, read.prediction,
       read.gold_label, read.predicted_label, read.probabilities
from ensemble_prediction p
join ensemble e on e.id = p.ensemble_id
join split_source source on source.sweep_id = e.sweep_id and source.split = p.split
join dataset_row d on d.dataset_id = source.dataset_id and d.position = p.position,
lateral read_outputs(p.outputs, source.labels, d.category) read;

create or replace view results.confusion as
select sweep_id, trial_id, run_id, null::bigint as ensemble_id, split, gold_label, predicted_label, count(*) as row_count
from results.predictions where gold_label is not null
group by sweep_id, trial_id, run_id, split, gold_label, predicted_label
union all
select sweep_id, null, null, ensemble_id, split, gold_label, predicted_label, count(*)
from results.ensemble_predictions where gold_label is not null
group by sweep_id, ensemble_id, split, gold_label, predicted_label;

create or replace view results.label_scores as
select sweep_id, trial_id, run_id, ensemble_id, split, label, gold_rows, predicted_rows, correct_rows,
       100 * correct_rows::double precision / nullif(predicted_rows, 0) as precision,
       100 * correct_rows::double precision / nullif(gold_rows, 0) as recall,
       200 * correct_rows::double precision / (gold_rows + predicted_rows) as f1
from (select c.sweep_id, c.trial_id, c.run_id, c.ensemble_id, c.split, side.label,
             sum(side.gold)::bigint as gold_rows, sum(side.predicted)::bigint as predicted_rows,
             sum(case when c.gold_label = c.predicted_label then side.gold else 0 end)::bigint as correct_rows
      from results.confusion c,
           lateral (values (c.gold_label, c.row_count, 0), (c.predicted_label, 0, c.row_count)) side (label, gold, predicted)
      group by c.sweep_id, c.trial_id, c.run_id, c.ensemble_id, c.split, side.label) counts;

create or replace view results.suspect_rows as
select s.id as sweep_id, file.role, d.position, d.row_id, d.inputs, d.category as gold_label, suspect.reason
from sweep s
cross join (values ('train'), ('validation'), ('test')) file (role)
join suspect_row suspect on suspect.dataset_id = s.data ->> file.role
join dataset_row d using (dataset_id, position);

create or replace view results.attempts as
select t.sweep_id, r.trial_id, a.run_id, a.id as attempt_id, a.worker_id, a.state, a.error, a.started_at, a.ended_at
from attempt a
join run r on r.id = a.run_id
join trial t on t.id = r.trial_id;

create or replace view results.workers as
select w.id as worker_id, w.host, w.device, w.precision, w.warning, w.alive_until > now() as alive,
       (select a.run_id from attempt a where a.worker_id = w.id and a.active) as run_id, w.started_at, w.memory
from worker w;

-- SettingsView makes results.settings, which has the same values with a column for each parameter.
create or replace view results.parameter_values as
select t.sweep_id, t.id as trial_id, p.key as parameter, p.value #>> '{}' as value,
       case when jsonb_typeof(p.value) = 'number' then p.value::double precision end as number,
       case when jsonb_typeof(p.value) = 'boolean' then p.value::boolean end as flag
from trial t, jsonb_each(t.parameters) p;

create or replace view results.dictionary as
select v.relname::text as view_name, c.column_name, c.type, c.comment
from pg_class v,
     lateral (select 0 as position, null::text as column_name, null::text as type, obj_description(v.oid, 'pg_class') as comment
              union all
              select attnum, attname::text, format_type(atttypid, atttypmod), col_description(v.oid, attnum)
              from pg_attribute where attrelid = v.oid and attnum > 0) c
where v.relnamespace = 'results'::regnamespace and v.relkind = 'v'
order by v.relname, c.position;
