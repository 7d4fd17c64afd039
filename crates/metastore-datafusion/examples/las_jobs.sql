USE CATALOG lake;
CREATE DATABASE shop LOCATION '{warehouse}/shop';
CREATE TABLE shop.readings (tag STRING, n INT) PARTITIONED BY (`day` STRING) STORED AS PARQUET;

INSERT INTO lake.shop.readings PARTITION (`day` = '2025-03-01') SELECT 'draft', 1;
INSERT OVERWRITE lake.shop.readings PARTITION (`day` = '2025-03-01') SELECT 'final', 2;

CREATE TABLE console (tag STRING, n INT, `day` STRING) WITH ('connector' = 'print', 'print-identifier' = 'row');
INSERT INTO console SELECT * FROM lake.shop.readings;

-- Without 'number-of-rows' the insert runs until it is stopped.
SET execution.checkpointing.interval = 100;
CREATE TABLE ticks (tag STRING, n INT,)
WITH ('connector' = 'datagen', 'rows-per-second' = '100', 'number-of-rows' = '50');
INSERT INTO lake.shop.readings /*+ OPTIONS('sink.partition-commit.policy.kind' = 'metastore,success-file') */
SELECT tag, n, CAST(current_date AS STRING) FROM ticks;

SELECT `day` = '2025-03-01' AS is_batch, count(*) AS row_count FROM lake.shop.readings GROUP BY 1 ORDER BY 1;
