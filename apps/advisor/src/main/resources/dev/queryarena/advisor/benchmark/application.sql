-- An application's tables, with primary keys and few other indexes. Every value is a function of its
-- row's id, apart from the times, which end today. %1$d is the number of rows in each table.

CREATE EXTENSION pg_trgm;

-- A number from 0 to below n.
CREATE FUNCTION pg_temp.draw(seed integer, id integer, n integer) RETURNS integer
LANGUAGE sql IMMUTABLE AS 'SELECT mod(hashint4extended(id, seed) & 2147483647, n)::integer';

CREATE TABLE accounts AS
SELECT id, pg_temp.draw(1, id, 200) AS tenant_id, ('User' || id || '@Mail.example')::varchar(255) AS email,
    initcap(left(md5(id::text), 8)) || ' ' || initcap(right(md5(id::text), 10)) AS name,
    md5('token' || id)::uuid AS token, '+1555' || lpad(id::text, 7, '0') AS phone,
    jsonb_build_object('ref', 'r' || pg_temp.draw(2, id, 20000), 'theme', 'dark',
        'limits', jsonb_build_object('seats', pg_temp.draw(3, id, 5000))) AS settings,
    ARRAY['t' || pg_temp.draw(4, id, 5000), 't' || pg_temp.draw(5, id, 5000)] AS tags,
    pg_temp.draw(6, id, 100000) AS score, pg_temp.draw(7, id, 500) > 0 AS verified,
    now() - pg_temp.draw(8, id, 1000 * 1440) * interval '1 minute' AS created_at,
    now() - pg_temp.draw(9, id, 1000 * 1440) * interval '1 minute' AS updated_at,
    CASE WHEN pg_temp.draw(10, id, 20) = 0 THEN now() END AS deleted_at
FROM generate_series(1, %1$d) AS id;

CREATE VIEW active_accounts AS SELECT * FROM accounts WHERE deleted_at IS NULL;

CREATE TABLE jobs AS
SELECT id, 'q' || pg_temp.draw(11, id, 5) AS queue, pg_temp.draw(12, id, 20) > 0 AS done,
    pg_temp.draw(13, id, 10) AS priority,
    now() - pg_temp.draw(14, id, 30 * 1440) * interval '1 minute' AS run_at,
    CASE WHEN pg_temp.draw(15, id, 1000) = 0 THEN now() - interval '2 hours' END AS locked_at,
    pg_temp.draw(16, id, 5) AS attempts, md5(id::text) AS payload
FROM generate_series(1, %1$d) AS id;

CREATE TYPE order_status AS ENUM ('pending', 'paid', 'refunded', 'delivered');

CREATE TABLE orders AS
SELECT id, 1 + pg_temp.draw(17, id, 10000) AS account_id, pg_temp.draw(18, id, 100) AS shop_id,
    'N-' || upper(left(md5('number' || id), 10)) AS number,
    (CASE pg_temp.draw(19, id, 100) WHEN 0 THEN 'pending' WHEN 1 THEN 'paid' WHEN 2 THEN 'refunded'
        ELSE 'delivered' END)::order_status AS status,
    (pg_temp.draw(20, id, 100000) / 100.0)::numeric(10, 2) AS total,
    localtimestamp - pg_temp.draw(21, id, 700 * 1440) * interval '1 minute' AS placed_at
FROM generate_series(1, %1$d) AS id;

CREATE TABLE items AS
SELECT id, 1 + pg_temp.draw(22, id, %1$d) AS order_id, 'sku' || pg_temp.draw(23, id, 5000) AS sku,
    1 + pg_temp.draw(24, id, 5) AS quantity
FROM generate_series(1, %1$d) AS id;

CREATE TABLE messages AS
SELECT id, pg_temp.draw(25, id, 3000) AS sender_id, pg_temp.draw(26, id, 3000) AS recipient_id,
    pg_temp.draw(27, id, 500) AS thread_id,
    'note w' || pg_temp.draw(28, id, 9000) || ' w' || pg_temp.draw(29, id, 9000) AS body,
    CASE WHEN pg_temp.draw(30, id, 10) > 0 THEN now() END AS read_at,
    now() - (%1$d - id) * interval '1 minute' AS sent_at,
    int4range(pg_temp.draw(31, id, 1000000), pg_temp.draw(31, id, 1000000) + 50) AS span
FROM generate_series(1, %1$d) AS id;

ALTER TABLE accounts ADD PRIMARY KEY (id);
ALTER TABLE jobs ADD PRIMARY KEY (id);
ALTER TABLE orders ADD PRIMARY KEY (id);
ALTER TABLE items ADD PRIMARY KEY (id);
ALTER TABLE messages ADD PRIMARY KEY (id);
CREATE INDEX ON messages (sent_at);

VACUUM ANALYZE accounts, jobs, orders, items, messages;
