-- uses union-to-union-all union-to-or
SELECT id, name FROM players WHERE age < 20 UNION SELECT id, name FROM players WHERE age >= 20 AND wage > 3 ORDER BY
  id
-- gives
SELECT id, name FROM players WHERE age < 20 OR (age >= 20 AND wage > 3) ORDER BY id

-- uses union-to-union-all
SELECT id FROM goals WHERE scored_at < TIMESTAMP '2024-03-01 08:00:00' UNION SELECT id FROM goals WHERE scored_at >
  TIMESTAMP '2024-03-01 09:30:00'
-- gives
SELECT id FROM goals WHERE scored_at < TIMESTAMP '2024-03-01 08:00:00' UNION ALL SELECT id FROM goals WHERE
  scored_at > TIMESTAMP '2024-03-01 09:30:00'

-- never union-to-union-all: two players can share a name
SELECT name FROM players WHERE age < 20 UNION SELECT name FROM players WHERE age >= 20

-- never union-to-union-all: the two labels are one number
SELECT id, 1 FROM players UNION SELECT id, 1.0 FROM players

-- uses merge-labelled-totals
SELECT 'own' AS label, COUNT(*) AS n, SUM(points) AS points FROM goals WHERE kind = 'own'
UNION ALL SELECT 'big', COUNT(*), SUM(points) FROM goals WHERE points > 1 ORDER BY label
-- gives
WITH goals_totals AS (SELECT count(*) FILTER (WHERE kind = 'own') AS row_count, count(*) FILTER (WHERE points > 1)
  AS row_count_2, sum(points) FILTER (WHERE kind = 'own') AS sum_points, sum(points) FILTER (WHERE points > 1) AS
  sum_points_2 FROM goals), report_lines(line_no) AS (VALUES (1), (2)) SELECT CASE WHEN report_lines.line_no = 1
  THEN 'own' WHEN report_lines.line_no = 2 THEN 'big' END AS label, CASE WHEN report_lines.line_no = 1 THEN
  goals_totals.row_count WHEN report_lines.line_no = 2 THEN goals_totals.row_count_2 END AS n, CASE WHEN
  report_lines.line_no = 1 THEN goals_totals.sum_points WHEN report_lines.line_no = 2 THEN goals_totals.sum_points_2
  END AS points FROM goals_totals CROSS JOIN report_lines ORDER BY label

-- never merge-labelled-totals: a branch with GROUP BY can be empty
SELECT 'own', COUNT(*) FROM goals WHERE kind = 'own' GROUP BY kind UNION ALL SELECT 'all', COUNT(*) FROM goals

-- never union-to-or: a player of 20 comes twice
SELECT id FROM players WHERE age <= 20 UNION ALL SELECT id FROM players WHERE age >= 20

-- uses or-to-union
SELECT name FROM players WHERE badge = 1 OR team_id = 2 ORDER BY age, id
-- gives
WITH players_matches AS (SELECT id, name, age FROM players WHERE badge = 1 UNION ALL SELECT id, name, age FROM
  players WHERE (badge = 1) IS NOT TRUE AND team_id = 2) SELECT name FROM players_matches ORDER BY age, id

-- uses or-to-union
SELECT t.name, COUNT(*) FROM teams t JOIN players p ON p.team_id = t.id OR p.badge = t.id GROUP BY t.id
-- gives
WITH teams_matches AS (SELECT t.id, t.name FROM teams t JOIN players p ON p.team_id = t.id UNION ALL SELECT t.id,
  t.name FROM teams t JOIN players p ON (p.team_id = t.id) IS NOT TRUE AND p.badge = t.id) SELECT name, count(*)
  FROM teams_matches GROUP BY id, name

-- never or-to-union: the first choice guards the division
SELECT id FROM players WHERE team_id = 0 OR badge = 10 / team_id

-- uses set-operation-to-exists
SELECT team_id FROM players WHERE age > 20 EXCEPT SELECT id FROM teams WHERE city IS NULL ORDER BY team_id
-- gives
SELECT DISTINCT team_id FROM players WHERE age > 20 AND NOT EXISTS (SELECT 1 FROM teams WHERE id = players.team_id
  AND city IS NULL) ORDER BY team_id

-- uses set-operation-to-exists
SELECT name FROM players WHERE id IN (SELECT player_id FROM goals INTERSECT SELECT player_id FROM sessions WHERE
  minutes > 1)
-- gives
SELECT name FROM players WHERE id IN (SELECT player_id FROM goals WHERE EXISTS (SELECT 1 FROM sessions WHERE
  player_id = goals.player_id AND minutes > 1))

-- never set-operation-to-exists: both sides can hold a NULL
SELECT badge FROM players INTERSECT SELECT points FROM goals

-- never set-operation-to-exists: ALL counts duplicates
SELECT player_id FROM goals EXCEPT ALL SELECT player_id FROM sessions
