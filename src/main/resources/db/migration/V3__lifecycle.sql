alter table sweep
    add overrides       jsonb not null default '{}', -- keys that flags or later changes set over the source
    add warm_start      jsonb not null default '[]', -- ids of earlier sweeps
    add revision        integer not null default 1,
    add space_revision  integer not null default 1,
    add forgiven_trials integer not null default 0,
    add ending          text check (ending in ('stopped', 'cancelled', 'failed')),
    add end_reason      text,
    alter planned_trials drop not null,
    drop constraint sweep_state_check,
    add check (state in ('running', 'paused', 'reducing', 'finished', 'stopped', 'cancelled', 'failed'));
update sweep set ending = 'cancelled', end_reason = 'It was cancelled.' where cancelled;
alter table sweep drop cancelled;
drop index sweep_state_idx;
create index on sweep (state);

-- A grid is walked in the order of the names as written. Starting its walk again loses no point and repeats none.
update sweep set next_point = 0 where source ~* 'grid';

-- The versions of a sweep's file before its present one.
create table sweep_revision (
    sweep_id  bigint not null references sweep on delete cascade,
    revision  integer not null,
    source    text not null,
    overrides jsonb not null,
    primary key (sweep_id, revision)
);

create table submission (
    idempotency_key text primary key,
    fingerprint     text not null,
    sweep_id        bigint not null references sweep on delete cascade
);

alter table trial
    add point    jsonb not null default '{}', -- as the search proposed it
    add revision integer not null default 1;

alter table run
    add stop_reason text,
    drop constraint run_state_check,
    add check (state in ('queued', 'running', 'finished', 'stopped', 'diverged', 'cancelled', 'failed'));

create index on run_stage (key);

create table rung (
    run_id bigint not null references run on delete cascade,
    epoch  integer not null,
    merit  double precision not null, -- the score, or its negative where lower is better
    primary key (run_id, epoch)
);
