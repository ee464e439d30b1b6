-- Over the tables of RandomQueries. H2 gets each wrong unless it is printed with care.
SELECT count(*) OVER () FROM events HAVING count(*) > 1;
SELECT id, c FROM people p LEFT JOIN LATERAL (SELECT sum(1) OVER () c FROM events HAVING p.id > 1) l ON true;
SELECT max(nick) FILTER (WHERE '[1]'::jsonb @> '[2]') FROM people;
SELECT 6 / count(NULL::date) FROM people WHERE id <> id GROUP BY born;
SELECT every(1 <> ALL (ARRAY[]::int[])) FROM events GROUP BY id
HAVING EXISTS (SELECT FROM orders o LEFT JOIN LATERAL (SELECT id FROM people WHERE id > o.id ORDER BY 1 LIMIT 1) l ON true WHERE 6 / l.id > 9);
SELECT 'a' AS c FROM orders ORDER BY c FETCH FIRST 1 ROW WITH TIES;
SELECT * FROM (SELECT id, string_agg('a', ',') OVER (ORDER BY person_id DESC NULLS LAST RANGE BETWEEN 1 FOLLOWING AND 2 FOLLOWING) FROM events) s;
SELECT * FROM (SELECT id, string_agg(nick, NULL) FILTER (WHERE id > 0) OVER (ORDER BY id DESC) FROM people) s;
SELECT id, count(*) OVER (ORDER BY born RANGE BETWEEN '12 hours' FOLLOWING AND UNBOUNDED FOLLOWING) FROM people;
SELECT id, count(*) OVER (ORDER BY age RANGE BETWEEN CURRENT ROW AND 40000 FOLLOWING) FROM people;
SELECT p.id, o.id, e.id FROM people p FULL JOIN orders o ON o.person_id = p.id
FULL JOIN events e ON coalesce(e.id, 1) = o.id AND e.person_id IS DISTINCT FROM p.id;
SELECT p.id, o.id, e.id FROM events e FULL JOIN (people p FULL JOIN orders o ON o.person_id = p.age) ON e.id = p.id;
SELECT id, a.person_id, c.person_id FROM events a FULL JOIN people USING (id) FULL JOIN events c USING (id) FULL JOIN orders USING (id);
