-- uses simplify: the division stays one of decimals
SELECT (age + 0::numeric) / 2 FROM players
-- gives
SELECT CAST(age AS numeric) / 2 FROM players

-- never simplify: an outer join can leave the age NULL, and adding 0.0 changes the scale
SELECT COALESCE(p.age, 0), t.id + 0.0 FROM teams t LEFT JOIN players p ON p.team_id = t.id

-- uses needless-filter simplify
SELECT name FROM players WHERE 1 = 1 AND name IS NOT NULL AND NOT (COALESCE(age, 0) + 0 < 20) AND wage IS NOT NULL
-- gives
SELECT name FROM players WHERE age >= 20 AND wage IS NOT NULL

-- never needless-filter: the join can leave the name NULL, and nothing else says so
SELECT t.id FROM teams t FULL JOIN players p ON p.team_id = t.id WHERE p.name IS NOT NULL

-- uses date-range
SELECT id FROM players WHERE EXTRACT(YEAR FROM joined) = 2023 AND EXTRACT(MONTH FROM joined) = 12
-- gives
SELECT id FROM players WHERE joined >= DATE '2023-12-01' AND joined < DATE '2024-01-01'

-- uses date-range
SELECT id FROM goals WHERE CAST(scored_at AS DATE) BETWEEN DATE '2024-02-28' AND DATE '2024-02-29' OR EXTRACT(YEAR
  FROM scored_at) <= 2020
-- gives
SELECT id FROM goals WHERE (scored_at >= TIMESTAMP '2024-02-28 00:00:00' AND scored_at < TIMESTAMP
  '2024-03-01 00:00:00') OR scored_at < TIMESTAMP '2021-01-01 00:00:00'

-- uses date-range
SELECT id FROM goals WHERE DATE_TRUNC('month', scored_at) > TIMESTAMP '2024-01-01 00:00:00' OR TO_CHAR(scored_at,
  'YYYY-MM') = '2021-05'
-- gives
SELECT id FROM goals WHERE scored_at >= TIMESTAMP '2024-02-01 00:00:00' OR (scored_at >= TIMESTAMP
  '2021-05-01 00:00:00' AND scored_at < TIMESTAMP '2021-06-01 00:00:00')

-- never date-range: no month begins on the 15th
SELECT id FROM goals WHERE DATE_TRUNC('month', scored_at) = DATE '2024-01-15' OR id = 1

-- never date-range: March of any year
SELECT id FROM players WHERE EXTRACT(MONTH FROM joined) = 3

-- uses isolate-column
SELECT id FROM players WHERE wage * 1.2 >= 100 OR 30 < age - 5 OR age * 3 < -10 OR joined + 30 = DATE '2024-03-01'
-- gives
SELECT id FROM players WHERE wage >= 83.34 OR age > 35 OR age < -3 OR joined = DATE '2024-01-31'

-- uses isolate-column: integer division rounds towards zero
SELECT id, age FROM players WHERE age / 10 = 0 OR age / 10 IN (-3, 4) OR badge / 7 > 2 OR badge / 7 < -1 OR ABS(wage
  - 50) <= 2
-- gives
SELECT id, age FROM players WHERE age BETWEEN -9 AND 9 OR age BETWEEN -39 AND -30 OR age BETWEEN 40 AND 49
  OR badge >= 21 OR badge <= -14 OR wage BETWEEN 48 AND 52

-- never isolate-column: a negative factor would turn the comparison round
SELECT id FROM players WHERE age / -10 > 2 OR wage * -2 > 7

-- never isolate-column: floats round
SELECT id FROM goals WHERE speed + 0.1 = 0.3 OR speed * 3 > 1

-- uses prefix-to-like
SELECT id FROM players WHERE SUBSTRING(name FROM 1 FOR 2) = 'Al' OR LEFT(name, 2) = 'a_' OR LEFT(name, 3) = 'B'
-- gives
SELECT id FROM players WHERE name LIKE 'Al%' OR left(name, 2) = 'a_' OR left(name, 3) = 'B'

-- never prefix-to-like: the text is shorter than the prefix, or has a wildcard
SELECT id FROM players WHERE LEFT(name, 3) = 'Al' OR LEFT(name, 2) = 'A%'

-- uses unwrap-column
SELECT id FROM players WHERE COALESCE(wage, 0) < 5 AND COALESCE(badge, 0) > 1 AND (CAST(age AS TEXT) = '7' OR
  CAST(age AS TEXT) = '08')
-- gives
SELECT id FROM players WHERE (wage < 5 OR wage IS NULL) AND badge > 1 AND (age = 7 OR CAST(age AS text) = '08')

-- uses unwrap-column or-to-in
SELECT id FROM players WHERE CAST(age AS VARCHAR(12)) IN ('4', '71')
-- gives
SELECT id FROM players WHERE age IN (4, 71)

-- uses unwrap-column or-to-union
SELECT name FROM players WHERE COALESCE(badge, 99) > 7
-- gives
WITH players_matches AS (SELECT name FROM players WHERE badge > 7 UNION ALL SELECT name FROM players WHERE (badge >
  7) IS NOT TRUE AND badge IS NULL) SELECT name FROM players_matches

-- uses unwrap-column
SELECT id FROM teams WHERE COALESCE(city, 'Rome') = 'Rome'
-- gives
SELECT id FROM teams WHERE city = 'Rome' OR city IS NULL

-- never unwrap-column: the cast cuts 123 down to '12'
SELECT id FROM players WHERE CAST(age AS VARCHAR(2)) = '12'

-- never unwrap-column: under NOT, a NULL is not as good as false
SELECT id FROM players WHERE NOT (COALESCE(badge, 0) > 1 AND age > 20)

-- uses or-to-in
SELECT id FROM players WHERE (wage > 1 AND age = 20) OR (wage > 1 AND age = 21)
-- gives
SELECT id FROM players WHERE wage > 1 AND age IN (20, 21)

-- never or-to-in: each choice guards the division in its own way
SELECT id FROM goals WHERE (points > 0 AND 10 / points > id) OR (points < 0 AND 10 / points > id)

-- uses early-filter
SELECT id, r FROM (SELECT id, team_id, RANK() OVER (PARTITION BY team_id ORDER BY age) AS r FROM players) p WHERE
  team_id = 1 AND id > 1 AND r = 1
-- gives
WITH p AS (SELECT id, rank() OVER (PARTITION BY team_id ORDER BY age) AS r FROM players WHERE team_id = 1) SELECT
  id, r FROM p WHERE id > 1 AND r = 1

-- never early-filter: the rank is among all players
SELECT id, r FROM (SELECT id, age, RANK() OVER (ORDER BY wage) AS r FROM players) p WHERE age > 20

-- never early-filter: there is a count even of no rows
SELECT COUNT(*) FROM players HAVING (SELECT MAX(id) FROM teams) > 3

-- never early-filter: the subtotal has a NULL that no row has
SELECT age, COUNT(*) FROM players GROUP BY ROLLUP (age) HAVING age IS NULL

-- never early-filter: the count would no longer guard the division
SELECT points FROM goals GROUP BY points HAVING COUNT(NULLIF(points, 0)) > 0 AND 10 / points > 1

-- never early-filter: 0 and -0 are one group, with different texts
SELECT COUNT(*) FROM goals GROUP BY speed HAVING length(speed::text) > 1

-- never carry-filter: the ranks are among all players
SELECT p.id, r.place FROM players p JOIN (SELECT player_id, RANK() OVER (ORDER BY COUNT(*)) AS place FROM goals
  GROUP BY player_id) r ON r.player_id = p.id WHERE p.id > 2
