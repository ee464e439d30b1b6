-- uses count-to-exists
SELECT name FROM players p WHERE (SELECT COUNT(points) FROM goals g WHERE g.player_id = p.id) > 0 AND 0 = (SELECT
  COUNT(*) FROM sessions WHERE player_id = p.id)
-- gives
SELECT name FROM players p WHERE EXISTS (SELECT 1 FROM goals g WHERE player_id = p.id AND points IS NOT NULL) AND
  NOT EXISTS (SELECT 1 FROM sessions WHERE player_id = p.id)

-- never count-to-exists
SELECT name FROM players p WHERE (SELECT COUNT(*) FROM goals g WHERE g.player_id = p.id) = 1

-- never count-to-exists: without a group there is no count, but a NULL
SELECT name FROM players p WHERE (SELECT COUNT(*) FROM goals g WHERE g.player_id = p.id GROUP BY g.player_id) = 0

-- uses aggregates-to-join
SELECT p.name,
  (SELECT COUNT(*) FROM goals g WHERE g.player_id = p.id) AS goals,
  (SELECT COALESCE(SUM(points), 0) FROM goals g WHERE g.player_id = p.id AND g.kind = 'own') AS own
FROM players p WHERE (SELECT COUNT(*) FROM goals g WHERE g.player_id = p.id) < 2 ORDER BY goals, p.id
-- gives
WITH goals_totals AS (SELECT player_id, count(*) AS row_count, sum(points) FILTER (WHERE kind = 'own') AS own FROM
  goals g GROUP BY player_id) SELECT p.name, COALESCE(goals_totals.row_count, 0) AS goals,
  COALESCE(goals_totals.own, 0) AS own FROM players p LEFT JOIN goals_totals ON goals_totals.player_id = p.id WHERE
  goals_totals.row_count < 2 OR goals_totals.row_count IS NULL ORDER BY goals, p.id

-- uses aggregates-to-join
SELECT name, (SELECT MAX(g.points) - MIN(g.points) FROM goals g JOIN players p ON p.id = g.player_id WHERE p.team_id
  = t.id) FROM teams t
-- gives
WITH goals_totals AS (SELECT p.team_id, max(g.points) AS max_points, min(g.points) AS min_points FROM goals g JOIN
  players p ON p.id = g.player_id GROUP BY p.team_id) SELECT t.name, goals_totals.max_points -
  goals_totals.min_points FROM teams t LEFT JOIN goals_totals ON goals_totals.team_id = t.id

-- uses aggregates-to-join carry-filter
SELECT id, (SELECT COUNT(*) FROM goals g WHERE g.player_id = p.id) FROM players p WHERE id BETWEEN 2 AND 5
-- gives
WITH goals_totals AS (SELECT player_id, count(*) AS row_count FROM goals g WHERE player_id BETWEEN 2 AND 5 GROUP BY
  player_id) SELECT p.id, COALESCE(goals_totals.row_count, 0) AS count FROM players p LEFT JOIN goals_totals ON
  goals_totals.player_id = p.id WHERE p.id BETWEEN 2 AND 5

-- never aggregates-to-join: goals of no wanted player could divide by zero
SELECT name, (SELECT SUM(10 / points) FROM goals WHERE player_id = p.id) FROM players p WHERE age > 90

-- never aggregates-to-join: HAVING can leave the subquery without a row
SELECT (SELECT COUNT(*) FROM goals WHERE player_id = p.id HAVING COUNT(*) > 1) FROM players p

-- uses merge-scans
SELECT (SELECT COUNT(*) FROM goals WHERE kind = 'own') AS own, (SELECT SUM(points) FROM goals WHERE points > 1) AS
  big
-- gives
SELECT count(*) FILTER (WHERE kind = 'own') AS own, sum(points) FILTER (WHERE points > 1) AS big FROM goals

-- never merge-scans: the filter of one would no longer guard its division
SELECT (SELECT COUNT(*) FROM goals), (SELECT SUM(10 / points) FROM goals WHERE points <> 0)

-- uses lookup-to-join repeated-join
SELECT p.name, (SELECT t.name FROM teams t WHERE t.id = p.team_id), (SELECT city FROM teams WHERE id = p.team_id) AS
  city FROM players p ORDER BY city, p.id
-- gives
SELECT p.name, t.name, t.city FROM players p LEFT JOIN teams t ON t.id = p.team_id ORDER BY city, p.id

-- uses lookup-to-join
SELECT g.id, (SELECT name FROM teams WHERE id = (SELECT team_id FROM players WHERE id = g.player_id)) AS team FROM
  goals g
-- gives
SELECT g.id, teams.name AS team FROM goals g LEFT JOIN players ON players.id = g.player_id LEFT JOIN teams ON
  teams.id = players.team_id

-- uses lookup-to-join
SELECT team_id, (SELECT name FROM teams t WHERE t.id = p.team_id) AS team, COUNT(*) FROM players p GROUP BY team_id
-- gives
SELECT p.team_id, t.name AS team, count(*) FROM players p LEFT JOIN teams t ON t.id = p.team_id GROUP BY p.team_id,
  t.name

-- never lookup-to-join: without a team the value is NULL, not 'none'
SELECT (SELECT COALESCE(city, 'none') FROM teams t WHERE t.id = p.team_id) FROM players p

-- never lookup-to-join: without a team, nothing is divided
SELECT (SELECT t.id + 10 / p.age FROM teams t WHERE t.id = p.team_id) FROM players p

-- never lookup-to-join: the CASE guards the division
SELECT CASE WHEN points <> 0 THEN (SELECT name FROM teams WHERE id = 10 / points) END FROM goals

-- uses first-row-to-join
SELECT name,
  (SELECT minutes FROM sessions s WHERE s.player_id = p.id ORDER BY day_no DESC LIMIT 1) AS minutes,
  (SELECT day_no FROM sessions s WHERE s.player_id = p.id ORDER BY day_no DESC LIMIT 1) AS day_no
FROM players p
-- gives
WITH sessions_ranked AS (SELECT player_id, minutes, day_no, row_number() OVER (PARTITION BY player_id ORDER BY
  day_no DESC) AS row_num FROM sessions s) SELECT p.name, sessions_ranked.minutes, sessions_ranked.day_no FROM
  players p LEFT JOIN sessions_ranked ON sessions_ranked.player_id = p.id AND sessions_ranked.row_num = 1

-- never first-row-to-join: two goals can tie
SELECT (SELECT kind FROM goals WHERE player_id = p.id ORDER BY scored_at LIMIT 1) FROM players p

-- uses quantifier-to-extreme
SELECT name FROM players WHERE age >= ALL (SELECT day_no FROM sessions WHERE minutes > 1) OR wage < ANY (SELECT
  points FROM goals)
-- gives
SELECT name FROM players WHERE COALESCE(age >= (SELECT max(day_no) FROM sessions WHERE minutes > 1), TRUE) OR wage <
  (SELECT max(points) FROM goals)

-- never quantifier-to-extreme: one NULL makes ALL unknown
SELECT name FROM players WHERE age > ALL (SELECT points FROM goals)

-- uses not-in-to-not-exists
SELECT name FROM players WHERE id NOT IN (SELECT player_id FROM goals WHERE points > 1)
-- gives
SELECT name FROM players WHERE NOT EXISTS (SELECT 1 FROM goals WHERE players.id = player_id AND points > 1)

-- uses not-in-to-not-exists: NULL is possible on both sides
SELECT name FROM players WHERE NOT (badge IN (SELECT points FROM goals WHERE kind = 'own'))
-- gives
SELECT name FROM players WHERE NOT EXISTS (SELECT 1 FROM goals WHERE players.badge = points AND kind = 'own') AND
  NOT EXISTS (SELECT 1 FROM goals WHERE kind = 'own' AND points IS NULL) AND (badge IS NOT NULL OR NOT EXISTS
  (SELECT 1 FROM goals WHERE kind = 'own'))

-- never not-in-to-not-exists: the NULL shows
SELECT badge NOT IN (SELECT points FROM goals) FROM players

-- never not-in-to-not-exists: rows with NULLs are compared field by field
SELECT id FROM players WHERE (badge, age) NOT IN (SELECT points, id FROM goals)

-- uses merge-exists
SELECT name FROM players p
WHERE NOT EXISTS (SELECT 1 FROM goals a WHERE a.player_id = p.id AND a.points > 2) AND NOT EXISTS (SELECT 1 FROM
  goals b WHERE p.id = b.player_id AND b.kind = 'own')
-- gives
SELECT name FROM players p WHERE NOT EXISTS (SELECT 1 FROM goals a WHERE player_id = p.id AND (points > 2 OR kind =
  'own'))

-- never merge-exists: the two tests may be met by different goals
SELECT name FROM players p WHERE EXISTS (SELECT 1 FROM goals WHERE player_id = p.id AND points > 2) AND EXISTS
  (SELECT 1 FROM goals WHERE player_id = p.id AND kind = 'own')

-- uses split-exists
SELECT name FROM teams t WHERE NOT EXISTS (SELECT 1 FROM players p WHERE p.team_id = t.id OR p.badge = t.id)
-- gives
SELECT name FROM teams t WHERE NOT EXISTS (SELECT 1 FROM players p WHERE team_id = t.id) AND NOT EXISTS (SELECT 1
  FROM players p WHERE badge = t.id)

-- never split-exists: the first choice guards the division
SELECT name FROM players p WHERE EXISTS (SELECT 1 FROM goals WHERE points = p.age - p.age OR p.age / points > 1)

-- uses split-count aggregates-to-join
SELECT id, (SELECT COUNT(*) FROM players p WHERE (p.team_id = t.id OR p.badge = t.id) AND p.age > 20) FROM teams t
-- gives
WITH players_totals AS (SELECT team_id, count(*) AS row_count FROM players p WHERE age > 20 GROUP BY team_id),
  players_totals_2 AS (SELECT badge, count(*) AS row_count FROM players p WHERE age > 20 AND team_id IS DISTINCT
  FROM badge GROUP BY badge) SELECT t.id, COALESCE(players_totals.row_count, 0) +
  COALESCE(players_totals_2.row_count, 0) AS count FROM teams t LEFT JOIN players_totals ON players_totals.team_id =
  t.id LEFT JOIN players_totals_2 ON players_totals_2.badge = t.id

-- never split-count: both links can lead to the same age
SELECT (SELECT COUNT(DISTINCT age) FROM players p WHERE p.team_id = t.id OR p.badge = t.id) FROM teams t

-- uses semi-join-to-join repeated-join
SELECT name FROM players WHERE id IN (SELECT id FROM players WHERE age > 20)
-- gives
SELECT name FROM players WHERE age > 20

-- never semi-join-to-join: a team has many players
SELECT name FROM teams WHERE id IN (SELECT team_id FROM players)

-- uses exists-to-in
SELECT name FROM teams t WHERE EXISTS (SELECT * FROM players p WHERE p.team_id = t.id AND p.age > 20)
-- gives
SELECT name FROM teams t WHERE id IN (SELECT team_id FROM players p WHERE age > 20)

-- never exists-to-in: NOT IN is another matter where there are NULLs
SELECT name FROM teams t WHERE NOT EXISTS (SELECT 1 FROM players p WHERE p.team_id = t.id)

-- uses in-to-exists
SELECT name FROM players WHERE age > 30 OR badge IN (SELECT points FROM goals)
-- gives
SELECT name FROM players WHERE age > 30 OR EXISTS (SELECT 1 FROM goals WHERE players.badge = points)

-- never in-to-exists: the NULL shows
SELECT id FROM players WHERE (badge IN (SELECT points FROM goals)) IS NULL

-- never in-to-exists: the filter guards the division
SELECT id FROM players WHERE age IN (SELECT 10 / points FROM goals WHERE points <> 0)
