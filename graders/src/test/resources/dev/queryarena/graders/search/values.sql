CREATE EXTENSION citext;
CREATE TABLE probes (
  id int PRIMARY KEY, owner citext NOT NULL UNIQUE, code text NOT NULL, reading float8 NOT NULL,
  price numeric NOT NULL, due date NOT NULL, seen timestamptz NOT NULL, doc jsonb, raw json, sizes int[]);
CREATE TABLE spare_probes (shelf int) INHERITS (probes);

-- different: summer-time
SELECT extract(hour FROM seen AT TIME ZONE 'Europe/Berlin') FROM probes;
SELECT extract(hour FROM (seen AT TIME ZONE 'UTC') + interval '1 hour') FROM probes;

-- different: the-hour-that-comes-twice
SELECT seen FROM probes;
SELECT (seen AT TIME ZONE 'Australia/Sydney') AT TIME ZONE 'Australia/Sydney' FROM probes;

-- equivalent: a-zone-without-summer-time
SELECT (seen AT TIME ZONE 'Asia/Tokyo')::date FROM probes;
SELECT ((seen AT TIME ZONE 'UTC') + interval '9 hours')::date FROM probes;

-- different: float-infinity
SELECT reading - reading FROM probes;
SELECT 0::float8 FROM probes;

-- different: numeric-nan
SELECT id FROM probes WHERE price + 1 > price;
SELECT id FROM probes;

-- different: infinite-date
SELECT id FROM probes WHERE isfinite(due);
SELECT id FROM probes;

-- equivalent: nan-equals-itself
SELECT id FROM probes WHERE reading = reading AND price = price;
SELECT id FROM probes;

-- different: json-number-or-string
SELECT id FROM probes WHERE doc->'box'->>'width' = '12';
SELECT id FROM probes WHERE doc->'box'->'width' = '12';

-- different: json-nested-containment
SELECT id FROM probes WHERE doc @> '{"box": {"lid": true}}';
SELECT id FROM probes WHERE doc->'box' = '{"lid": true}';

-- different: json-null
SELECT id FROM probes WHERE doc ? 'lid';
SELECT id FROM probes WHERE doc->>'lid' IS NOT NULL;

-- different: json-position
SELECT id FROM probes WHERE doc #>> '{tags,0}' = 'red';
SELECT id FROM probes WHERE doc->'tags' ? 'red';

-- different: json-as-text
SELECT id FROM probes WHERE raw->>'kind' = 'wet';
SELECT id FROM probes WHERE raw->>'kind' ILIKE 'wet';

-- equivalent: json-path
SELECT id FROM probes WHERE doc #>> '{box,width}' = '12';
SELECT id FROM probes WHERE doc->'box'->>'width' = '12';

-- different: array-overlap
SELECT id FROM probes WHERE sizes @> '{7,9}';
SELECT id FROM probes WHERE 7 = ANY (sizes);

-- different: citext-case
SELECT id FROM probes WHERE owner = 'kim';
SELECT id FROM probes WHERE owner::text = 'kim';

-- equivalent: citext-key
SELECT count(*) FROM ONLY probes;
SELECT count(DISTINCT lower(owner::text)) FROM ONLY probes;

-- different: heirs
SELECT code FROM probes WHERE price > 5;
SELECT code FROM ONLY probes WHERE price > 5;

-- different: no-key-across-heirs
SELECT id FROM probes;
SELECT DISTINCT id FROM probes;

-- different: hash-prefix
SELECT id FROM probes WHERE md5(code) LIKE 'c7%';
SELECT id FROM probes WHERE md5(code) LIKE 'c7%' AND id <> 31;
