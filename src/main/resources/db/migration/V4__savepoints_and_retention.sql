alter table sweep
    add parallelism   integer not null default 2147483647,
    add kept_top      integer not null default 5, -- how many of the best trials keep their checkpoints
    add shares_stages boolean not null default false, -- whether a later trial may build on an earlier one's fine-tuning
    add last_attempt  bigint not null default 0;

-- Checkpoints from before there was a collector stay.
alter table trial add pinned boolean not null default true;
alter table trial alter pinned set default false;

alter table run
    add sweep_id      bigint, -- its trial's, so that a sweep's queue needs no join
    add losses        integer not null default 0, -- workers lost since it last got on
    add restoring     boolean not null default false, -- run again, for checkpoints that were collected
    add memory_needed bigint not null default 0,
    add needs_bf16    boolean not null default false;
update run set sweep_id = (select sweep_id from trial where id = trial_id);
alter table run alter sweep_id set not null;
drop index run_state_idx;
create index on run (sweep_id, state) where state in ('queued', 'running');

alter table worker
    add gpu    boolean not null default false,
    add memory bigint not null default 0;
create index on worker (host);
create index on ensemble_member (trial_id);

alter table stage
    add checksum        bigint, -- CRC-32C of the checkpoint, or until there is one of the savepoint
    add collected       boolean not null default false,
    add savepoint       text,
    add savepoint_step  integer,
    add savepoint_state text;
create index on stage (checkpoint);
create index on stage (savepoint) where savepoint is not null;

-- Every file that may be in the artifact store.
create table artifact (
    name       text primary key,
    attempt_id bigint
);
insert into artifact select checkpoint, attempt_id from stage where checkpoint is not null;

-- The collector's notes, in tables of their own so that it never locks a row that the coordinator or a worker needs.
create table unkept_trial (trial_id bigint primary key references trial on delete cascade);
create table tidy_sweep (
    sweep_id bigint primary key references sweep on delete cascade,
    ended_at timestamptz not null
);

create table run_log (
    id         bigint generated always as identity primary key,
    run_id     bigint not null references run on delete cascade,
    attempt_id bigint not null,
    at         timestamptz not null default clock_timestamp(),
    message    text not null
);
create index on run_log (run_id);
