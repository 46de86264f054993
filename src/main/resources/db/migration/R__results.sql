-- The documented views (docs/sql.md). They hold no data, so a change to this file replaces them in place.

create schema if not exists results;

create or replace view results.sweeps as
select s.id as sweep_id, s.name, s.task, s.state, s.error, s.metric,
       case when s.maximize then 'maximize' else 'minimize' end as goal,
       case when s.search_ended then s.trial_count else s.planned_trials end as planned_trials,
       s.search_seed as seed, s.data, s.models, s.source, s.created_at, s.ended_at
from sweep s;

create or replace view results.stages as
select t.sweep_id, r.trial_id, rs.run_id, rs.position as stage, rs.kind, rs.objective,
       rs.position is not distinct from r.best_stage as is_best,
       st.checkpoint is not null as finished,
       st.id is not null and a.run_id is distinct from rs.run_id as reused,
       st.step, st.steps, st.best_step, coalesce(st.metrics, '{}') as metrics,
       st.timed_examples / nullif(st.timed_seconds, 0) as train_examples_per_s,
       st.checkpoint, rs.key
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
       (select max(a.ended_at) from attempt a where a.run_id = r.id and r.state not in ('queued', 'running')) as ended_at
from run r
join trial t on t.id = r.trial_id
join sweep s on s.id = t.sweep_id;

-- Only finished runs have metrics, and only finite ones are stored, so nothing else can rank.
create or replace view results.leaderboard as
select t.sweep_id, s.name as sweep,
       case when r.score is not null then row_number() over (
           partition by t.sweep_id
           order by case when s.maximize then -r.score else r.score end nulls last, t.id) end as rank,
       t.id as trial_id, t.name, r.state, r.score,
       (r.metrics ->> 'val_pearson')::double precision as val_pearson,
       (r.metrics ->> 'val_spearman')::double precision as val_spearman,
       (r.metrics ->> 'val_loss')::double precision as val_loss,
       r.metrics, t.parameters, r.best_stage, r.train_examples_per_s, r.error
from trial t
join sweep s on s.id = t.sweep_id
join results.runs r on r.trial_id = t.id;

create or replace view results.curves as
select t.sweep_id, r.trial_id, rs.run_id, rs.position as stage, rs.objective, m.name as metric, m.step, m.epoch, m.value
from run_stage rs
join run r on r.id = rs.run_id
join trial t on t.id = r.trial_id
join metric m on m.stage_id = rs.stage_id;

create or replace view split_source as
select s.id as sweep_id, source.split, source.dataset_id
from sweep s,
     lateral (values ('validation', coalesce(s.data ->> 'validation', s.data ->> 'train')),
                     ('test', s.data ->> 'test')) source (split, dataset_id);

create or replace view results.predictions as
select t.sweep_id, r.trial_id, r.id as run_id, p.split, p.position, d.row_id, d.inputs, d.label,
       p.outputs[1] as prediction
from run r
join trial t on t.id = r.trial_id
join run_stage rs on rs.run_id = r.id and rs.position = r.best_stage
join prediction p on p.stage_id = rs.stage_id
join split_source source on source.sweep_id = t.sweep_id and source.split = p.split
join dataset_row d on d.dataset_id = source.dataset_id and d.position = p.position;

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
select p.ensemble_id, e.sweep_id, p.split, p.position, d.row_id, d.inputs, d.label, p.outputs[1] as prediction
from ensemble_prediction p
join ensemble e on e.id = p.ensemble_id
join split_source source on source.sweep_id = e.sweep_id and source.split = p.split
join dataset_row d on d.dataset_id = source.dataset_id and d.position = p.position;

create or replace view results.attempts as
select t.sweep_id, r.trial_id, a.run_id, a.id as attempt_id, a.worker_id, a.state, a.error, a.started_at, a.ended_at
from attempt a
join run r on r.id = a.run_id
join trial t on t.id = r.trial_id;

create or replace view results.workers as
select w.id as worker_id, w.host, w.device, w.precision, w.warning, w.alive_until > now() as alive,
       (select a.run_id from attempt a where a.worker_id = w.id and a.active) as run_id, w.started_at
from worker w;
