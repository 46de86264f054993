-- Work for the workers that is not training: predictions and exports. The API calls them jobs.
create table errand (
    id         bigint generated always as identity primary key,
    kind       text not null check (kind in ('rows', 'file', 'export')),
    target     json not null,
    error      text,
    expires_at timestamptz not null
);

-- Each part is leased on its own, so workers share a large file and a lost worker costs one part.
create table errand_part (
    errand_id   bigint not null references errand on delete cascade,
    position    integer not null,
    row_count   integer not null,
    rows        json not null,
    worker_id   text,
    tries       integer not null default 0,
    lease_until timestamptz not null default now(),
    result      json,
    primary key (errand_id, position)
);
create index on errand_part (errand_id, position) where result is null;

alter table artifact add errand_id bigint;
alter table worker add warm_for text; -- the target whose rows it answered last

-- Runs that are the model of another sweep.
create view base_run as
select s.id as sweep_id, substring(model.value ->> 'source' from '^run:(\d+)')::bigint as run_id
from sweep s, jsonb_each(s.models) model
where model.value ->> 'source' like 'run:%';
