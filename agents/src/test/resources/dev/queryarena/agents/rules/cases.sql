-- uses unnest unused-columns needless-sort
SELECT x.name FROM (SELECT * FROM (SELECT * FROM players ORDER BY age) y WHERE age > 20) x WHERE x.wage > 5

-- uses unnest
WITH grown AS (SELECT id, team_id, age + 1 AS next_age FROM players WHERE age > 20)
SELECT t.name, g.next_age * 2 FROM teams t LEFT JOIN grown g ON g.team_id = t.id

-- never unnest: an unmatched team must get NULL, not 1
SELECT t.name, p.found FROM teams t LEFT JOIN (SELECT team_id, 1 AS found FROM players) p ON p.team_id = t.id

-- uses unnest: both levels call their table p
SELECT p.name FROM players p JOIN (SELECT p.player_id AS id FROM goals p WHERE points > 1) g USING (id)

-- uses fold-wrapper early-filter
SELECT team_id, n FROM (SELECT team_id, COUNT(*) AS n FROM players GROUP BY 1) c WHERE n > 1 AND team_id > 2 ORDER BY 2, 1

-- never fold-wrapper: the filter comes after the limit
SELECT id FROM (SELECT id, age FROM players ORDER BY id LIMIT 2) p WHERE age > 20

-- never fold-wrapper: the inner DISTINCT covers more columns
SELECT age FROM (SELECT DISTINCT age, name FROM players) p

-- never unused-columns: without the count there would be a row for each player
SELECT x.one FROM (SELECT 1 AS one, COUNT(*) AS n FROM players) x

-- never needless-sort: people rely on this order
SELECT STRING_AGG(name, ',') FROM (SELECT name FROM players ORDER BY name) p

-- uses needless-distinct
SELECT DISTINCT p.id, t.name FROM players p JOIN teams t ON t.id = p.team_id

-- never needless-distinct: a unique column may hold many NULLs
SELECT DISTINCT badge FROM players

-- uses needless-distinct
SELECT DISTINCT badge FROM players WHERE badge > 0

-- never needless-distinct: every team without players gives NULL
SELECT DISTINCT p.id FROM teams t LEFT JOIN players p ON p.team_id = t.id

-- uses needless-distinct
SELECT player_id, COUNT(DISTINCT day_no) FROM sessions GROUP BY player_id

-- uses needless-grouping
SELECT name FROM teams WHERE id IN (SELECT team_id FROM players GROUP BY team_id)

-- uses needless-join
SELECT p.name FROM players p JOIN teams t ON t.id = p.team_id LEFT JOIN players o ON o.badge = p.age

-- never needless-join: a player counts once for each goal
SELECT p.name FROM players p LEFT JOIN goals g ON g.player_id = p.id

-- uses needless-join
SELECT t.id, COUNT(*) FROM goals g, players p, teams t WHERE g.player_id = p.id AND p.team_id = t.id GROUP BY t.id

-- uses repeated-join
SELECT a.name, b.age FROM players a JOIN players b ON a.badge = b.badge WHERE b.wage > 1

-- uses outer-to-inner-join
SELECT t.name, p.name FROM players p RIGHT JOIN teams t ON p.team_id = t.id WHERE p.age > 20

-- never outer-to-inner-join
SELECT t.name, p.name FROM teams t LEFT JOIN players p ON p.team_id = t.id WHERE p.age > 20 OR t.city <> 'Rome'

-- uses early-filter
SELECT id, r FROM (SELECT id, team_id, RANK() OVER (PARTITION BY team_id ORDER BY age) AS r FROM players) p WHERE team_id = 1 AND id > 1 AND r = 1

-- uses needless-filter simplify
SELECT name FROM players WHERE 1 = 1 AND name IS NOT NULL AND NOT (COALESCE(age, 0) + 0 < 20) AND wage IS NOT NULL

-- uses date-range
SELECT id FROM players WHERE EXTRACT(YEAR FROM joined) = 2023 AND EXTRACT(MONTH FROM joined) = 12

-- uses date-range
SELECT id FROM goals WHERE CAST(scored_at AS DATE) BETWEEN DATE '2024-02-28' AND DATE '2024-02-29' OR EXTRACT(YEAR FROM scored_at) <= 2020

-- uses date-range
SELECT id FROM goals WHERE DATE_TRUNC('month', scored_at) > TIMESTAMP '2024-01-01 00:00:00' OR TO_CHAR(scored_at, 'YYYY-MM') = '2021-05'

-- never date-range: no month begins on the 15th
SELECT id FROM goals WHERE DATE_TRUNC('month', scored_at) = DATE '2024-01-15' OR id = 1

-- uses isolate-column
SELECT id FROM players WHERE wage * 1.2 >= 100 OR 30 < age - 5 OR age * 3 < -10 OR joined + 30 = DATE '2024-03-01'

-- uses isolate-column: integer division rounds towards zero
SELECT id, age FROM players WHERE age / 10 = 0 OR age / 10 IN (-3, 4) OR badge / 7 > 2 OR badge / 7 < -1 OR ABS(wage - 50) <= 2

-- never isolate-column: a negative factor would turn the comparison round
SELECT id FROM players WHERE age / -10 > 2 OR wage * -2 > 7

-- uses prefix-to-like
SELECT id FROM players WHERE SUBSTRING(name FROM 1 FOR 2) = 'Al' OR LEFT(name, 2) = 'a_' OR LEFT(name, 3) = 'B'

-- uses unwrap-column
SELECT id FROM players WHERE COALESCE(wage, 0) < 5 AND COALESCE(badge, 0) > 1 AND (CAST(age AS TEXT) = '7' OR CAST(age AS TEXT) = '08')

-- uses or-to-in
SELECT id FROM players WHERE (wage > 1 AND age = 20) OR (wage > 1 AND age = 21)

-- uses count-to-exists
SELECT name FROM players p WHERE (SELECT COUNT(points) FROM goals g WHERE g.player_id = p.id) > 0 AND 0 = (SELECT COUNT(*) FROM sessions WHERE player_id = p.id)

-- never count-to-exists
SELECT name FROM players p WHERE (SELECT COUNT(*) FROM goals g WHERE g.player_id = p.id) = 1

-- uses union-to-union-all union-to-or
SELECT id, name FROM players WHERE age < 20 UNION SELECT id, name FROM players WHERE age >= 20 AND wage > 3 ORDER BY id

-- never union-to-union-all: two players can share a name
SELECT name FROM players WHERE age < 20 UNION SELECT name FROM players WHERE age >= 20

-- never union-to-or: a player of 20 comes twice
SELECT id FROM players WHERE age <= 20 UNION ALL SELECT id FROM players WHERE age >= 20

-- uses or-to-union
SELECT name FROM players WHERE badge = 1 OR team_id = 2 ORDER BY age, id

-- uses or-to-union
SELECT t.name, COUNT(*) FROM teams t JOIN players p ON p.team_id = t.id OR p.badge = t.id GROUP BY t.id

-- uses not-in-to-not-exists
SELECT name FROM players WHERE id NOT IN (SELECT player_id FROM goals WHERE points > 1)

-- uses not-in-to-not-exists: NULL is possible on both sides
SELECT name FROM players WHERE NOT (badge IN (SELECT points FROM goals WHERE kind = 'own'))

-- uses in-to-exists
SELECT name FROM players WHERE age > 30 OR badge IN (SELECT points FROM goals)

-- uses exists-to-in
SELECT name FROM teams t WHERE EXISTS (SELECT * FROM players p WHERE p.team_id = t.id AND p.age > 20)

-- uses semi-join-to-join repeated-join
SELECT name FROM players WHERE id IN (SELECT id FROM players WHERE age > 20)

-- uses join-to-exists needless-distinct
SELECT DISTINCT t.id, t.name FROM teams t JOIN players p ON p.team_id = t.id JOIN goals g ON g.player_id = p.id WHERE g.points > 1

-- uses anti-join-to-not-exists
SELECT t.name FROM teams t LEFT JOIN players p ON p.team_id = t.id AND p.age > 20 WHERE p.id IS NULL

-- never anti-join-to-not-exists: a matched player may have no wage
SELECT t.name FROM teams t LEFT JOIN players p ON p.team_id = t.id WHERE p.wage IS NULL

-- uses merge-exists
SELECT name FROM players p
WHERE NOT EXISTS (SELECT 1 FROM goals a WHERE a.player_id = p.id AND a.points > 2) AND NOT EXISTS (SELECT 1 FROM goals b WHERE p.id = b.player_id AND b.kind = 'own')

-- uses split-exists
SELECT name FROM teams t WHERE NOT EXISTS (SELECT 1 FROM players p WHERE p.team_id = t.id OR p.badge = t.id)

-- uses quantifier-to-extreme
SELECT name FROM players WHERE age >= ALL (SELECT day_no FROM sessions WHERE minutes > 1) OR wage < ANY (SELECT points FROM goals)

-- never quantifier-to-extreme: one NULL makes ALL unknown
SELECT name FROM players WHERE age > ALL (SELECT points FROM goals)

-- uses lookup-to-join repeated-join
SELECT p.name, (SELECT t.name FROM teams t WHERE t.id = p.team_id), (SELECT city FROM teams WHERE id = p.team_id) AS city FROM players p ORDER BY city, p.id

-- uses lookup-to-join
SELECT g.id, (SELECT name FROM teams WHERE id = (SELECT team_id FROM players WHERE id = g.player_id)) AS team FROM goals g

-- uses lookup-to-join
SELECT team_id, (SELECT name FROM teams t WHERE t.id = p.team_id) AS team, COUNT(*) FROM players p GROUP BY team_id

-- never lookup-to-join: without a team the value is NULL, not 'none'
SELECT (SELECT COALESCE(city, 'none') FROM teams t WHERE t.id = p.team_id) FROM players p

-- uses aggregates-to-join
SELECT p.name,
  (SELECT COUNT(*) FROM goals g WHERE g.player_id = p.id) AS goals,
  (SELECT COALESCE(SUM(points), 0) FROM goals g WHERE g.player_id = p.id AND g.kind = 'own') AS own
FROM players p WHERE (SELECT COUNT(*) FROM goals g WHERE g.player_id = p.id) < 2 ORDER BY goals, p.id

-- uses aggregates-to-join
SELECT name, (SELECT MAX(g.points) - MIN(g.points) FROM goals g JOIN players p ON p.id = g.player_id WHERE p.team_id = t.id) FROM teams t

-- never aggregates-to-join: goals of no wanted player could divide by zero
SELECT name, (SELECT SUM(10 / points) FROM goals WHERE player_id = p.id) FROM players p WHERE age > 90

-- uses merge-scans
SELECT (SELECT COUNT(*) FROM goals WHERE kind = 'own') AS own, (SELECT SUM(points) FROM goals WHERE points > 1) AS big

-- uses merge-labelled-totals
SELECT 'own' AS label, COUNT(*) AS n, SUM(points) AS points FROM goals WHERE kind = 'own'
UNION ALL SELECT 'big', COUNT(*), SUM(points) FROM goals WHERE points > 1 ORDER BY label

-- uses first-row-to-join
SELECT name,
  (SELECT minutes FROM sessions s WHERE s.player_id = p.id ORDER BY day_no DESC LIMIT 1) AS minutes,
  (SELECT day_no FROM sessions s WHERE s.player_id = p.id ORDER BY day_no DESC LIMIT 1) AS day_no
FROM players p

-- never first-row-to-join: two goals can tie
SELECT (SELECT kind FROM goals WHERE player_id = p.id ORDER BY scored_at LIMIT 1) FROM players p

-- uses subqueries-to-windows: players without a team are not each other's team-mates
SELECT name, (SELECT COUNT(*) FROM players o WHERE o.team_id = p.team_id) FROM players p
WHERE age > 20 AND (team_id IS NULL OR wage >= (SELECT AVG(wage) FROM players o WHERE o.team_id = p.team_id))

-- uses subqueries-to-windows
SELECT name, 1 + (SELECT COUNT(*) FROM players o WHERE o.wage > p.wage) AS place, (SELECT COUNT(DISTINCT o.age) FROM players o WHERE o.age <= p.age) FROM players p

-- uses subqueries-to-windows
SELECT id FROM goals g WHERE kind = 'own' AND (SELECT COUNT(*) FROM goals o WHERE o.player_id = g.player_id AND o.kind = 'own'
  AND (o.scored_at > g.scored_at OR (o.scored_at = g.scored_at AND o.id < g.id))) < 2

-- uses subqueries-to-windows
SELECT player_id, day_no,
  (SELECT SUM(minutes) FROM sessions o WHERE o.player_id = s.player_id AND o.day_no BETWEEN s.day_no - 2 AND s.day_no) AS recent,
  (SELECT MAX(day_no) FROM sessions o WHERE o.player_id = s.player_id AND o.day_no < s.day_no) AS last_day,
  (SELECT minutes FROM sessions o WHERE o.player_id = s.player_id AND o.day_no > s.day_no ORDER BY o.day_no LIMIT 1) AS next_minutes
FROM sessions s

-- uses subqueries-to-windows
SELECT id, (SELECT SUM(wage) FROM players o WHERE o.joined <= p.joined AND o.joined > p.joined - 7),
  (SELECT MIN(wage) FROM players o WHERE o.age < p.age AND o.name <> 'Al') FROM players p

-- uses subqueries-to-windows
SELECT id FROM goals g WHERE NOT EXISTS (SELECT 1 FROM goals o WHERE o.player_id = g.player_id AND o.points > g.points)

-- uses subqueries-to-windows
SELECT SUM(g.points) FROM goals g, players p WHERE p.id = g.player_id AND p.age > 20 AND g.points < (SELECT 2 * AVG(points) FROM goals WHERE player_id = p.id)

-- uses share-grouping subqueries-to-windows
SELECT a.player_id, (SELECT COUNT(*) + 1 FROM (SELECT SUM(day_no) AS days FROM sessions GROUP BY player_id) b WHERE b.days > a.total) AS place
FROM (SELECT player_id, SUM(day_no) AS total FROM sessions GROUP BY player_id) a ORDER BY place, player_id

-- uses grouped-join-to-subqueries subqueries-to-windows
SELECT a.player_id, a.day_no, SUM(b.minutes) AS so_far FROM sessions a JOIN sessions b ON b.player_id = a.player_id AND b.day_no <= a.day_no GROUP BY a.player_id, a.day_no

-- uses grouped-join-to-subqueries aggregates-to-join
SELECT p.id, COUNT(DISTINCT g.id), MAX(s.minutes) FROM players p LEFT JOIN goals g ON g.player_id = p.id LEFT JOIN sessions s ON s.player_id = p.id GROUP BY p.id

-- never grouped-join-to-subqueries: each goal counts once for each session
SELECT p.id, COUNT(g.id), MAX(s.minutes) FROM players p LEFT JOIN goals g ON g.player_id = p.id LEFT JOIN sessions s ON s.player_id = p.id GROUP BY p.id

-- uses totals-to-subqueries subqueries-to-windows
SELECT p.name FROM players p JOIN (SELECT team_id, MAX(wage) AS top FROM players GROUP BY team_id) m ON m.team_id = p.team_id AND m.top = p.wage

-- uses totals-to-subqueries
SELECT p.name, c.n, c.scored FROM players p LEFT JOIN (SELECT player_id, COUNT(*) AS n, COUNT(points) AS scored FROM goals GROUP BY player_id) c ON c.player_id = p.id WHERE p.age = 20

-- uses aggregate-before-join
SELECT p.age, COUNT(*) / 2, SUM(g.points) / 2, MAX(g.points) FROM players p JOIN goals g ON g.player_id = p.id WHERE g.kind = 'own' GROUP BY p.age

-- uses aggregate-before-join
SELECT p.id, p.name, COUNT(g.id), AVG(g.points) FROM players p LEFT JOIN goals g ON g.player_id = p.id GROUP BY p.id HAVING COUNT(g.id) < 2

-- never aggregate-before-join: a player without goals counts as one row
SELECT p.age, COUNT(*) FROM players p LEFT JOIN goals g ON g.player_id = p.id GROUP BY p.age

-- uses limit-first
SELECT g.id, p.name, t.name FROM goals g JOIN players p ON p.id = g.player_id LEFT JOIN teams t ON t.id = p.team_id ORDER BY g.points DESC, g.id LIMIT 2 OFFSET 1

-- never limit-first: the join drops players without a team
SELECT p.name, t.name FROM players p JOIN teams t ON t.id = p.team_id ORDER BY p.id LIMIT 2

-- uses unwrap-column or-to-in
SELECT id FROM players WHERE CAST(age AS VARCHAR(12)) IN ('4', '71')

-- never unwrap-column: the cast cuts 123 down to '12'
SELECT id FROM players WHERE CAST(age AS VARCHAR(2)) = '12'

-- uses unwrap-column or-to-union
SELECT name FROM players WHERE COALESCE(badge, 99) > 7

-- uses union-to-union-all
SELECT id FROM goals WHERE scored_at < TIMESTAMP '2024-03-01 08:00:00' UNION SELECT id FROM goals WHERE scored_at > TIMESTAMP '2024-03-01 09:30:00'

-- uses aggregates-to-join carry-filter
SELECT id, (SELECT COUNT(*) FROM goals g WHERE g.player_id = p.id) FROM players p WHERE id BETWEEN 2 AND 5

-- never carry-filter: the ranks are among all players
SELECT p.id, r.place FROM players p JOIN (SELECT player_id, RANK() OVER (ORDER BY COUNT(*)) AS place FROM goals GROUP BY player_id) r ON r.player_id = p.id WHERE p.id > 2

-- uses totals-to-subqueries aggregates-to-join
SELECT p.id, a.total, b.total FROM players p
LEFT JOIN (SELECT player_id, SUM(points) AS total FROM goals WHERE kind = 'own' GROUP BY player_id) a ON a.player_id = p.id
LEFT JOIN (SELECT player_id, SUM(points) AS total FROM goals WHERE points > 1 GROUP BY player_id) b ON b.player_id = p.id

-- uses needless-join count-to-exists
SELECT t.id FROM teams t LEFT JOIN players p ON p.team_id = t.id LEFT JOIN goals g ON g.player_id = p.id GROUP BY t.id HAVING COUNT(p.id) = 0

-- uses grand-totals-to-windows
SELECT player_id, kind, 100 * COUNT(*) / (SELECT COUNT(*) FROM goals WHERE points > 0) AS share,
  (SELECT MAX(points) FROM goals o WHERE o.points > 0 AND o.player_id = g.player_id) AS best
FROM goals g WHERE points > 0 GROUP BY player_id, kind ORDER BY share, player_id, kind

-- never grand-totals-to-windows: HAVING drops groups that the total covers
SELECT kind, (SELECT COUNT(*) FROM goals) FROM goals GROUP BY kind HAVING COUNT(*) > 1

-- uses subqueries-to-windows: here players without a team are team-mates
SELECT id, (SELECT COUNT(*) FROM players o WHERE o.team_id IS NOT DISTINCT FROM p.team_id),
  (SELECT MIN(age) FROM players o WHERE o.wage = p.wage OR (o.wage IS NULL AND p.wage IS NULL)) FROM players p

-- uses nothing-beyond-to-extreme subqueries-to-windows
SELECT s.player_id, s.day_no, s.minutes - b.minutes FROM sessions s JOIN sessions b ON b.player_id = s.player_id AND b.day_no < s.day_no
WHERE NOT EXISTS (SELECT 1 FROM sessions m WHERE m.player_id = s.player_id AND m.day_no > b.day_no AND m.day_no < s.day_no)

-- never nothing-beyond-to-extreme: the goal itself need not be an own goal
SELECT id FROM goals g WHERE NOT EXISTS (SELECT 1 FROM goals o WHERE o.kind = 'own' AND o.scored_at > g.scored_at)

-- uses split-count aggregates-to-join
SELECT id, (SELECT COUNT(*) FROM players p WHERE (p.team_id = t.id OR p.badge = t.id) AND p.age > 20) FROM teams t

-- uses set-operation-to-exists
SELECT team_id FROM players WHERE age > 20 EXCEPT SELECT id FROM teams WHERE city IS NULL ORDER BY team_id

-- uses set-operation-to-exists
SELECT name FROM players WHERE id IN (SELECT player_id FROM goals INTERSECT SELECT player_id FROM sessions WHERE minutes > 1)

-- never set-operation-to-exists: both sides can hold a NULL
SELECT badge FROM players INTERSECT SELECT points FROM goals

-- never set-operation-to-exists: ALL counts duplicates
SELECT player_id FROM goals EXCEPT ALL SELECT player_id FROM sessions

-- uses aggregate-before-join: both sums must still divide as integers
SELECT p.age, SUM(COALESCE(g.points, 0)) / 2, SUM(CASE WHEN g.points > 1 THEN 1 ELSE 0 END) / 2 FROM players p JOIN goals g ON g.player_id = p.id GROUP BY p.age

-- never aggregate-before-join: the rules do not know this sum's type
SELECT p.age, SUM(LENGTH(g.kind)) / 2 FROM players p JOIN goals g ON g.player_id = p.id GROUP BY p.age
