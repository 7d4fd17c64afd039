-- Gives the partitions of load.sql older schemas of the table :'table': each 480 have one column
-- more than those before them, and the latest lack 20.
\set first_id 1000000000
CREATE TEMPORARY TABLE versions AS
SELECT number, :first_id + number AS id, max(number) OVER () - number + 20 AS missing_count
FROM (SELECT DISTINCT ("SD_ID" - :first_id) / 480 AS number FROM "SDS" WHERE "SD_ID" >= :first_id) AS numbers;

INSERT INTO "CDS" ("CD_ID") SELECT id FROM versions;
INSERT INTO "COLUMNS_V2" ("CD_ID", "COLUMN_NAME", "TYPE_NAME", "INTEGER_IDX")
SELECT id, "COLUMN_NAME", "TYPE_NAME", "INTEGER_IDX"
FROM versions, "TBLS" JOIN "SDS" USING ("SD_ID") JOIN "COLUMNS_V2" USING ("CD_ID")
WHERE "TBL_NAME" = :'table' AND "INTEGER_IDX" < :column_count - missing_count;
UPDATE "SDS" SET "CD_ID" = :first_id + ("SD_ID" - :first_id) / 480 WHERE "SD_ID" >= :first_id;
VACUUM ANALYZE;
