-- One query to a line, over the tables of RandomQueries, valid or not. \n is a line break.
SELECT
SELECT FROM people
SELECT DISTINCT FROM people
SELECT 'a'\n'b', 'c' -- d\n 'e', E'\x41\101\u0041\'', U&'d!0061t' UESCAPE '!', $q$a$b$q$, N'x', B'101', X'1f'
SELECT 'a' 'b'
SELECT 1a
SELECT 1_000, 0o17, 0b11, 1., .5e1, -2147483648, - -1, -(2147483648), 9223372036854775808, - 2 ^ 2, 2 ^ 3 ^ 2
SELECT 1 /* a /* b */ c */ + 2, 3<-1, 4*-1, 5 +-+ 6, @ -5 + 1, |/ 4.0, ~ 1 & 3
SELECT 1 < 2 < 3
SELECT 1 < 2 = true
SELECT 1 IS NULL IS NULL, 1 IN (1) IN (true), true = NOT false, NOT 1 = 2 IS NULL, 1 BETWEEN 0 AND 2 = true
SELECT 1 BETWEEN 0 AND 2 AND true, true BETWEEN 1 < 2 AND true, 'a' || 'b' LIKE 'a' || '%'
SELECT 1 and, 2 AS select, 3 name, 4 "A b", 5 left, 6 is FROM people
SELECT 1 day
SELECT id AS order FROM people ORDER BY "order"
SELECT e.day, day, took FROM events e
SELECT time FROM (SELECT 1 AS time, 2 AS interval, 3 AS "values") s WHERE interval = 2 AND values = 3 AND s.time = 1
SELECT int '1', double precision '2', char 'abc', varchar(2) 'abc', 'abc'::char, numeric(3,1) '1.25', time '1:02', bit '101'
SELECT 1::float(24), 1::float(25), 1::dec(3), 'a'::character varying(2), 'a'::national character(2), '{1}'::int ARRAY, '{1}'::int[3][]
SELECT timestamp(0) with time zone '2024-01-01', '1:00'::time without time zone, interval(2) '1.234 s', interval '1:30' hour to minute, interval '1.5' second(0)
SELECT 1::varchar(0)
SELECT 1::nosuch
SELECT 'abc'::int
SELECT '1.5'::int
SELECT '40000'::smallint
SELECT '2023-02-29'::date
SELECT 'happy'::mood
SELECT 'maybe'::boolean
SELECT ' yEs '::boolean, 'NaN'::numeric, '-inf'::float8, 'infinity'::date, 'Jan 5 2024'::date, '20240105'::date, '24:00'::time, '1_0'::int
SELECT '{a0eebc99-9c0b4ef8-bb6d6bb9-bd380a11}'::uuid
SELECT 'xyz'::uuid
SELECT born::int FROM people
SELECT '1' + '2'
SELECT NULL + 1, NULL || NULL, NULL = NULL, 'a' < 'b', 1 + '2', born - '2024-01-01' FROM people
SELECT born + '1' FROM people
SELECT name + 1 FROM people
SELECT name = 1 FROM people
SELECT round(weight, 1) FROM orders
SELECT sum(name) FROM people
SELECT sum('1') FROM people
SELECT max('a'), count('a'), count(NULL), min(nick), max(code) FROM people
SELECT count() FROM people
SELECT lower(*) FROM people
SELECT lower(DISTINCT name) FROM people
SELECT count(p), count(p.*), count(DISTINCT (id, name)), json_agg(p ORDER BY id)::text FROM people p
SELECT to_jsonb(o), o IS NULL, (o).id, (o).*, ROW(o.*) FROM people p LEFT JOIN orders o ON o.person_id = p.id
SELECT to_jsonb(name) FROM people name
SELECT to_jsonb(x) FROM people x(a, b), orders
SELECT p FROM people p GROUP BY id
SELECT p FROM people p GROUP BY p
SELECT to_jsonb(e) FROM events e GROUP BY id, person_id, score, day, took
SELECT name FROM people GROUP BY id
SELECT name FROM people GROUP BY nick
SELECT name FROM people GROUP BY ROLLUP (id)
SELECT name FROM (SELECT * FROM people) p GROUP BY id
SELECT age + 1 AS a FROM people GROUP BY a HAVING a > 1
SELECT age + 1 AS a FROM people GROUP BY a ORDER BY a + 1
SELECT age AS id FROM people GROUP BY id ORDER BY id
SELECT -id AS id FROM people p ORDER BY p.id LIMIT 1
SELECT (age + 1) * 2 FROM people GROUP BY age + 1
SELECT 1 + age FROM people GROUP BY age + 1
SELECT (SELECT age + 1) FROM people GROUP BY age + 1
SELECT (SELECT age + 1) FROM people GROUP BY age
SELECT (SELECT max(total) FROM orders WHERE person_id = p.id) m, count(*) FROM people p GROUP BY 1 ORDER BY m
SELECT count(*) FROM people GROUP BY 1
SELECT 'a', NULL, 1 FROM people GROUP BY 1, 2, 3
SELECT 1 FROM people GROUP BY 'a'
SELECT 1 FROM people ORDER BY 2
SELECT 1 FROM people ORDER BY NULL
SELECT 1 FROM people ORDER BY true
SELECT id, id FROM people ORDER BY id
SELECT id a, age a FROM people ORDER BY a
SELECT a FROM (SELECT id a, age a FROM people) s
SELECT * FROM (SELECT id a, age a, 1, 2 FROM people) s
SELECT age, name, GROUPING(age, name) FROM people GROUP BY age, GROUPING SETS ((name), (), ROLLUP ((age, name)))
SELECT GROUPING(id) FROM people GROUP BY age
SELECT age FROM people GROUP BY DISTINCT ROLLUP (age), ROLLUP (age)
SELECT 1 FROM people GROUP BY ()
SELECT age, name FROM people GROUP BY (age, name)
SELECT 1 FROM people HAVING true
SELECT id FROM people HAVING true
SELECT id FROM people ORDER BY count(*)
SELECT max(count(*)) FROM people
SELECT max(rank() OVER ()) FROM people
SELECT sum(count(*)) OVER (ORDER BY max(id)) FROM people GROUP BY age
SELECT (SELECT max(p.id)) FROM people p
SELECT id, (SELECT max(p.id)) FROM people p
SELECT name FROM people p GROUP BY name HAVING EXISTS (SELECT FROM orders WHERE person_id = max(p.id))
SELECT 1 FROM people p WHERE EXISTS (SELECT FROM orders HAVING max(p.id) > 0)
SELECT max((SELECT max(total) FROM orders WHERE person_id = p.id)) FROM people p
SELECT 1 FROM people WHERE rank() OVER () = 1
SELECT 1 FROM people WHERE generate_series(1, 2) = 1
SELECT CASE WHEN true THEN generate_series(1, 2) END
SELECT generate_series(1, id), unnest(tags) FROM people
SELECT sum(id) OVER w, rank() OVER (w2), sum(id) OVER (w ORDER BY id ROWS 1 PRECEDING) FROM people WINDOW w AS (PARTITION BY name), w2 AS (w ORDER BY id)
SELECT sum(id) OVER (w ORDER BY age) FROM people WINDOW w AS (ORDER BY id)
SELECT sum(id) OVER w FROM people
SELECT 1 FROM people WINDOW w AS (ORDER BY nosuch)
SELECT sum(id) OVER (ROWS BETWEEN CURRENT ROW AND 1 PRECEDING) FROM people
SELECT sum(id) OVER (ROWS id PRECEDING) FROM people
SELECT count(*) OVER (ORDER BY born RANGE BETWEEN '1 month' PRECEDING AND CURRENT ROW), count(*) OVER (ORDER BY age RANGE 1 PRECEDING) FROM people
SELECT count(*) OVER (ORDER BY born RANGE 1 PRECEDING) FROM people
SELECT count(DISTINCT id) OVER () FROM people
SELECT rank() FROM people
SELECT percentile_disc(ARRAY[0.5]) WITHIN GROUP (ORDER BY name), rank('a', 1) WITHIN GROUP (ORDER BY name, age) FROM people
SELECT percentile_cont(0.5) FROM people
SELECT percentile_cont(id) WITHIN GROUP (ORDER BY age) FROM people
SELECT string_agg(DISTINCT nick, ',' ORDER BY nick), array_agg(DISTINCT age ORDER BY age DESC) FROM people
SELECT string_agg(DISTINCT name, ',' ORDER BY id) FROM people
SELECT string_agg(DISTINCT code, ',' ORDER BY code::text) FROM people
SELECT string_agg(DISTINCT nick::text, ',' ORDER BY nick) FROM people
SELECT corr(DISTINCT id, age ORDER BY id::float8) FROM people
SELECT string_agg(DISTINCT code, ',' ORDER BY code), string_agg(DISTINCT code::text, ',' ORDER BY code::text DESC), string_agg(DISTINCT 'a', ',' ORDER BY 'a'::text), corr(DISTINCT id, age ORDER BY age) FROM people
SELECT (generate_series(1, 2), 'a') IS DISTINCT FROM (id, name), (1.0, NULL) IS NOT DISTINCT FROM (unnest(tags), nick) FROM people
SELECT CASE WHEN (generate_series(1, 2), 'a') IS DISTINCT FROM (1, 'a') THEN 1 END
SELECT coalesce(generate_series(1, 2) IS NOT DISTINCT FROM 1, true)
SELECT generate_series(1, 2) IS NOT DISTINCT FROM 1, unnest(ARRAY['a']) NOT LIKE 'a'
SELECT generate_series(1, 2) NOT IN (1)
SELECT mode() WITHIN GROUP (ORDER BY 'x' COLLATE "C") FROM people
SELECT upper('x' COLLATE "C"), max('x' COLLATE "C") FROM people
SELECT name + '1' FROM people
SELECT NULL + name FROM people
SELECT DISTINCT name FROM people ORDER BY id
SELECT DISTINCT doc::json FROM orders
SELECT DISTINCT ON (name, age) id FROM people ORDER BY age
SELECT DISTINCT ON (name) id FROM people ORDER BY id
SELECT id FROM people ORDER BY id USING > NULLS LAST LIMIT 1.5 OFFSET '1'
SELECT id FROM people ORDER BY id OFFSET 1 ROW FETCH NEXT ROW ONLY
SELECT id FROM people ORDER BY id LIMIT (SELECT count(*) FROM orders) OFFSET NULL
SELECT id FROM people LIMIT id
SELECT id FROM people LIMIT 1, 2
SELECT id FROM people FETCH FIRST 1 ROW WITH TIES
(SELECT id FROM people LIMIT 2) ORDER BY id DESC
(SELECT id FROM people LIMIT 2) LIMIT 1
((SELECT 1) UNION (SELECT 2.5)) EXCEPT SELECT '1' INTERSECT SELECT 1 ORDER BY 1
SELECT NULL UNION SELECT NULL UNION SELECT 1
SELECT NULL, 'a', 'b'::text UNION ALL SELECT 1, nick, nick FROM people
SELECT id FROM people UNION SELECT name FROM people
SELECT id FROM people UNION SELECT id, name FROM people
SELECT id FROM people UNION SELECT id FROM orders ORDER BY -id
SELECT id FROM people ORDER BY id UNION SELECT 1
SELECT ((SELECT 1) + 1), ((SELECT 1)), ((SELECT 1) UNION SELECT 1), 1 IN ((SELECT 1)), 1 IN ((SELECT 1), 2), (SELECT ARRAY[1])[1]
SELECT (SELECT 1, 2)
SELECT 1 IN (SELECT 1, 2)
SELECT (1, 2) < (SELECT 1, 3), (1, 'a') = ANY (SELECT id, name FROM people), 'a' IN (SELECT nick FROM people), 1 = ANY ((SELECT ARRAY[1])::int[])
SELECT (1, 2) = (1, 2, 3)
SELECT 1 = ANY (1)
SELECT nick = ANY ('{a,b}'), nick = ANY ((ARRAY['a'::varchar])::text[]), name NOT LIKE ALL (ARRAY['b%']), code IN ('a', 'b') FROM people
SELECT score IN (0.1, 2), score IN (0.1), score = 0.1, score = '0.1' FROM events
SELECT ARRAY[[1, 2], [3, 4.5]], ARRAY['a', NULL], ARRAY(SELECT id FROM people ORDER BY id), (ARRAY[[1], [2]])[2][1], tags[2:], tags || 3, 0 || tags FROM people
SELECT ARRAY[]
SELECT ARRAY[1, 'a'::text]
VALUES (1, 'a'), (2.5, NULL) ORDER BY column1 DESC LIMIT 1
VALUES (1), (1, 2)
VALUES (count(*))
TABLE people
WITH a AS (TABLE people), people AS (SELECT id FROM a WHERE id = 1) TABLE people
WITH a AS (SELECT 1), a AS (SELECT 2) SELECT 1
WITH a AS (SELECT * FROM b), b AS (SELECT 1) SELECT * FROM a
WITH RECURSIVE a AS (SELECT * FROM b), b(x) AS (VALUES (1)) SELECT * FROM a
WITH RECURSIVE a AS (SELECT * FROM b), b AS (SELECT * FROM a) SELECT * FROM a
WITH a(x, y) AS (SELECT 1) SELECT 1
WITH a AS NOT MATERIALIZED (SELECT 1 x) SELECT (WITH a AS (SELECT x + 1 x FROM a) SELECT x FROM a) FROM a
WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1.0 FROM r WHERE n < 3) SELECT * FROM r
WITH RECURSIVE r(s) AS (SELECT nick FROM people UNION SELECT s || '' FROM r) SELECT * FROM r
WITH RECURSIVE r(s) AS (SELECT 'a' UNION SELECT left(s || 'a', 3) FROM r) SELECT * FROM r
WITH RECURSIVE r(n) AS (SELECT n FROM r UNION SELECT 1) SELECT * FROM r
WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT a.n FROM r a, r b) SELECT * FROM r
WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT max(n) FROM r) SELECT * FROM r
WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT id FROM people LEFT JOIN r ON true) SELECT * FROM r
WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT id FROM people WHERE id IN (TABLE r)) SELECT * FROM r
WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n FROM r LIMIT 1) SELECT * FROM r
SELECT id FROM people, orders
SELECT 1 FROM people, people
SELECT people.id FROM people p
SELECT * FROM people JOIN orders USING (id, name) AS j LEFT JOIN events USING (id) WHERE j.name > ''
SELECT id, count(*) FROM people FULL JOIN orders USING (id) FULL JOIN events USING (id) GROUP BY id
SELECT * FROM people NATURAL RIGHT JOIN orders NATURAL JOIN (SELECT 1 z) s
SELECT * FROM people JOIN orders USING (age)
SELECT 1 FROM people JOIN orders ON true JOIN events USING (id)
SELECT j.a, j.total FROM (people JOIN orders USING (id, name)) j(a)
SELECT people.id FROM (people JOIN orders USING (id)) j
SELECT 1 FROM people p JOIN orders o JOIN events e ON e.id = o.id ON p.id = o.person_id
SELECT 1 FROM people p, orders o JOIN events e ON e.id = p.id
SELECT 1 FROM people p JOIN orders o
SELECT 1 FROM (people)
SELECT * FROM ((SELECT 1 a) x CROSS JOIN (SELECT 2 b)), (SELECT 3 c)
SELECT 1 FROM people p, (SELECT p.id) s
SELECT s.* FROM people p, LATERAL (SELECT p.id, (SELECT id FROM people p WHERE id = 1)) s
SELECT 1 FROM people p RIGHT JOIN LATERAL (SELECT p.id) s ON true
SELECT 1 FROM people p, LATERAL (SELECT max(p.id)) s
SELECT * FROM ONLY people, events *
SELECT g, g.g, generate_series FROM generate_series(1, 2) g, generate_series(1, 2)
SELECT e, e.value, k.* FROM orders, jsonb_array_elements('[1]') e, jsonb_each('{"a": 1}') WITH ORDINALITY k(key)
SELECT * FROM unnest(ARRAY[1], ARRAY['a', 'b']) u(a), ROWS FROM (generate_series(1, 2), lower('A')) WITH ORDINALITY r, coalesce(1, 2) c
SELECT * FROM jsonb_to_record('{"a": 1}') AS x(a int, b varchar(2)), ROWS FROM (json_to_recordset('[{}]') AS (c date)) y
SELECT * FROM jsonb_to_record('{"a": 1}') x
SELECT * FROM generate_series(1, 2) g(a int)
SELECT (jsonb_each('{"a": 1}')).key, (jsonb_each('{"b": 1}')).*
SELECT to_tsvector('english', name) @@ websearch_to_tsquery('a'), ts_rank(to_tsvector(name), 'a'::tsquery), 'english'::regconfig FROM people
SELECT doc @? '$.a', doc ? 'a', doc ?| ARRAY['a'], jsonb_path_query_first(doc, '$.a', silent => true), doc['a'][0], doc #- '{a}' FROM orders
SELECT concat(VARIADIC ARRAY[1, 2]), format('%s', 1), make_interval(1, days := 2), jsonb_extract_path('{}', VARIADIC '{a}'::text[])
SELECT substring('abc' FOR 2), substring('abc' SIMILAR '#"a#"%' ESCAPE '#'), substring('abc' FROM 'b'), trim(BOTH FROM ' a'), trim('a' FROM 'ab'), normalize('a', NFKC), 'a' IS NOT NFD NORMALIZED
SELECT placed AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Tokyo', paid AT LOCAL, extract('year' FROM paid), extract(isodow FROM placed), paid > '2024-01-01', paid < placed FROM orders
SELECT placed BETWEEN (paid AT TIME ZONE 'UTC') AND placed, name BETWEEN ('a' || name COLLATE "C") AND 'b' FROM orders
SELECT int4range(1, 5) @> 2, lower(daterange(born, NULL)), '10.0.0.1'::inet << '10.0.0.0/8', left(name, 1), pg_catalog.right(name, 1) FROM people
SELECT current_date - born, current_timestamp(0), localtime, now() - interval '1 day' FROM people
SELECT CASE WHEN id THEN 1 END FROM people
SELECT CASE id WHEN 1 THEN 'a' ELSE 1 END FROM people
SELECT CASE WHEN true THEN nick ELSE code END, COALESCE(code, name), NULLIF(nick, 'a'), NULLIF(1, 1.0), GREATEST(age, 1.5, '2') FROM people
SELECT 1 FROM people WHERE name
SELECT doc::json IS DISTINCT FROM NULL, name COLLATE "C" < 'b' FROM orders
SELECT id COLLATE "C" FROM people
SELECT * FROM people WHERE id == 1
SELECT `id` FROM people
SELECT id, FROM people
SELECT TOP 1 id FROM people
SELECT *
