-- uses subqueries-to-windows: players without a team are not each other's team-mates
SELECT name, (SELECT COUNT(*) FROM players o WHERE o.team_id = p.team_id) FROM players p
WHERE age > 20 AND (team_id IS NULL OR wage >= (SELECT AVG(wage) FROM players o WHERE o.team_id = p.team_id))
-- gives
WITH players_windowed AS (SELECT avg(wage) OVER (PARTITION BY team_id) AS avg_wage, count(*) OVER (PARTITION BY
  team_id) AS count_value, team_id, name, wage, age FROM players p) SELECT name, CASE WHEN team_id IS NOT NULL THEN
  count_value ELSE 0 END AS count FROM players_windowed WHERE age > 20 AND (team_id IS NULL OR wage >= CASE WHEN
  team_id IS NOT NULL THEN avg_wage END)

-- uses subqueries-to-windows
SELECT name, 1 + (SELECT COUNT(*) FROM players o WHERE o.wage > p.wage) AS place, (SELECT COUNT(DISTINCT o.age) FROM
  players o WHERE o.age <= p.age) FROM players p
-- gives
SELECT name, 1 + CASE WHEN wage IS NOT NULL THEN rank() OVER (ORDER BY wage DESC NULLS LAST) - 1 ELSE 0 END AS
  place, dense_rank() OVER (ORDER BY age) AS count FROM players p

-- uses subqueries-to-windows
SELECT id FROM goals g WHERE kind = 'own' AND (SELECT COUNT(*) FROM goals o WHERE o.player_id = g.player_id AND
  o.kind = 'own'
  AND (o.scored_at > g.scored_at OR (o.scored_at = g.scored_at AND o.id < g.id))) < 2
-- gives
WITH goals_windowed AS (SELECT rank() OVER (PARTITION BY player_id ORDER BY scored_at DESC, id) AS row_rank, id FROM
  goals g WHERE kind = 'own') SELECT id FROM goals_windowed WHERE row_rank < 3

-- uses subqueries-to-windows
SELECT player_id, day_no,
  (SELECT SUM(minutes) FROM sessions o WHERE o.player_id = s.player_id AND o.day_no BETWEEN s.day_no - 2 AND
  s.day_no) AS recent,
  (SELECT MAX(day_no) FROM sessions o WHERE o.player_id = s.player_id AND o.day_no < s.day_no) AS last_day,
  (SELECT minutes FROM sessions o WHERE o.player_id = s.player_id AND o.day_no > s.day_no ORDER BY o.day_no LIMIT 1)
  AS next_minutes
FROM sessions s
-- gives
SELECT player_id, day_no, sum(minutes) OVER (PARTITION BY player_id ORDER BY day_no RANGE BETWEEN 2 PRECEDING AND
  CURRENT ROW) AS recent, lag(day_no) OVER (PARTITION BY player_id ORDER BY day_no) AS last_day, lag(minutes) OVER
  (PARTITION BY player_id ORDER BY day_no DESC) AS next_minutes FROM sessions s

-- uses subqueries-to-windows
SELECT id, (SELECT SUM(wage) FROM players o WHERE o.joined <= p.joined AND o.joined >= p.joined - 6),
  (SELECT MIN(wage) FROM players o WHERE o.age < p.age AND o.name <> 'Al') FROM players p
-- gives
SELECT id, sum(wage) OVER (ORDER BY joined RANGE BETWEEN INTERVAL '6 days' PRECEDING AND CURRENT ROW) AS sum,
  min(wage) FILTER (WHERE name <> 'Al') OVER (ORDER BY age GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS
  min FROM players p

-- uses subqueries-to-windows
SELECT id FROM goals g WHERE NOT EXISTS (SELECT 1 FROM goals o WHERE o.player_id = g.player_id AND o.points >
  g.points)
-- gives
WITH goals_windowed AS (SELECT rank() OVER (PARTITION BY player_id ORDER BY points DESC NULLS LAST) AS row_rank, id,
  points FROM goals g) SELECT id FROM goals_windowed WHERE CASE WHEN points IS NOT NULL THEN row_rank - 1 ELSE 0 END
  <= 0

-- uses subqueries-to-windows
SELECT SUM(g.points) FROM goals g, players p WHERE p.id = g.player_id AND p.age > 20 AND g.points < (SELECT 2 *
  AVG(points) FROM goals WHERE player_id = p.id)
-- gives
WITH goals_windowed AS (SELECT avg(points) OVER (PARTITION BY player_id) AS avg_points, player_id, points FROM goals
  g) SELECT sum(goals_windowed.points) FROM goals_windowed JOIN players p ON p.id = goals_windowed.player_id WHERE
  p.age > 20 AND goals_windowed.points < 2 * goals_windowed.avg_points

-- uses subqueries-to-windows: here players without a team are team-mates
SELECT id, (SELECT COUNT(*) FROM players o WHERE o.team_id IS NOT DISTINCT FROM p.team_id),
  (SELECT MIN(age) FROM players o WHERE o.wage = p.wage OR (o.wage IS NULL AND p.wage IS NULL)) FROM players p
-- gives
SELECT id, count(*) OVER (PARTITION BY team_id) AS count, min(age) OVER (PARTITION BY wage) AS min FROM players p

-- never subqueries-to-windows: an infinite date is not within its own last week
SELECT (SELECT COUNT(*) FROM players o WHERE o.joined <= p.joined AND o.joined > p.joined - 7) FROM players p

-- never subqueries-to-windows: PostgreSQL has no DISTINCT in windows
SELECT (SELECT COUNT(DISTINCT age) FROM players o WHERE o.team_id = p.team_id) FROM players p

-- never subqueries-to-windows: rows with a NULL are in no order
SELECT (SELECT COUNT(*) FROM players o WHERE (o.age, o.badge) < (p.age, p.badge)) FROM players p

-- never subqueries-to-windows: the previous goal may tie with this one
SELECT (SELECT o.scored_at FROM goals o WHERE o.scored_at < g.scored_at ORDER BY o.scored_at DESC LIMIT 1) FROM
  goals g

-- never subqueries-to-windows: a player who is not there has no team-mates
SELECT (SELECT COUNT(*) FROM players o WHERE o.age = p.age) FROM teams t LEFT JOIN players p ON p.team_id = t.id

-- uses grand-totals-to-windows
SELECT player_id, kind, 100 * COUNT(*) / (SELECT COUNT(*) FROM goals WHERE points > 0) AS share,
  (SELECT MAX(points) FROM goals o WHERE o.points > 0 AND o.player_id = g.player_id) AS best
FROM goals g WHERE points > 0 GROUP BY player_id, kind ORDER BY share, player_id, kind
-- gives
SELECT player_id, kind, 100 * count(*) / CAST(sum(count(*)) OVER () AS bigint) AS share, max(max(points)) OVER
  (PARTITION BY player_id) AS best FROM goals g WHERE points > 0 GROUP BY player_id, kind ORDER BY share, player_id,
  kind

-- never grand-totals-to-windows: HAVING drops groups that the total covers
SELECT kind, (SELECT COUNT(*) FROM goals) FROM goals GROUP BY kind HAVING COUNT(*) > 1

-- never grand-totals-to-windows: distinct counts do not add up
SELECT kind, (SELECT COUNT(DISTINCT points) FROM goals) FROM goals GROUP BY kind

-- uses nothing-beyond-to-extreme subqueries-to-windows
SELECT s.player_id, s.day_no, s.minutes - b.minutes FROM sessions s JOIN sessions b ON b.player_id = s.player_id AND
  b.day_no < s.day_no
WHERE NOT EXISTS (SELECT 1 FROM sessions m WHERE m.player_id = s.player_id AND m.day_no > b.day_no AND m.day_no <
  s.day_no)
-- gives
WITH sessions_windowed AS (SELECT lag(day_no) OVER (PARTITION BY player_id ORDER BY day_no) AS lag_day_no,
  player_id, day_no, minutes FROM sessions s) SELECT sessions_windowed.player_id, sessions_windowed.day_no,
  sessions_windowed.minutes - b.minutes FROM sessions_windowed JOIN sessions b ON b.player_id =
  sessions_windowed.player_id AND b.day_no < sessions_windowed.day_no AND b.day_no = sessions_windowed.lag_day_no

-- never nothing-beyond-to-extreme: the goal itself need not be an own goal
SELECT id FROM goals g WHERE NOT EXISTS (SELECT 1 FROM goals o WHERE o.kind = 'own' AND o.scored_at > g.scored_at)
