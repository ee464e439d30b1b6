-- Model-written queries over warehouse.sql, in the styles of analytic benchmarks and their rewrites.
WITH r AS MATERIALIZED (SELECT customer_id, item_id, sum(amount) total FROM returns JOIN days USING (day_id) WHERE year < 3 GROUP BY 1, 2),
  a AS NOT MATERIALIZED (SELECT item_id, avg(total) * 0.8 bar FROM r GROUP BY item_id)
SELECT c.name FROM r JOIN a ON r.item_id = a.item_id AND r.total > a.bar JOIN customers c USING (customer_id) ORDER BY 1 LIMIT 100;

SELECT category, class, sum(profit) / nullif(sum(paid), 0) margin, grouping(category) + grouping(class) depth,
  rank() OVER (PARTITION BY grouping(category) + grouping(class), CASE WHEN grouping(class) = 0 THEN category END
    ORDER BY sum(profit) / nullif(sum(paid), 0)) place
FROM sales s, items i WHERE s.item_id = i.item_id GROUP BY ROLLUP (category, class)
ORDER BY depth DESC, CASE WHEN grouping(category) + grouping(class) = 0 THEN category END, place;

SELECT channel, id, sum(sales), sum(refunds) FROM (
  SELECT 'store' channel, 'item' || code id, paid sales, CAST(0 AS decimal(7,2)) refunds FROM ONLY sales JOIN items USING (item_id)
  UNION ALL SELECT 'web', concat('site', item_id), 0, amount FROM returns) x
GROUP BY ROLLUP (channel, id) ORDER BY channel, id FETCH NEXT 100 ROWS ONLY;

SELECT year, month, item_id, grouping(year, month, item_id), count(DISTINCT customer_id), avg(CAST(quantity AS decimal(12,2)))
FROM sales JOIN days USING (day_id) GROUP BY CUBE (year, month), GROUPING SETS ((item_id), ()) HAVING count(*) > 0 OR grouping(year) = 1;

WITH w AS (SELECT item_id, day_id, sum(sum(paid)) OVER (PARTITION BY item_id ORDER BY day_id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) running
    FROM web_sales GROUP BY item_id, day_id),
  s AS (SELECT item_id, day_id, sum(sum(amount)) OVER (PARTITION BY item_id ORDER BY day_id ROWS UNBOUNDED PRECEDING) running
    FROM returns GROUP BY item_id, day_id)
SELECT * FROM (SELECT item_id, day_id, max(w.running) OVER run a, max(s.running) OVER run b FROM w FULL JOIN s USING (item_id, day_id)
  WINDOW run AS (PARTITION BY item_id ORDER BY day_id)) y WHERE a >= b OR b IS NULL ORDER BY 1, 2;

SELECT count(*) FILTER (WHERE r.item_id IS NULL), sum(CASE WHEN s.item_id IS NULL THEN 1 ELSE 0 END), count(w.item_id)
FROM (SELECT DISTINCT customer_id, item_id FROM sales) s FULL OUTER JOIN (SELECT customer_id, item_id FROM returns GROUP BY 1, 2) r
  ON s.customer_id = r.customer_id AND s.item_id = r.item_id FULL JOIN web_sales w ON w.item_id = coalesce(s.item_id, r.item_id) AND w.quantity > 0;

SELECT i.item_id, d.day_id, r.quantity FROM items i, days d FULL JOIN (returns r JOIN customers c USING (customer_id)) ON d.day_id = r.day_id
WHERE i.item_id = coalesce(r.item_id, d.month);

SELECT code, sum(paid) revenue, sum(paid) * 100 / nullif(sum(sum(paid)) OVER (PARTITION BY class), 0) ratio
FROM sales, items, days WHERE sales.item_id = items.item_id AND sales.day_id = days.day_id AND category NOT IN ('Books', 'Home')
  AND day BETWEEN CAST('1999-2-22' AS date) AND (CAST('2024-2-01' AS date) + INTERVAL '30 days')
GROUP BY code, class ORDER BY class, code, ratio;

SELECT a.day, b.day, a.day - b.day, a.day + 5, a.day + INTERVAL '1' MONTH, a.day - INTERVAL '1 year 2 days', a.day + 3 * INTERVAL '1 day',
  a.day + b.year * INTERVAL '1' DAY, date_trunc('month', a.day), extract(YEAR FROM a.day) / 7, to_char(a.day, 'YYYY-MM'), date_part('month', a.day)
FROM days a, days b WHERE a.day > b.day + INTERVAL '3' DAY OR a.day <= DATE '2024-03-01' - INTERVAL '90' DAY;

SELECT item_id, shipped - sold, avg(shipped - sold) OVER (), max(shipped - sold) OVER (PARTITION BY item_id), extract(epoch FROM shipped - sold) / 3600
FROM sales WHERE shipped - sold < INTERVAL '2 months' ORDER BY 2 DESC;

SELECT item_id, sum(shipped - sold), min(shipped - sold), avg(DISTINCT quantity) FROM sales GROUP BY item_id;

SELECT count(*) FROM ((SELECT DISTINCT customer_id, day FROM sales JOIN days USING (day_id))
  EXCEPT (SELECT customer_id, day FROM returns JOIN days USING (day_id)) EXCEPT ALL (SELECT customer_id, sold FROM web_sales)) cool;

SELECT item_id, quantity FROM sales INTERSECT ALL SELECT item_id, quantity * 1.0 FROM returns UNION ALL (SELECT ticket, 1 FROM sales EXCEPT ALL SELECT 1, 1) ORDER BY 1, 2;

WITH v AS (SELECT item_id, day_id, stddev_samp(quantity) s, avg(quantity) m, var_pop(paid) p, stddev(weight) w FROM sales GROUP BY 1, 2)
SELECT a.item_id, a.m, CASE a.m WHEN 0 THEN NULL ELSE a.s / a.m END cov, b.p FROM v a, v b WHERE a.item_id = b.item_id AND a.day_id <= b.day_id ORDER BY 1, 2, 3;

SELECT "t1"."item_id", CAST(CAST("t1"."$f1" AS DECIMAL(19, 2)) / "t1"."$f2" AS DECIMAL(19, 6)) AS "EXPR$1",
  CASE WHEN "t1"."$f2" > 1 THEN POWER(("t1"."$f3" - "t1"."$f4" * "t1"."$f4" / "t1"."$f2") / ("t1"."$f2" - 1), 0.5) END
FROM (SELECT "item_id", COALESCE(SUM("paid"), 0) AS "$f1", COUNT(*) AS "$f2", SUM("quantity" * "quantity") AS "$f3", SUM("quantity") AS "$f4", TRUE AS "i"
  FROM (SELECT * FROM "sales" WHERE "quantity" >= 0 AND "quantity" < 9) AS "t" GROUP BY "item_id") AS "t1" ORDER BY 1 NULLS LAST FETCH NEXT 100 ROWS ONLY;

SELECT "$cor0"."name", "t2"."EXPR$0" FROM "customers" AS "$cor0",
  LATERAL (SELECT MIN(TRUE::int) AS "EXPR$0" FROM (SELECT * FROM "sales" WHERE "customer_id" = "$cor0"."customer_id") AS "t0") AS "t2"
WHERE "t2"."EXPR$0" IS NOT NULL OR CAST("$cor0"."zip" AS VARCHAR(10)) IS NOT DISTINCT FROM 'a';

SELECT "t"."item_id" FROM (VALUES (NULL::int, NULL::numeric)) AS "t" ("item_id", "x") WHERE 1 = 0 UNION SELECT item_id FROM items LEFT JOIN (VALUES (0)) "z" ("ZERO") ON TRUE;

SELECT c.customer_id, last.paid, n.k FROM customers c
  LEFT JOIN LATERAL (SELECT paid FROM sales s WHERE s.customer_id = c.customer_id ORDER BY paid DESC NULLS LAST LIMIT 2) last ON TRUE
  CROSS JOIN LATERAL (SELECT count(*) k FROM returns r WHERE r.customer_id = c.customer_id AND r.amount <= last.paid) n WHERE n.k < 3;

SELECT i.item_id, (WITH mine AS (SELECT * FROM sales s WHERE s.item_id = i.item_id) SELECT count(*) FROM mine a FULL JOIN mine b ON a.day_id = b.quantity),
  (SELECT max(n) FROM (SELECT count(*) n FROM returns r WHERE r.item_id = i.item_id GROUP BY ROLLUP (day_id)) g),
  EXISTS (SELECT FROM days d LEFT JOIN returns r ON r.day_id = d.day_id AND r.item_id = i.item_id WHERE r.ticket IS NULL) FROM items i;

SELECT DISTINCT ON (customer_id) customer_id, item_id FROM sales ORDER BY customer_id, paid DESC, item_id LIMIT 3;

SELECT substr(zip, 1, 2) || '-', upper(substring(zip FROM 1 FOR 2)), count(*) FROM customers
WHERE substr(zip, 1, 5) NOT IN ('85669', '86197') GROUP BY substr(zip, 1, 2), substring(zip FROM 1 FOR 2) HAVING substr(zip, 1, 2) <> 'zz';

SELECT code LIKE 'a%', code LIKE '%a', category LIKE 'a____', category = class, category || '|', length(category), class ILIKE 'A%', trim(code),
  category = 'a  ', coalesce(category, 'none') < 'b', position('b' IN class), CASE WHEN price > 1 THEN category ELSE 'x' END = 'x ' FROM items;

SELECT CASE WHEN (SELECT count(*) FROM sales WHERE quantity BETWEEN 1 AND 2) > 1 THEN (SELECT avg(paid) FROM sales WHERE quantity BETWEEN 1 AND 2)
  ELSE (SELECT round(avg(profit), 2) FROM sales) END bucket, 2.0 / 3.0, 7 / 2, CAST(month AS decimal(15,4)) / CAST(3 AS decimal(15,4)), month % 2, -month FROM days;

WITH m AS (SELECT category, day_id, sum(paid) s, avg(sum(paid)) OVER (PARTITION BY category) a, rank() OVER (PARTITION BY category ORDER BY day_id) rn
  FROM sales JOIN items USING (item_id) GROUP BY category, day_id)
SELECT category, s, lag(s) OVER w, lead(s, 1, 0) OVER w, CASE WHEN a > 0 THEN abs(s - a) / a END, ntile(2) OVER w, dense_rank() OVER (), cume_dist() OVER w
FROM m WINDOW w AS (PARTITION BY category ORDER BY rn) ORDER BY s - a, 1;

SELECT day, count(*) OVER (ORDER BY day RANGE BETWEEN INTERVAL '30 days' PRECEDING AND CURRENT ROW),
  sum(year) OVER (ORDER BY month RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW) FROM days;

SELECT customer_id FROM customers c WHERE EXISTS (SELECT 1 FROM sales s WHERE s.customer_id = c.customer_id)
  AND (NOT EXISTS (SELECT * FROM returns r, days d WHERE r.day_id = d.day_id AND r.customer_id = c.customer_id) OR c.customer_id > ALL (SELECT quantity FROM web_sales));

SELECT ticket, (item_id, quantity) IN (SELECT item_id, quantity FROM returns) FROM sales WHERE (day_id, ticket + 1) NOT IN (SELECT day_id, quantity FROM returns)
  OR paid IN (SELECT max(quantity) FROM returns GROUP BY day_id);

SELECT item_id, sum(paid) FROM sales GROUP BY item_id
HAVING sum(paid) > (95 / 100.0) * (SELECT min(t) FROM (SELECT sum(paid) t FROM sales GROUP BY customer_id) x) OR (SELECT count(*) FROM returns WHERE quantity < max(sales.quantity)) > 0;

SELECT item_id, string_agg(name, ', ' ORDER BY name), string_agg(DISTINCT zip, '' ORDER BY zip), array_agg(quantity ORDER BY quantity), bool_or(paid > 1),
  percentile_cont(0.5) WITHIN GROUP (ORDER BY quantity), count(DISTINCT (day_id, ticket)) FROM sales JOIN customers USING (customer_id) GROUP BY item_id;

SELECT g::date, n, count(d.day) FROM generate_series(DATE '2024-01-29', DATE '2024-02-01', INTERVAL '1 day') g CROSS JOIN generate_series(1, 5, 2) n
  LEFT JOIN days d ON d.day = g::date GROUP BY 1, 2;

SELECT customer_id, k, tag, generate_series(1, 2) FROM customers, generate_series(0, customer_id % 3) k LEFT JOIN LATERAL unnest(ARRAY[k, 7]) tag ON tag < 5
WHERE customer_id = ANY (tags) OR customer_id <> ALL (ARRAY[1, 2]) OR name = ANY ('{a,b}');

WITH RECURSIVE plain AS (SELECT min(price) p FROM items), r(n, x, path) AS (SELECT 1, p::numeric, 'a' FROM plain UNION ALL SELECT n + 1, x / 3, path || n FROM r WHERE n < 11)
SELECT * FROM r, plain WHERE n > 8;

SELECT lower(a.email), count(*), count(DISTINCT b.email), min(lower(b.email)) FROM customers a JOIN customers b ON a.email = b.email OR b.email LIKE 'A%' OR a.email IN ('AB', 'b') GROUP BY a.email;

SELECT count(*) FROM (SELECT email FROM customers UNION SELECT upper(email)::citext FROM customers) e WHERE email NOT IN (SELECT email FROM customers WHERE customer_id = 1);

SELECT DISTINCT tier, tags, profile, profile ->> 'a', CASE WHEN born IS NULL THEN 'glad'::mood ELSE 'ok' END t FROM customers WHERE tier > 'sad' OR tier IS NULL ORDER BY t, tier;

SELECT t.*, net(t.paid, t.n::int), sum(net(t.paid, 3)) OVER () FROM totals t RIGHT JOIN items USING (item_id) ORDER BY paid DESC NULLS LAST OFFSET 0 LIMIT ALL;

SELECT round(sum(paid * (1 - profit) * (1 + price)), 2), sum(quantity) / count(*), 100.00 * sum(weight) / 7, greatest(max(paid), 0), least(1, min(quantity)),
  ceil(avg(quantity) / 50), floor(max(paid) / 3)::int, max(paid)::text, sqrt(abs(sum(paid))), power(avg(quantity) - 1, 2), ln(count(*) + 1), exp(min(quantity) % 3), log(count(*) * 1.0)
FROM sales JOIN items USING (item_id) GROUP BY category;

SELECT a.item_id FROM sales a WHERE a.quantity = 1 AND a.paid > (SELECT 0.2 * avg(b.paid) FROM sales b WHERE b.item_id = a.item_id)
ORDER BY a.item_id FETCH FIRST 2 ROWS WITH TIES;

SELECT count(*) FROM sales a, returns b GROUP BY a.item_id, b.item_id, a.quantity IS NULL ORDER BY b.item_id, sum(a.paid) IS NULL;

SELECT item_id, sum(paid) / sum(quantity % 2) FROM sales GROUP BY item_id HAVING sum(quantity % 2) > 0;

SELECT avg(CASE WHEN EXISTS (SELECT FROM returns r WHERE r.item_id = s.item_id) THEN 1 ELSE 0 END), stddev(DISTINCT quantity % 3) FROM sales s;

SELECT s.ticket, CAST('ok'::text AS mood), date('1994-01-01 +08') FROM sales s, items i
WHERE (i.item_id = s.item_id AND price > 1) OR (quantity = 1 AND i.item_id = s.item_id);
