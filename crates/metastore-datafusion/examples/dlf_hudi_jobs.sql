SET execution.checkpointing.interval = 100;
CREATE DATABASE dlf_catalog.test;
CREATE DATABASE hive_catalog.test LOCATION '{warehouse}/hive';
CREATE TABLE hive_catalog.test.members (id INT, name STRING);
INSERT INTO hive_catalog.test.members VALUES (1, 'Ada'), (2, 'Bo');

CREATE TABLE source_rows (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100',
  'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '30');

-- An insert is an upsert: of the rows with one id, that with the greatest ts stays.
CREATE TABLE dlf_catalog.test.scores (id INT NOT NULL, score INT, ts BIGINT) WITH (
  'connector' = 'hudi', 'path' = '{warehouse}/scores', 'hoodie.datasource.write.recordkey.field' = 'id',
  'hive_sync.enable' = 'true', 'hive_sync.db' = 'test', 'hive_sync.table' = 'scores');
INSERT INTO dlf_catalog.test.scores SELECT n % 3, n * 10, n FROM default_catalog.default_database.source_rows;

CREATE TABLE dlf_catalog.test.named_scores (id INT NOT NULL, name STRING, score INT, ts BIGINT) WITH (
  'connector' = 'hudi', 'path' = '{warehouse}/named_scores', 'hoodie.datasource.write.recordkey.field' = 'id',
  'hive_sync.enable' = 'true', 'hive_sync.db' = 'test', 'hive_sync.table' = 'named_scores');
INSERT INTO dlf_catalog.test.named_scores
SELECT s.id, name, score, ts FROM dlf_catalog.test.scores s JOIN hive_catalog.test.members m ON s.id = m.id;

SELECT * FROM dlf_catalog.test.named_scores ORDER BY id;
