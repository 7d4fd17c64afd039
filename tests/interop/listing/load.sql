-- Replaces every partition in the metastore with :count in the table :'table', whose keys are :'keys'.
-- The expressions :values give their values from `number`, and from its `day` and `hour`.
-- The rows are those that Hive writes for add_partitions, which would take minutes.
\set first_id 1000000000
SET session_replication_role = replica;
SET client_min_messages = warning;
TRUNCATE "PARTITIONS" CASCADE;
DELETE FROM "SERDE_PARAMS" WHERE "SERDE_ID" >= :first_id;
DELETE FROM "SERDES" WHERE "SERDE_ID" >= :first_id;
DELETE FROM "SDS" WHERE "SD_ID" >= :first_id;
VACUUM FULL "SERDE_PARAMS", "SERDES", "SDS";

CREATE TEMPORARY TABLE source AS
SELECT :first_id + number AS id, key_values, name, "TBL_ID", "SD_ID", "SERDE_ID"
FROM generate_series(0, :count - 1) AS number,
  LATERAL (SELECT date '2020-01-01' + number / 24 AS day, number % 24 AS hour) AS time,
  LATERAL (SELECT ARRAY[:values] AS key_values) AS keys,
  LATERAL (SELECT string_agg(key || '=' || value, '/') AS name
    FROM unnest(string_to_array(:'keys', ','), key_values) AS pair (key, value)) AS names,
  "TBLS" JOIN "SDS" USING ("SD_ID")
WHERE "TBL_NAME" = :'table';

-- The columns of these two differ between versions, so the table's own rows are copied.
INSERT INTO "SERDES" SELECT copy.* FROM source JOIN "SERDES" AS serde USING ("SERDE_ID"),
  jsonb_populate_record(serde, jsonb_build_object('SERDE_ID', id)) AS copy;
INSERT INTO "SDS" SELECT copy.* FROM source JOIN "SDS" AS sd USING ("SD_ID"),
  jsonb_populate_record(sd, jsonb_build_object(
    'SD_ID', id, 'SERDE_ID', id, 'LOCATION', sd."LOCATION" || '/' || name)) AS copy;
INSERT INTO "SERDE_PARAMS" ("SERDE_ID", "PARAM_KEY", "PARAM_VALUE")
SELECT id, "PARAM_KEY", "PARAM_VALUE" FROM source JOIN "SERDE_PARAMS" USING ("SERDE_ID");
INSERT INTO "PARTITIONS" ("PART_ID", "CREATE_TIME", "LAST_ACCESS_TIME", "PART_NAME", "SD_ID", "TBL_ID")
SELECT id, 1700000000, 0, name, id, "TBL_ID" FROM source;
INSERT INTO "PARTITION_KEY_VALS" ("PART_ID", "PART_KEY_VAL", "INTEGER_IDX")
SELECT id, value, position - 1 FROM source, unnest(key_values) WITH ORDINALITY AS key (value, position);
INSERT INTO "PARTITION_PARAMS" ("PART_ID", "PARAM_KEY", "PARAM_VALUE")
SELECT id, parameter.* FROM source, (VALUES ('transient_lastDdlTime', '1700000000')) AS parameter;
VACUUM ANALYZE;
