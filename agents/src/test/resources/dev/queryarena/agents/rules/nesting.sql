-- uses needless-sort
SELECT name FROM teams t WHERE EXISTS (SELECT 1 FROM players WHERE team_id = t.id ORDER BY age LIMIT 1)
-- gives
SELECT name FROM teams t WHERE EXISTS (SELECT 1 FROM players WHERE team_id = t.id)

-- never needless-sort: people rely on this order
SELECT STRING_AGG(name, ',') FROM (SELECT name FROM players ORDER BY name) p

-- never needless-sort: the limit picks by it
SELECT name FROM (SELECT name FROM players ORDER BY age, id LIMIT 3) p WHERE name <> 'Al'

-- never needless-sort: the offset asks for a second row
SELECT name FROM teams t WHERE EXISTS (SELECT 1 FROM players WHERE team_id = t.id ORDER BY age LIMIT 1 OFFSET 1)

-- never unused-columns: without the count there would be a row for each player
SELECT x.one FROM (SELECT 1 AS one, COUNT(*) AS n FROM players) x

-- never unused-columns: the whole row is read
SELECT to_json(p)::text FROM (SELECT id, name FROM players) p

-- never unused-columns: the unread function multiplies the rows
SELECT id FROM (SELECT id, generate_series(1, 2) AS n FROM players) p

-- never unused-columns: DISTINCT looks at every column
SELECT age FROM (SELECT DISTINCT age, name FROM players) p

-- uses needless-distinct
SELECT DISTINCT p.id, t.name FROM players p JOIN teams t ON t.id = p.team_id
-- gives
SELECT p.id, t.name FROM players p JOIN teams t ON t.id = p.team_id

-- uses needless-distinct
SELECT DISTINCT badge FROM players WHERE badge > 0
-- gives
SELECT badge FROM players WHERE badge > 0

-- uses needless-distinct
SELECT player_id, COUNT(DISTINCT day_no) FROM sessions GROUP BY player_id
-- gives
SELECT player_id, count(day_no) FROM sessions GROUP BY player_id

-- never needless-distinct: a unique column may hold many NULLs
SELECT DISTINCT badge FROM players

-- never needless-distinct: every team without players gives NULL
SELECT DISTINCT p.id FROM teams t LEFT JOIN players p ON p.team_id = t.id

-- never needless-distinct: the offset skips a distinct row
SELECT DISTINCT age FROM players ORDER BY age LIMIT 1 OFFSET 1

-- never needless-distinct: a function that returns a set repeats each key
SELECT DISTINCT id, generate_series(1, 4) / 2 FROM players

-- never needless-distinct: grouping sets give a row of NULLs twice
SELECT DISTINCT team_id FROM players GROUP BY ROLLUP (team_id)

-- uses needless-grouping
SELECT name FROM teams WHERE id IN (SELECT team_id FROM players GROUP BY team_id)
-- gives
SELECT name FROM teams WHERE id IN (SELECT team_id FROM players)

-- uses needless-grouping: the sum keeps its type
SELECT id, SUM(age) * 100000, MAX(name) FROM players GROUP BY id
-- gives
SELECT id, CAST(age AS bigint) * 100000, CAST(name AS text) AS max FROM players

-- never needless-grouping: the grand total is a row of its own
SELECT id, MAX(age) FROM players GROUP BY ROLLUP (id)

-- never needless-grouping: names repeat
SELECT name, MAX(age) FROM players GROUP BY name

-- uses share-grouping subqueries-to-windows
SELECT a.player_id, (SELECT COUNT(*) + 1 FROM (SELECT SUM(day_no) AS days FROM sessions GROUP BY player_id) b WHERE
  b.days > a.total) AS place
FROM (SELECT player_id, SUM(day_no) AS total FROM sessions GROUP BY player_id) a ORDER BY place, player_id
-- gives
SELECT player_id, rank() OVER (ORDER BY sum(day_no) DESC) AS place FROM sessions GROUP BY player_id ORDER BY place,
  player_id

-- never share-grouping: the filters differ
SELECT a.n, b.n FROM (SELECT player_id, COUNT(*) AS n FROM goals GROUP BY player_id) a, (SELECT player_id, COUNT(*)
  AS n FROM goals WHERE points > 1 GROUP BY player_id) b WHERE a.n < b.n

-- uses unnest unused-columns needless-sort
SELECT x.name FROM (SELECT * FROM (SELECT * FROM players ORDER BY age) y WHERE age > 20) x WHERE x.wage > 5
-- gives
SELECT name FROM players WHERE age > 20 AND wage > 5

-- uses unnest
WITH grown AS (SELECT id, team_id, age + 1 AS next_age FROM players WHERE age > 20)
SELECT t.name, g.next_age * 2 FROM teams t LEFT JOIN grown g ON g.team_id = t.id
-- gives
SELECT t.name, (players.age + 1) * 2 FROM teams t LEFT JOIN players ON players.age > 20 AND players.team_id = t.id

-- uses unnest: both levels call their table p
SELECT p.name FROM players p JOIN (SELECT p.player_id AS id FROM goals p WHERE points > 1) g USING (id)
-- gives
SELECT p.name FROM players p JOIN goals p_2 ON p.id = p_2.player_id WHERE p_2.points > 1

-- never unnest: an unmatched team must get NULL, not 1
SELECT t.name, p.found FROM teams t LEFT JOIN (SELECT team_id, 1 AS found FROM players) p ON p.team_id = t.id

-- never unnest: the whole row is read
SELECT to_json(p)::text FROM (SELECT id, age + 1 AS next_age FROM players) p

-- never unnest: the function would run after the grouping
SELECT n, COUNT(*) FROM (SELECT generate_series(1, 2) AS n FROM players) p GROUP BY n

-- never unnest: the sum would become one of the outer query
SELECT (SELECT SUM(x.age) FROM (SELECT p.age FROM goals) x) FROM players p

-- never unnest: a full join keeps the rows that the filter drops
SELECT t.name, p.name FROM teams t FULL JOIN (SELECT * FROM players WHERE age > 20) p ON p.team_id = t.id

-- never unnest: a view keeps its name
SELECT name FROM adults WHERE id > 1

-- never unnest: the query asks for the rows to be kept
WITH grown AS MATERIALIZED (SELECT id FROM players WHERE age > 20) SELECT id FROM grown WHERE id > 1

-- uses fold-wrapper early-filter
SELECT team_id, n FROM (SELECT team_id, COUNT(*) AS n FROM players GROUP BY 1) c WHERE n > 1 AND team_id > 2 ORDER
  BY 2, 1
-- gives
SELECT team_id, count(*) AS n FROM players WHERE team_id > 2 GROUP BY team_id HAVING count(*) > 1 ORDER BY n,
  team_id

-- never fold-wrapper: the filter comes after the limit
SELECT id FROM (SELECT id, age FROM players ORDER BY id LIMIT 2) p WHERE age > 20

-- never fold-wrapper: the inner DISTINCT covers more columns
SELECT age FROM (SELECT DISTINCT age, name FROM players) p
