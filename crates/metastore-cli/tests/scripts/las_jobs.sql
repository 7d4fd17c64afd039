-- The batch and streaming jobs of a LAS user. The test creates the catalog `lake` and its tables.

INSERT INTO lake.shop.people SELECT 'Ada', 36;
INSERT OVERWRITE lake.shop.people SELECT 'Bo', 41;
INSERT INTO lake.shop.people_by_date PARTITION (`date`='2025-03-01') SELECT 'Ada', 36;
INSERT OVERWRITE lake.shop.people_by_date PARTITION (`date`='2025-03-01') SELECT 'Bo', 41;

CREATE TABLE console (tag STRING, n INT, x DOUBLE, ok BOOLEAN, `day` STRING, `hour` STRING)
WITH ('connector' = 'print', 'print-identifier' = 'row');
INSERT INTO console SELECT * FROM lake.shop.readings;

SELECT * FROM lake.`archive.shop`.readings;

-- This insert runs until it is stopped.
CREATE TABLE ticks (tag STRING, n INT, x DOUBLE, ok BOOLEAN)
WITH ('connector' = 'datagen', 'rows-per-second' = '50');
INSERT INTO lake.shop.readings
  /*+ OPTIONS('sink.partition-commit.policy.kind'='metastore,success-file') */
SELECT tag, n, x, ok, cast(current_date as string) as `day`, cast(hour(current_timestamp) as string) as `hour`
FROM ticks;
