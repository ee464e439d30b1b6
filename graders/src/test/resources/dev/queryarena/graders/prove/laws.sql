CREATE TABLE d (id int PRIMARY KEY, name text NOT NULL, code text UNIQUE, budget numeric(10,2));
CREATE TABLE e (id int PRIMARY KEY, d_id int NOT NULL REFERENCES d, spare int REFERENCES d, pay int CHECK (pay > 0), k int, day date, at timestamp, ok boolean);
CREATE TABLE t (a int, b int, c int, n numeric, m numeric(8,2), f float8, s text, p char(3), i interval);

-- proved: join order and a derived table
SELECT e.id, d.name FROM e JOIN d ON d.id = e.d_id WHERE e.k > 1
SELECT x.id, d.name FROM d, (SELECT * FROM e WHERE 1 < k) x WHERE x.d_id = d.id

-- proved: a predicate is derived across a join
SELECT t.a FROM t JOIN e ON t.a = e.k WHERE t.a > 7
SELECT t.a FROM t JOIN e ON t.a = e.k WHERE t.a >= 8 AND e.k > 7

-- proved: a foreign key makes a join needless
SELECT e.k FROM e JOIN d ON d.id = e.d_id
SELECT k FROM e

-- different: the foreign key may be NULL
SELECT e.k FROM e JOIN d ON d.id = e.spare
SELECT k FROM e

-- proved: a left join on a key adds nothing
SELECT t.a FROM t LEFT JOIN d ON d.code = t.s
SELECT a FROM t

-- different: a left join on no key repeats rows
SELECT t.a FROM t LEFT JOIN d ON d.name = t.s
SELECT a FROM t

-- proved: a filter makes an outer join inner
SELECT d.id, e.k FROM d LEFT JOIN e ON e.d_id = d.id WHERE e.k > 0
SELECT d.id, e.k FROM d JOIN e ON e.d_id = d.id AND e.k > 0

-- different: a filter moves into ON
SELECT d.id, e.k FROM d LEFT JOIN e ON e.d_id = d.id WHERE e.k > 0
SELECT d.id, e.k FROM d LEFT JOIN e ON e.d_id = d.id AND e.k > 0

-- proved: a full join is turned round
SELECT t.a, e.k FROM t FULL JOIN e ON t.a = e.k
SELECT t.a, e.k FROM e FULL JOIN t ON t.a = e.k

-- proved: an anti-join
SELECT d.name FROM d LEFT JOIN e ON e.d_id = d.id WHERE e.id IS NULL
SELECT name FROM d WHERE NOT EXISTS (SELECT 1 FROM e WHERE e.d_id = d.id)

-- proved: NOT IN without NULLs
SELECT name FROM d WHERE id NOT IN (SELECT d_id FROM e)
SELECT name FROM d WHERE NOT EXISTS (SELECT 1 FROM e WHERE e.d_id = d.id)

-- different: NOT IN with NULLs
SELECT name FROM d WHERE id NOT IN (SELECT spare FROM e)
SELECT name FROM d WHERE NOT EXISTS (SELECT 1 FROM e WHERE e.spare = d.id)

-- proved: IN becomes a join with distinct values
SELECT a FROM t WHERE b IN (SELECT k FROM e)
SELECT a FROM t JOIN (SELECT DISTINCT k FROM e) x ON x.k = t.b

-- different: IN becomes a plain join
SELECT a FROM t WHERE b IN (SELECT k FROM e)
SELECT a FROM t JOIN e ON e.k = t.b

-- proved: DISTINCT on a key
SELECT DISTINCT id, k FROM e
SELECT id, k FROM e

-- different: a unique column may hold many NULLs
SELECT DISTINCT code FROM d
SELECT code FROM d

-- proved: a CHECK settles a condition
SELECT id FROM e WHERE pay IS NOT NULL
SELECT id FROM e WHERE pay >= 1

-- different: a CHECK lets NULL pass
SELECT id FROM e
SELECT id FROM e WHERE pay > 0

-- proved: OR becomes disjoint parts
SELECT a FROM t WHERE b = 1 OR c = 2
SELECT a FROM t WHERE b = 1 UNION ALL SELECT a FROM t WHERE c = 2 AND (b = 1) IS NOT TRUE

-- different: the second part loses NULLs
SELECT a FROM t WHERE b = 1 OR c = 2
SELECT a FROM t WHERE b = 1 UNION ALL SELECT a FROM t WHERE c = 2 AND b <> 1

-- different: the parts overlap
SELECT a FROM t WHERE b = 1 OR c = 2
SELECT a FROM t WHERE b = 1 UNION ALL SELECT a FROM t WHERE c = 2

-- different: a bag is not its double
SELECT a FROM t
SELECT a FROM t UNION ALL SELECT a FROM t

-- different: a self-join repeats rows
SELECT x.a FROM t x JOIN t y ON x.a = y.a
SELECT a FROM t WHERE a IS NOT NULL

-- proved: INTERSECT
SELECT a FROM t INTERSECT SELECT k FROM e
SELECT DISTINCT a FROM t WHERE EXISTS (SELECT 1 FROM e WHERE k IS NOT DISTINCT FROM a)

-- different: EXCEPT takes NULLs as equal
SELECT a FROM t EXCEPT SELECT k FROM e
SELECT DISTINCT a FROM t WHERE NOT EXISTS (SELECT 1 FROM e WHERE k = a)

-- proved: a correlated count becomes a left join
SELECT d.id, (SELECT count(*) FROM e WHERE e.d_id = d.id) FROM d
SELECT d.id, coalesce(x.n, 0) FROM d LEFT JOIN (SELECT d_id, count(*) n FROM e GROUP BY d_id) x ON x.d_id = d.id

-- different: the count bug
SELECT d.id, (SELECT count(*) FROM e WHERE e.d_id = d.id) FROM d
SELECT d.id, x.n FROM d LEFT JOIN (SELECT d_id, count(*) n FROM e GROUP BY d_id) x ON x.d_id = d.id

-- proved: a correlated count becomes a grouping
SELECT d.id, (SELECT count(*) FROM e WHERE e.d_id = d.id) FROM d
SELECT d.id, count(e.id) FROM d LEFT JOIN e ON e.d_id = d.id GROUP BY d.id

-- different: count(*) counts the padded row
SELECT d.id, (SELECT count(*) FROM e WHERE e.d_id = d.id) FROM d
SELECT d.id, count(*) FROM d LEFT JOIN e ON e.d_id = d.id GROUP BY d.id

-- proved: a correlated average becomes a window
SELECT id FROM e WHERE pay > (SELECT avg(pay) FROM e x WHERE x.d_id = e.d_id)
SELECT id FROM (SELECT id, pay, avg(pay) OVER (PARTITION BY d_id) usual FROM e) x WHERE pay > usual

-- different: a partition holds the NULLs together
SELECT id FROM e WHERE pay > (SELECT avg(pay) FROM e x WHERE x.k = e.k)
SELECT id FROM (SELECT id, pay, avg(pay) OVER (PARTITION BY k) usual FROM e) x WHERE pay > usual

-- proved: grouping before a join
SELECT d.name, sum(e.pay), count(*), max(e.k) FROM d JOIN e ON e.d_id = d.id GROUP BY d.name
SELECT d.name, sum(s), sum(n), max(k) FROM d JOIN (SELECT d_id, sum(pay) s, count(*) n, max(k) k FROM e GROUP BY d_id) x ON x.d_id = d.id GROUP BY d.name

-- different: an average of averages
SELECT avg(pay) FROM e
SELECT avg(x) FROM (SELECT avg(pay) x FROM e GROUP BY d_id) g

-- different: a sum of no counts is NULL
SELECT count(*) FROM e
SELECT sum(n) FROM (SELECT count(*) n FROM e GROUP BY k) g

-- different: distinct counts do not add up
SELECT sum(DISTINCT n) FROM (SELECT count(*) n FROM t GROUP BY a) g
SELECT sum(n) FROM (SELECT count(*) n FROM t GROUP BY a) g

-- different: no group, no row
SELECT count(*) FROM t WHERE a = 1
SELECT count(*) FROM t WHERE a = 1 GROUP BY a

-- proved: CASE in a sum is a filter
SELECT a, sum(CASE WHEN b > 0 THEN 1 ELSE 0 END), sum(CASE WHEN b > 0 THEN m END) FROM t GROUP BY a
SELECT a, count(*) FILTER (WHERE b > 0), sum(m) FILTER (WHERE b > 0) FROM t GROUP BY a

-- different: ELSE 0 is not NULL
SELECT a, sum(CASE WHEN b > 0 THEN m ELSE 0 END) FROM t GROUP BY a
SELECT a, sum(m) FILTER (WHERE b > 0) FROM t GROUP BY a

-- proved: HAVING on a key moves to WHERE
SELECT a, sum(b) FROM t GROUP BY a HAVING a > 3
SELECT a, sum(b) FROM t WHERE a > 3 GROUP BY a

-- different: it does not under ROLLUP
SELECT a, sum(b) FROM t GROUP BY ROLLUP (a) HAVING a > 3
SELECT a, sum(b) FROM t WHERE a > 3 GROUP BY ROLLUP (a)

-- proved: ROLLUP is a union
SELECT a, sum(b), grouping(a) FROM t GROUP BY ROLLUP (a)
SELECT a, sum(b), 0 FROM t GROUP BY a UNION ALL SELECT NULL, sum(b), 1 FROM t

-- proved: an average is a quotient
SELECT avg(m) FROM t
SELECT sum(m) / count(m) FROM t

-- different: but not of integers
SELECT avg(a) FROM t
SELECT sum(a) / count(a) FROM t

-- proved: integer division has a range
SELECT a FROM t WHERE b / 10 = 0
SELECT a FROM t WHERE b BETWEEN -9 AND 9

-- different: it rounds toward zero
SELECT a FROM t WHERE b / 10 = 0
SELECT a FROM t WHERE b BETWEEN 0 AND 9

-- different: it does not cancel
SELECT b / 2 * 2 FROM t
SELECT b FROM t

-- different: NULL times zero
SELECT a * 0 FROM t
SELECT 0 FROM t

-- different: decimals lie between whole numbers
SELECT a FROM t WHERE m > 7
SELECT a FROM t WHERE m >= 8

-- different: NaN is the greatest either way round
SELECT a FROM t WHERE -n < -5
SELECT a FROM t WHERE n > 5

-- different: NaN does not cancel
SELECT n - n FROM t
SELECT CASE WHEN n IS NOT NULL THEN 0 END FROM t

-- different: equal decimals are written differently
SELECT n::text FROM t WHERE n = 1
SELECT '1' FROM t WHERE n = 1

-- different: so are constants
SELECT (m * 1.0)::text FROM t
SELECT m::text FROM t

-- different: equal intervals move a date differently
SELECT e.day + t.i FROM e, t WHERE t.i = interval '1 month'
SELECT e.day + interval '1 month' FROM e, t WHERE t.i = interval '1 month'

-- different: padding is seen by LIKE
SELECT a FROM t WHERE p LIKE 'a'
SELECT a FROM t WHERE p::text LIKE 'a'

-- different: floats absorb small terms
SELECT a FROM t WHERE f + 1e300 - 1e300 = 1
SELECT a FROM t WHERE f = 1

-- proved: a year is a range of days
SELECT id FROM e WHERE extract(year FROM day) = 2020
SELECT id FROM e WHERE day BETWEEN '2020-01-01' AND '2020-12-31'

-- different: but not of timestamps
SELECT id FROM e WHERE extract(year FROM at) = 2020
SELECT id FROM e WHERE at BETWEEN '2020-01-01' AND '2020-12-31'

-- proved: comparisons chain, which takes Z3
SELECT a FROM t WHERE a < b AND b < c AND a + 2 <= c
SELECT a FROM t WHERE a < b AND b < c

-- different: but not that far
SELECT a FROM t WHERE a < b AND b < c AND a + 3 <= c
SELECT a FROM t WHERE a < b AND b < c

-- proved: three values
SELECT id FROM e WHERE ok OR NOT ok
SELECT id FROM e WHERE ok IS NOT NULL

-- proved: a division that NULLIF guards
SELECT CASE WHEN b <> 0 THEN a / b END FROM t
SELECT a / nullif(b, 0) FROM t

-- different: a division that a moved filter no longer guards
SELECT a / b FROM t WHERE b <> 0
WITH x AS MATERIALIZED (SELECT a / b AS q, b FROM t) SELECT q FROM x WHERE b <> 0

-- different: a division that adds nothing but a failure
SELECT a FROM t
SELECT a FROM (SELECT a FROM t ORDER BY 1 / b) x

-- different: a subquery that may have two rows
SELECT (SELECT max(k) FROM e WHERE e.d_id = d.id) FROM d
SELECT (SELECT k FROM e WHERE e.d_id = d.id) FROM d

-- proved: lookups become a join
SELECT id, (SELECT name FROM d WHERE d.id = e.d_id) FROM e
SELECT e.id, d.name FROM e JOIN d ON d.id = e.d_id

-- proved: further sort keys only break ties
SELECT a, b FROM t WHERE c > 0 ORDER BY a LIMIT 3
SELECT a, b FROM (SELECT * FROM t WHERE c > 0) x ORDER BY a, b LIMIT 3

-- different: a sort key is lost
SELECT a, b FROM t ORDER BY a, b LIMIT 3
SELECT a, b FROM t ORDER BY a LIMIT 3

-- different: NULLs move
SELECT a FROM t ORDER BY a LIMIT 3
SELECT a FROM t ORDER BY a NULLS FIRST LIMIT 3

-- proved: an inner LIMIT is a row number
SELECT k FROM (SELECT k FROM e ORDER BY pay, id LIMIT 2) x
SELECT k FROM (SELECT k, row_number() OVER (ORDER BY pay, id) place FROM e) x WHERE place <= 2

-- different: a filter moves below a LIMIT
SELECT k FROM (SELECT k FROM e ORDER BY id LIMIT 2) x WHERE k > 0
SELECT k FROM (SELECT k FROM e WHERE k > 0 ORDER BY id LIMIT 2) x

-- different: a rank is no row number
SELECT id FROM (SELECT id, rank() OVER (ORDER BY pay) place FROM e) x WHERE place = 1
SELECT id FROM (SELECT id, row_number() OVER (ORDER BY pay) place FROM e) x WHERE place = 1

-- proved: equal windows over equal rows
SELECT l FROM (SELECT d_id, lag(k) OVER (PARTITION BY d_id ORDER BY day) l FROM e) x WHERE d_id > 2
SELECT lag(k) OVER (PARTITION BY d_id ORDER BY day) FROM e WHERE d_id > 2

-- different: a filter moves below a window
SELECT lag(k) OVER (PARTITION BY d_id ORDER BY id) FROM e WHERE k > 2
SELECT l FROM (SELECT k, lag(k) OVER (PARTITION BY d_id ORDER BY id) l FROM e) x WHERE k > 2

-- proved: what is not understood is equal to itself
SELECT a FROM (SELECT a FROM t EXCEPT ALL SELECT k FROM e) x WHERE a > 1
WITH x AS (SELECT a FROM t EXCEPT ALL SELECT k FROM e) SELECT a FROM x WHERE a >= 2

-- different: and to nothing else
SELECT a FROM (SELECT a FROM t EXCEPT ALL SELECT k FROM e) x
SELECT a FROM (SELECT a FROM t EXCEPT ALL SELECT pay FROM e) x

-- different: equal counts are one row, though they count different rows
SELECT sum((SELECT sum(x.n * e.k) FROM e)) FROM (SELECT DISTINCT count(*) n FROM t GROUP BY a) x
SELECT sum((SELECT sum(x.n * e.k) FROM e)) FROM (SELECT count(*) n FROM t GROUP BY a) x

-- different: a number that is not TRUE is not therefore FALSE
SELECT max(a), bool_or(TRUE) FROM t WHERE a IN (1, 2) AND b IN (1, 2)
SELECT max(b), bool_or(TRUE) FROM t WHERE a IN (1, 2) AND b IN (1, 2)

-- different: nor does that make two greatest values equal
SELECT c FROM t WHERE a IN (1, 2) AND b IN (1, 2) GROUP BY c HAVING max(a) = max(b) AND bool_or(TRUE)
SELECT c FROM t WHERE a IN (1, 2) AND b IN (1, 2) GROUP BY c HAVING bool_or(TRUE)

-- different: a date is not written as its midnight
SELECT concat(day), to_jsonb(day), 'x' || day FROM e
SELECT concat(day::timestamp), to_jsonb(day), 'x' || day FROM e

-- different: nor aggregated so
SELECT json_agg(day ORDER BY id)::text FROM e
SELECT json_agg(day::timestamp ORDER BY id)::text FROM e

-- different: an aggregate of the outer query
SELECT (SELECT sum(t.a) FROM e LIMIT 1) FROM t
SELECT (SELECT sum(t.a + e.id * 0) FROM e LIMIT 1) FROM t

-- different: a product loses the cast that kept it from overflowing
SELECT a::bigint * b FROM t
SELECT a * b FROM t

-- different: a sum is narrowed
SELECT sum(a) FROM t
SELECT sum(a)::int FROM t

-- different: a value is narrowed
SELECT m FROM t
SELECT m::numeric(4,2) FROM t

-- different: the terms of two sums are added first
SELECT sum(id) + sum(d_id) FROM e
SELECT sum(id + d_id) FROM e

-- different: a comparison gains a sum that can overflow
SELECT a FROM t WHERE a > 4
SELECT a FROM t WHERE a + 1 > 5

-- proved: it loses one
SELECT a FROM t WHERE a + 1 > 5
SELECT a FROM t WHERE a > 4

-- proved: a product is widened
SELECT a * b FROM t
SELECT a::bigint * b FROM t

-- proved: a product moves below a join
SELECT t.a * t.b FROM t JOIN e ON t.b = e.k
SELECT x FROM (SELECT a * b AS x, b FROM t) u JOIN e ON u.b = e.k

-- different: a division leaves the condition that stood beside it
SELECT a FROM t WHERE b <> 0 AND a / b = 1
WITH x AS MATERIALIZED (SELECT a, b FROM t WHERE a / b = 1) SELECT a FROM x WHERE b <> 0

-- different: so does a cast
SELECT a FROM t WHERE c = 1 AND s::int > 5
WITH x AS MATERIALIZED (SELECT a, c, s::int v FROM t) SELECT a FROM x WHERE c = 1 AND v > 5

-- proved: both move together
SELECT a FROM t, d WHERE b <> 0 AND a / b = 1 AND c = d.id
SELECT a FROM (SELECT * FROM t WHERE b <> 0 AND a / b = 1) x JOIN d ON c = d.id

-- different: a float's zero has a sign
SELECT f::text FROM t WHERE f = 0
SELECT '0' FROM t WHERE f = 0

-- different: a real is not the double that it is written like
SELECT a FROM t WHERE f::real = 0.1::real
SELECT a FROM t WHERE f::real = 0.1

-- different: a quotient keeps the digits of its operands
SELECT (n / 3)::text FROM t WHERE n = 1
SELECT (1 / 3.0)::text FROM t WHERE n = 1

-- different: a remainder has the sign of the dividend
SELECT a FROM t WHERE a % 2 = 1
SELECT a FROM t WHERE a % 2 <> 0

-- different: a constant key makes no group of no rows
SELECT count(*) FROM t GROUP BY 1 + 0
SELECT count(*) FROM t

-- different: an aggregate always has a row
SELECT a FROM t WHERE EXISTS (SELECT max(k) FROM e WHERE k = a)
SELECT a FROM t WHERE EXISTS (SELECT k FROM e WHERE k = a)

-- different: ties are kept
SELECT a FROM (SELECT a FROM t ORDER BY b FETCH FIRST 1 ROW WITH TIES) x
SELECT a FROM (SELECT a FROM t ORDER BY b LIMIT 1) x

-- different: peers are in a frame of ranges
SELECT sum(a) OVER (ORDER BY b) FROM t
SELECT sum(a) OVER (ORDER BY b ROWS UNBOUNDED PRECEDING) FROM t

-- different: a cast cuts text
SELECT s::varchar(2) FROM t
SELECT s FROM t

-- different: padding is dropped on the way to text
SELECT a FROM t WHERE p = 'a '
SELECT a FROM t WHERE p::text = 'a '

-- different: a cast rounds
SELECT a FROM t WHERE m::int = 1
SELECT a FROM t WHERE m = 1

-- different: one tie is broken twice
SELECT x.a, y.a FROM (SELECT a FROM t ORDER BY b LIMIT 1) x, (SELECT a FROM t ORDER BY b, a DESC LIMIT 1) y
SELECT x.a, x.a FROM (SELECT a FROM t ORDER BY b LIMIT 1) x

-- proved: no smaller value is the least one
SELECT id FROM e WHERE k IS NOT NULL AND NOT EXISTS (SELECT 1 FROM e x WHERE x.d_id = e.d_id AND x.k < e.k)
SELECT id FROM e WHERE k = (SELECT min(k) FROM e x WHERE x.d_id = e.d_id)

-- different: the greatest of no rows is NULL
SELECT a FROM t WHERE a > ALL (SELECT id FROM e)
SELECT a FROM t WHERE a > (SELECT max(id) FROM e)

-- proved: another value is a count of two
SELECT id FROM e WHERE k IS NOT NULL AND EXISTS (SELECT 1 FROM e x WHERE x.d_id = e.d_id AND x.k <> e.k)
SELECT id FROM e WHERE k IS NOT NULL AND d_id IN (SELECT d_id FROM e GROUP BY d_id HAVING count(DISTINCT k) > 1)

-- different: another row is not
SELECT id FROM e WHERE k IS NOT NULL AND EXISTS (SELECT 1 FROM e x WHERE x.d_id = e.d_id AND x.k <> e.k)
SELECT id FROM e WHERE k IS NOT NULL AND d_id IN (SELECT d_id FROM e GROUP BY d_id HAVING count(k) > 1)

-- proved: the counts of an outer join are counted
SELECT n, count(*) FROM (SELECT count(e.id) n FROM d LEFT JOIN e ON e.d_id = d.id GROUP BY d.id) x GROUP BY n
SELECT coalesce(n, 0), count(*) FROM d LEFT JOIN (SELECT d_id, count(*) n FROM e GROUP BY d_id) x ON x.d_id = d.id GROUP BY 1

-- different: a unique column that is NULL is no one row
SELECT code, count(*) FROM d GROUP BY code
SELECT DISTINCT code, 1 FROM d

-- proved: NOT IN on a parent becomes a join
SELECT k FROM e WHERE d_id NOT IN (SELECT id FROM d WHERE name LIKE '%x%')
SELECT k FROM e JOIN d ON d.id = e.d_id WHERE name NOT LIKE '%x%'

-- proved: a LIMIT moves below a lookup
SELECT e.id, name FROM e JOIN d ON d.id = e.d_id ORDER BY pay, e.id LIMIT 2
SELECT x.id, name FROM (SELECT * FROM e ORDER BY pay, id LIMIT 2) x JOIN d ON d.id = x.d_id ORDER BY pay, x.id

-- different: but not below a join that drops rows
SELECT e.id, name FROM e JOIN d ON d.id = e.spare ORDER BY pay, e.id LIMIT 2
SELECT x.id, name FROM (SELECT * FROM e ORDER BY pay, id LIMIT 2) x JOIN d ON d.id = x.spare ORDER BY pay, x.id

-- different: nor may its order be lost
SELECT id FROM e ORDER BY pay, id LIMIT 2
SELECT id FROM (SELECT * FROM e ORDER BY pay, id LIMIT 2) x

-- different: a LIMIT is dropped
SELECT a FROM t LIMIT 1000000
SELECT a FROM t

-- proved: a month is a range of days
SELECT id FROM e WHERE extract(year FROM day) = 2020 AND extract(month FROM day + 0) = 2
SELECT id FROM e WHERE day BETWEEN '2020-02-01' AND '2020-02-29'

-- proved: a prefix is a pattern
SELECT a FROM t WHERE substring(s FROM 1 FOR 2) = 'ab'
SELECT a FROM t WHERE s LIKE 'ab%'
