-- The Hudi jobs of a DLF user. The test creates the catalogs and hive_catalog.test.members.

set sql-client.verbose=true;
set sql-client.execution.result-mode=tableau;
set execution.checkpointing.interval=1000;

CREATE TABLE source_rows (
  uuid int,
  score int,
  ts bigint,
) WITH ('connector' = 'datagen', 'rows-per-second' = '20', 'number-of-rows' = '100');

CREATE TABLE dlf_catalog.test.scores(id int not null, score int, ts bigint)
with(
  'connector'='hudi',
  'path' = 'oss://example-bucket/warehouse/test.db/scores',
  'table.type'='COPY_ON_WRITE',
  'hoodie.datasource.write.recordkey.field'='id',
  'hive_sync.enable'='true',
  'hive_sync.table'='scores',  -- 同步后的表名
  'hive_sync.db'='test',
  'hive_sync.mode' = 'hms'
);
insert into dlf_catalog.test.scores
select uuid as id, score, ts from default_catalog.default_database.source_rows;

CREATE TABLE dlf_catalog.test.named_scores(id int not null, name string, score int, ts bigint)
with(
  'connector'='hudi',
  'path' = 'oss://example-bucket/warehouse/test.db/named_scores',
  'table.type'='COPY_ON_WRITE',
  'hoodie.datasource.write.recordkey.field'='id',
  'hive_sync.enable'='true',
  'hive_sync.table'='named_scores',
  'hive_sync.db'='test',
  'hive_sync.mode' = 'hms'
);
insert into dlf_catalog.test.named_scores
select s.id, name, score, ts
from dlf_catalog.test.scores s join hive_catalog.test.members m on s.id = m.id;

select * from dlf_catalog.test.named_scores;
