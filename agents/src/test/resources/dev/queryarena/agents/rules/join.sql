-- uses outer-to-inner-join
SELECT t.name, p.name FROM players p RIGHT JOIN teams t ON p.team_id = t.id WHERE p.age > 20
-- gives
SELECT t.name, p.name FROM teams t JOIN players p ON p.team_id = t.id WHERE p.age > 20

-- never outer-to-inner-join
SELECT t.name, p.name FROM teams t LEFT JOIN players p ON p.team_id = t.id WHERE p.age > 20 OR t.city <> 'Rome'

-- uses repeated-join
SELECT a.name, b.age FROM players a JOIN players b ON a.badge = b.badge WHERE b.wage > 1
-- gives
SELECT name, age FROM players a WHERE badge IS NOT NULL AND wage > 1

-- never repeated-join: ages repeat
SELECT a.name, b.name FROM players a JOIN players b ON a.age = b.age

-- never repeated-join: without a badge, a player does not find himself
SELECT a.name, b.name FROM players a LEFT JOIN players b ON a.badge = b.badge

-- uses needless-join
SELECT p.name FROM players p JOIN teams t ON t.id = p.team_id LEFT JOIN players o ON o.badge = p.age
-- gives
SELECT name FROM players p WHERE team_id IS NOT NULL

-- uses needless-join
SELECT t.id, COUNT(*) FROM goals g, players p, teams t WHERE g.player_id = p.id AND p.team_id = t.id GROUP BY t.id
-- gives
SELECT p.team_id AS id, count(*) FROM goals g JOIN players p ON g.player_id = p.id WHERE p.team_id IS NOT NULL GROUP
  BY p.team_id

-- uses needless-join count-to-exists
SELECT t.id FROM teams t LEFT JOIN players p ON p.team_id = t.id LEFT JOIN goals g ON g.player_id = p.id GROUP BY
  t.id HAVING COUNT(p.id) = 0
-- gives
SELECT id FROM teams t WHERE NOT EXISTS (SELECT 1 FROM players p WHERE team_id = t.id)

-- never needless-join: a player counts once for each goal
SELECT p.name FROM players p LEFT JOIN goals g ON g.player_id = p.id

-- never needless-join: no foreign key promises the team
SELECT p.name FROM players p JOIN teams t ON t.id = p.badge

-- never needless-join: the whole row is read
SELECT to_json(t)::text FROM players p LEFT JOIN teams t ON t.id = p.team_id

-- uses join-to-exists needless-distinct
SELECT DISTINCT t.id, t.name FROM teams t JOIN players p ON p.team_id = t.id JOIN goals g ON g.player_id = p.id
  WHERE g.points > 1
-- gives
SELECT id, name FROM teams t WHERE EXISTS (SELECT 1 FROM players p JOIN goals g ON g.player_id = p.id WHERE
  p.team_id = t.id AND g.points > 1)

-- never join-to-exists: a team counts once for each player
SELECT t.city, COUNT(*) FROM teams t JOIN players p ON p.team_id = t.id GROUP BY t.city

-- uses limit-first
SELECT g.id, p.name, t.name FROM goals g JOIN players p ON p.id = g.player_id LEFT JOIN teams t ON t.id = p.team_id
  ORDER BY g.points DESC, g.id LIMIT 2 OFFSET 1
-- gives
WITH goals_top AS (SELECT id, player_id, points FROM goals g ORDER BY points DESC, id LIMIT 2 OFFSET 1) SELECT
  goals_top.id, p.name, t.name FROM goals_top JOIN players p ON p.id = goals_top.player_id LEFT JOIN teams t ON t.id
  = p.team_id ORDER BY goals_top.points DESC, id

-- never limit-first: the join drops players without a team
SELECT p.name, t.name FROM players p JOIN teams t ON t.id = p.team_id ORDER BY p.id LIMIT 2

-- never limit-first: a player has many goals
SELECT p.id, g.id FROM players p LEFT JOIN goals g ON g.player_id = p.id ORDER BY p.id LIMIT 2

-- uses aggregate-before-join
SELECT p.age, COUNT(*) / 2, SUM(g.points) / 2, MAX(g.points) FROM players p JOIN goals g ON g.player_id = p.id WHERE
  g.kind = 'own' GROUP BY p.age
-- gives
WITH goals_totals AS (SELECT player_id, count(*) AS row_count, sum(points) AS sum_points, max(points) AS max_points
  FROM goals g WHERE kind = 'own' GROUP BY player_id) SELECT p.age, CAST(sum(goals_totals.row_count) AS bigint) / 2,
  CAST(sum(goals_totals.sum_points) AS bigint) / 2, max(goals_totals.max_points) FROM players p JOIN goals_totals ON
  goals_totals.player_id = p.id GROUP BY p.age

-- uses aggregate-before-join
SELECT p.id, p.name, COUNT(g.id), AVG(g.points) FROM players p LEFT JOIN goals g ON g.player_id = p.id GROUP BY p.id
  HAVING COUNT(g.id) < 2
-- gives
WITH goals_totals AS (SELECT player_id, count(id) AS count_id, avg(points) AS avg_points FROM goals g GROUP BY
  player_id) SELECT p.id, p.name, COALESCE(goals_totals.count_id, 0) AS count, goals_totals.avg_points AS avg FROM
  players p LEFT JOIN goals_totals ON goals_totals.player_id = p.id WHERE goals_totals.count_id < 2 OR
  goals_totals.count_id IS NULL

-- uses aggregate-before-join: both sums must still divide as integers
SELECT p.age, SUM(COALESCE(g.points, 0)) / 2, SUM(CASE WHEN g.points > 1 THEN 1 ELSE 0 END) / 2 FROM players p JOIN
  goals g ON g.player_id = p.id GROUP BY p.age
-- gives
WITH goals_totals AS (SELECT player_id, sum(COALESCE(points, 0)) AS sum_value, sum(CASE WHEN points > 1 THEN 1 ELSE
  0 END) AS sum_value_2 FROM goals g GROUP BY player_id) SELECT p.age, CAST(sum(goals_totals.sum_value) AS bigint) /
  2, CAST(sum(goals_totals.sum_value_2) AS bigint) / 2 FROM players p JOIN goals_totals ON goals_totals.player_id =
  p.id GROUP BY p.age

-- uses aggregate-before-join
SELECT p.age, SUM(LENGTH(g.kind)) / 2 FROM players p JOIN goals g ON g.player_id = p.id GROUP BY p.age
-- gives
WITH goals_totals AS (SELECT player_id, sum(length(kind)) AS sum_value FROM goals g GROUP BY player_id) SELECT
  p.age, CAST(sum(goals_totals.sum_value) AS bigint) / 2 FROM players p JOIN goals_totals ON goals_totals.player_id
  = p.id GROUP BY p.age

-- never aggregate-before-join: a player without goals counts as one row
SELECT p.age, COUNT(*) FROM players p LEFT JOIN goals g ON g.player_id = p.id GROUP BY p.age

-- never aggregate-before-join: the join guards the division
SELECT p.age, SUM(10 / g.points) FROM players p JOIN goals g ON g.player_id = p.id AND g.points > p.age GROUP BY
  p.age

-- never aggregate-before-join: averages do not add up
SELECT p.age, AVG(g.points) FROM players p JOIN goals g ON g.player_id = p.id GROUP BY p.age

-- uses grouped-join-to-subqueries subqueries-to-windows
SELECT a.player_id, a.day_no, SUM(b.minutes) AS so_far FROM sessions a JOIN sessions b ON b.player_id = a.player_id
  AND b.day_no <= a.day_no GROUP BY a.player_id, a.day_no
-- gives
SELECT player_id, day_no, sum(minutes) OVER (PARTITION BY player_id ORDER BY day_no) AS so_far FROM sessions a

-- uses grouped-join-to-subqueries aggregates-to-join
SELECT p.id, COUNT(DISTINCT g.id), MAX(s.minutes) FROM players p LEFT JOIN goals g ON g.player_id = p.id LEFT JOIN
  sessions s ON s.player_id = p.id GROUP BY p.id
-- gives
WITH goals_totals AS (SELECT player_id, count(id) AS count_id FROM goals g GROUP BY player_id), sessions_totals AS
  (SELECT player_id, max(minutes) AS max_minutes FROM sessions s GROUP BY player_id) SELECT p.id,
  COALESCE(goals_totals.count_id, 0) AS count, sessions_totals.max_minutes AS max FROM players p LEFT JOIN
  goals_totals ON goals_totals.player_id = p.id LEFT JOIN sessions_totals ON sessions_totals.player_id = p.id

-- never grouped-join-to-subqueries: each goal counts once for each session
SELECT p.id, COUNT(g.id), MAX(s.minutes) FROM players p LEFT JOIN goals g ON g.player_id = p.id LEFT JOIN sessions s
  ON s.player_id = p.id GROUP BY p.id

-- uses anti-join-to-not-exists
SELECT t.name FROM teams t LEFT JOIN players p ON p.team_id = t.id AND p.age > 20 WHERE p.id IS NULL
-- gives
SELECT name FROM teams t WHERE NOT EXISTS (SELECT 1 FROM players p WHERE team_id = t.id AND age > 20)

-- never anti-join-to-not-exists: a matched player may have no wage
SELECT t.name FROM teams t LEFT JOIN players p ON p.team_id = t.id WHERE p.wage IS NULL

-- uses totals-to-subqueries subqueries-to-windows
SELECT p.name FROM players p JOIN (SELECT team_id, MAX(wage) AS top FROM players GROUP BY team_id) m ON m.team_id =
  p.team_id AND m.top = p.wage
-- gives
WITH players_windowed AS (SELECT max(wage) OVER (PARTITION BY team_id) AS max_wage, team_id, name, wage FROM players
  p) SELECT name FROM players_windowed WHERE CASE WHEN team_id IS NOT NULL THEN max_wage END = wage

-- uses totals-to-subqueries
SELECT p.name, c.n, c.scored FROM players p LEFT JOIN (SELECT player_id, COUNT(*) AS n, COUNT(points) AS scored FROM
  goals GROUP BY player_id) c ON c.player_id = p.id WHERE p.age = 20
-- gives
SELECT name, NULLIF((SELECT count(*) FROM goals WHERE player_id = p.id), 0) AS n, CASE WHEN EXISTS (SELECT 1 FROM
  goals WHERE player_id = p.id) THEN (SELECT count(points) FROM goals WHERE player_id = p.id) END AS scored FROM
  players p WHERE age = 20

-- uses totals-to-subqueries aggregates-to-join
SELECT p.id, a.total, b.total FROM players p
LEFT JOIN (SELECT player_id, SUM(points) AS total FROM goals WHERE kind = 'own' GROUP BY player_id) a ON a.player_id
  = p.id
LEFT JOIN (SELECT player_id, SUM(points) AS total FROM goals WHERE points > 1 GROUP BY player_id) b ON b.player_id =
  p.id
-- gives
WITH goals_totals AS (SELECT player_id, sum(points) FILTER (WHERE kind = 'own') AS total, sum(points) FILTER (WHERE
  points > 1) AS total_2 FROM goals GROUP BY player_id) SELECT p.id, goals_totals.total, goals_totals.total_2 AS
  total FROM players p LEFT JOIN goals_totals ON goals_totals.player_id = p.id

-- never totals-to-subqueries: a player meets a group for each kind
SELECT p.id, g.n FROM players p JOIN (SELECT player_id, kind, COUNT(*) AS n FROM goals GROUP BY player_id, kind) g
  ON g.player_id = p.id
