alter table dataset_row add category text; -- the label, where labels are names

create table suspect_row (
    dataset_id text not null,
    position   integer not null,
    reason     text not null,
    primary key (dataset_id, position, reason),
    foreign key (dataset_id, position) references dataset_row on delete cascade
);

alter table run
    add fold integer not null default 0, -- from 1; 0 without folds
    add seed integer;
update run set seed = coalesce((select (parameters ->> 'seed')::numeric from trial where id = trial_id), 42);
alter table run alter seed set not null;

alter table run_stage
    drop constraint run_stage_kind_check,
    add check (kind in ('tapt', 'first_pass', 'fine_tuning', 'decoding'));
