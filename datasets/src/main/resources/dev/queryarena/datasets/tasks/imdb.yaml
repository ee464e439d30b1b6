# Model-written tasks over the tables and columns of the Join Order Benchmark (Leis et al., 2015).
# Every row is generated; none comes from IMDb.
version: 1
schema_file: imdb.sql

data:
  kind_type:
    rows: 7
    fixed: true
    columns:
      kind: {sequence: true, values: [movie, episode, tv series, tv movie, video movie, video game, tv mini series]}
  role_type:
    rows: 8
    fixed: true
    columns:
      role: {sequence: true, values: [actor, actress, producer, writer, director, composer, editor, costume designer]}
  info_type:
    rows: 12
    fixed: true
    columns:
      info:
        sequence: true
        values: [rating, votes, top 250 rank, bottom 10 rank, genres, countries, release dates, budget, languages, mini biography, trivia, height]
  link_type:
    rows: 6
    fixed: true
    columns:
      link: {sequence: true, values: [follows, followed by, references, referenced in, features, featured in]}
  company_type:
    rows: 3
    fixed: true
    columns:
      kind: {sequence: true, values: [production companies, distributors, special effects companies]}
  comp_cast_type:
    rows: 4
    fixed: true
    columns:
      kind: {sequence: true, values: [cast, crew, complete, complete+verified]}
  keyword:
    rows: 30
    fixed: true
    columns:
      keyword:
        sequence: true
        values: [
          character-name-in-title, murder, sequel, violence, blood, superhero, revenge, fight, death,
          based-on-novel, based-on-comic, marvel-comics, hero, martial-arts, hospital, gore,
          computer-animation, second-part, tv-special, murder-in-title, hand-to-hand-combat,
          marvel-cinematic-universe, nerd, loner, alienation, dignity, web, claw, laser, magnet]
      phonetic_code: {pattern: "{A|K|M|S}{row}"}
  title:
    rows: 400
    columns:
      title: {pattern: "{The|A|Another|One Last} {Murder|Champion|Voyage|Money|Garden|Movie|Vampire|Loser} {row}"}
      imdb_index: {nulls: 1}
      kind_id: {skew: 1.5}
      production_year: {min: 1955, max: 2019, nulls: 0.05}
      imdb_id: {nulls: 1}
      phonetic_code: {pattern: "{C|G|M|V}{12|35|63}", nulls: 0.2}
      episode_of_id: {nulls: 0.7, coverage: 0.2}
      season_nr: {min: 1, max: 9, nulls: 0.7}
      episode_nr: {min: 1, max: 120, nulls: 0.7}
      series_years: {nulls: 1}
      md5sum: {nulls: 1}
  name:
    rows: 300
    columns:
      name: {pattern: "{Abara|Berg|Downey|Ito|Moreau|Novak|Young|Zhou}, {Angela|Bert|Dina|Robert|Tim|Yoko}"}
      imdb_index: {nulls: 1}
      imdb_id: {nulls: 1}
      gender: {values: [m, f], nulls: 0.15}
      name_pcode_cf: {pattern: "{A|B|D|M|Z}{12|35|63}"}
      name_pcode_nf: {pattern: "{A|B|R|T|Y}{12|35|63}"}
      surname_pcode: {nulls: 1}
      md5sum: {nulls: 1}
  char_name:
    rows: 100
    columns:
      name: {values: [Narrator, Queen, Old Man, Detective, Sherlock Holmes, Nurse, Tony Stark, Driver, Batman]}
      imdb_index: {nulls: 1}
      imdb_id: {nulls: 1}
      name_pcode_nf: {nulls: 1}
      surname_pcode: {nulls: 1}
      md5sum: {nulls: 1}
  company_name:
    rows: 60
    columns:
      name: {pattern: "{Aurora|Harbour|Juniper|Meridian|Warner} {Film|Pictures|Studios} {row}"}
      country_code: {values: ["[us]", "[de]", "[gb]", "[fr]", "[jp]", "[nl]", "[ru]", "[pl]"], skew: 1, nulls: 0.1}
      imdb_id: {nulls: 1}
      name_pcode_nf: {nulls: 1}
      name_pcode_sf: {nulls: 1}
      md5sum: {nulls: 1}
  aka_name:
    rows: 150
    columns:
      name: {pattern: "{Angie|Bob|Dee|Sam|Yo} {Abara|Berg|Novak}"}
  aka_title:
    rows: 80
    columns:
      title: {pattern: "{Der|Le|Il} {Film|Voyage|Mord} {row}"}
      production_year: {min: 1955, max: 2019, nulls: 0.05}
  cast_info:
    rows: 2400
    columns:
      person_id: {skew: 0.6, coverage: 0.95}
      movie_id: {skew: 0.3, coverage: 0.95}
      person_role_id: {nulls: 0.5}
      note:
        nulls: 0.5
        values: [(voice), (uncredited), (producer), (writer), (executive producer), (story), (voice) (uncredited), "(voice: English version)"]
      nr_order: {min: 1, max: 20, skew: 0.5, nulls: 0.3}
      role_id: {skew: 0.8}
  complete_cast:
    rows: 150
    columns:
      movie_id: {nulls: 0.05}
      subject_id: {coverage: 0.5}
  movie_companies:
    rows: 900
    columns:
      movie_id: {skew: 0.3, coverage: 0.9}
      company_id: {skew: 0.7}
      company_type_id: {skew: 0.4}
      note:
        nulls: 0.4
        values: [(co-production), (presents), (2006) (USA) (theatrical), (2007) (worldwide), (2006) (Japan), (1994) (USA) (VHS), (France) (theatrical), (Blu-ray) (USA)]
  movie_info:
    rows: 1200
    columns:
      info_type_id: {coverage: 0.75}
      info:
        values: [Drama, Horror, Thriller, Action, Sci-Fi, USA, Germany, Sweden, German, English, "USA: 2005", "Japan: 2007"]
      note: {values: [(internet), (premiere)], nulls: 0.7}
  movie_info_idx:
    rows: 500
    columns:
      info_type_id: {coverage: 0.33, skew: 0.7}
      info: {pattern: "{2|3|4|5|6|7|8|9}.{0|2|5|8}"}
      note: {nulls: 1}
  movie_keyword:
    rows: 1500
    columns:
      movie_id: {skew: 0.3, coverage: 0.9}
      keyword_id: {skew: 0.7}
  movie_link:
    rows: 300
    columns:
      movie_id: {skew: 0.5}
      linked_movie_id: {skew: 0.5}
  person_info:
    rows: 300
    columns:
      info: {values: [Trained as a dancer., Began on the stage., 1.80 m]}
      note: {values: [Anonymous, Studio], nulls: 0.6}

tasks:
  - task_id: imdb_distinct_over_joins
    name: Titles that have a cast and a company
    difficulty: medium
    split: test
    task_description: >-
      List the titles from ${year} on that have a cast member with a role id up to ${role} and a
      company of type ${type} or lower.
    slow_query: |
      SELECT DISTINCT t.id, t.${shown}
      FROM title t
      JOIN cast_info ci ON ci.movie_id = t.id
      JOIN movie_companies mc ON mc.movie_id = t.id
      WHERE t.production_year >= ${year}
        AND ci.role_id <= ${role}
        AND mc.company_type_id <= ${type}
    reference_query: |
      SELECT t.id, t.${shown}
      FROM title t
      WHERE t.production_year >= ${year}
        AND EXISTS (SELECT 1 FROM cast_info ci WHERE ci.movie_id = t.id AND ci.role_id <= ${role})
        AND EXISTS (SELECT 1 FROM movie_companies mc
                    WHERE mc.movie_id = t.id AND mc.company_type_id <= ${type})
    parameters:
      year: [2005, 2000, 2001, 2002, 2003, 2004, 2006, 2007, 2008, 2009]
      role: [6, 5, 7]
      type: [2, 3]
      shown: [title, production_year, kind_id]

  - task_id: imdb_decade
    name: Titles of one decade
    difficulty: easy
    task_description: By ${group}, count the titles of the ${decade}0s that are not of kind ${kind}.
    hints:
      - There is an index on production_year.
      - Which years give that quotient in integer division?
    slow_query: |
      SELECT ${group}, COUNT(*) AS ${name}
      FROM title
      WHERE production_year / 10 = ${decade} AND kind_id <> ${kind}
      GROUP BY ${group}
    reference_query: |
      SELECT ${group}, COUNT(*) AS ${name}
      FROM title
      WHERE production_year BETWEEN ${decade}0 AND ${decade}9 AND kind_id <> ${kind}
      GROUP BY ${group}
    traps:
      - |
        SELECT ${group}, COUNT(*) AS ${name} FROM title
        WHERE production_year = ${decade} * 10 AND kind_id <> ${kind} GROUP BY ${group}
    parameters:
      decade: [199, 196, 197, 198, 200, 201]
      kind: {from: 2, to: 7}
      group: [production_year, kind_id, season_nr]
      name: [title_count, titles]

  - task_id: imdb_series_lookups
    name: Titles with the series they belong to
    difficulty: medium
    split: test
    task_description: >-
      List the titles made from ${first} to ${last} with their kind and, if they belong to a series,
      its title, year and ${detail}.
    slow_query: |
      SELECT t.id, t.title,
        (SELECT k.kind FROM kind_type k WHERE k.id = t.kind_id) AS kind,
        (SELECT s.title FROM title s WHERE s.id = t.episode_of_id) AS series,
        (SELECT s.production_year FROM title s WHERE s.id = t.episode_of_id) AS series_year,
        (SELECT s.${detail} FROM title s WHERE s.id = t.episode_of_id) AS series_${detail}
      FROM title t
      WHERE t.production_year BETWEEN ${first} AND ${last}
    reference_query: |
      SELECT t.id, t.title, k.kind, s.title AS series, s.production_year AS series_year,
        s.${detail} AS series_${detail}
      FROM title t
      JOIN kind_type k ON k.id = t.kind_id
      LEFT JOIN title s ON s.id = t.episode_of_id
      WHERE t.production_year BETWEEN ${first} AND ${last}
    traps:
      - |
        SELECT t.id, t.title, k.kind, s.title AS series, s.production_year AS series_year,
          s.${detail} AS series_${detail}
        FROM title t JOIN kind_type k ON k.id = t.kind_id JOIN title s ON s.id = t.episode_of_id
        WHERE t.production_year BETWEEN ${first} AND ${last}
    parameters:
      first: {from: 1980, to: 1988}
      last: {from: 1998, to: 2005}
      detail: [kind_id, season_nr, phonetic_code]

  - task_id: imdb_not_in_filmography
    name: Credits without a second role
    difficulty: medium
    task_description: >-
      List the credits with role id ${role}, on titles with ids up to ${last}, whose person has no
      credit with role id ${other} on the same title.
    slow_query: |
      SELECT ci.id, ci.person_id, ci.movie_id
      FROM cast_info ci
      WHERE ci.movie_id <= ${last}
        AND ci.role_id = ${role}
        AND ci.person_id NOT IN (
          SELECT also.person_id
          FROM cast_info also
          WHERE also.movie_id + 0 = ci.movie_id AND also.role_id = ${other}
        )
    reference_query: |
      WITH credits AS (
        SELECT id, person_id, movie_id, role_id,
          COUNT(*) FILTER (WHERE role_id = ${other}) OVER (PARTITION BY movie_id, person_id) AS others
        FROM cast_info
        WHERE movie_id <= ${last} AND role_id IN (${role}, ${other})
      )
      SELECT id, person_id, movie_id
      FROM credits
      WHERE role_id = ${role} AND others = 0
    parameters:
      last: {from: 6, to: 21}
      role: [1, 2, 3]
      other: [5, 4, 6]

  - task_id: imdb_both_keywords
    name: Titles with two keywords
    difficulty: medium
    split: validation
    task_description: List the titles from ${year} on that have both the keyword ${first} and the keyword ${second}.
    slow_query: |
      SELECT t.id, t.title
      FROM title t
      JOIN movie_keyword mk ON mk.movie_id = t.id
      JOIN keyword k ON k.id = mk.keyword_id
      WHERE t.production_year >= ${year}
      GROUP BY t.id, t.title
      HAVING SUM(CASE WHEN k.keyword = '${first}' THEN 1 ELSE 0 END) > 0
        AND SUM(CASE WHEN k.keyword = '${second}' THEN 1 ELSE 0 END) > 0
    reference_query: |
      SELECT t.id, t.title
      FROM title t
      WHERE t.production_year >= ${year}
        AND t.id IN (
          SELECT mk.movie_id
          FROM movie_keyword mk
          JOIN keyword k ON k.id = mk.keyword_id
          WHERE mk.keyword_id IN (SELECT id FROM keyword WHERE keyword IN ('${first}', '${second}'))
          GROUP BY mk.movie_id
          HAVING COUNT(DISTINCT k.keyword) = 2
        )
    traps:
      - |
        SELECT t.id, t.title FROM keyword k
        JOIN movie_keyword mk ON mk.keyword_id = k.id JOIN title t ON t.id = mk.movie_id
        WHERE k.keyword IN ('${first}', '${second}') AND t.production_year >= ${year}
        GROUP BY t.id, t.title HAVING COUNT(*) = 2
    parameters:
      first: [murder, sequel, violence, blood]
      second: [revenge, superhero, fight, death, based-on-novel]
      year: {from: 1960, to: 1978, step: 2}

  - task_id: imdb_company_ranks
    name: The busiest companies
    difficulty: hard
    split: validation
    task_description: >-
      Rank the companies by their credits on titles with ids up to ${last}, leaving out credits of
      type ${type}. Companies that tie share a rank and no rank is skipped. Give ranks 1 to ${top}.
    slow_query: |
      SELECT company_id, credits, place
      FROM (
        SELECT mine.company_id, mine.credits,
          (SELECT COUNT(DISTINCT theirs.credits)
           FROM (
             SELECT COUNT(*) AS credits
             FROM movie_companies
             WHERE movie_id <= ${last} AND company_type_id <> ${type}
             GROUP BY company_id
           ) AS theirs
           WHERE theirs.credits >= mine.credits) AS place
        FROM (
          SELECT company_id, COUNT(*) AS credits
          FROM movie_companies
          WHERE movie_id <= ${last} AND company_type_id <> ${type}
          GROUP BY company_id
        ) AS mine
      ) AS ranked
      WHERE place <= ${top}
    reference_query: |
      WITH ranked AS (
        SELECT company_id, COUNT(*) AS credits, DENSE_RANK() OVER (ORDER BY COUNT(*) DESC) AS place
        FROM movie_companies
        WHERE movie_id <= ${last} AND company_type_id <> ${type}
        GROUP BY company_id
      )
      SELECT company_id, credits, place
      FROM ranked
      WHERE place <= ${top}
    traps:
      - |
        SELECT * FROM (
          SELECT company_id, COUNT(*) AS credits, RANK() OVER (ORDER BY COUNT(*) DESC) AS place
          FROM movie_companies WHERE movie_id <= ${last} AND company_type_id <> ${type}
          GROUP BY company_id) AS ranked
        WHERE place <= ${top}
    parameters:
      last: {from: 100, to: 290, step: 10}
      type: [3, 2, 1]
      top: [3, 2, 4]

  - task_id: imdb_top_billing
    name: The first-billed cast of each title
    difficulty: hard
    task_description: >-
      For the titles with ids from ${first} to ${last}, list the credits that no credit on the same
      title is billed ${side.words}. A credit with no billing order is never beaten.
    slow_query: |
      SELECT ci.movie_id, ci.${shown}, ci.nr_order
      FROM cast_info ci
      LEFT JOIN cast_info rival
        ON rival.movie_id = ci.movie_id AND rival.nr_order ${side.test} ci.nr_order
      WHERE ci.movie_id BETWEEN ${first} AND ${last} AND rival.id IS NULL
    reference_query: |
      WITH billed AS (
        SELECT movie_id, ${shown}, nr_order,
          ${side.function}(nr_order) OVER (PARTITION BY movie_id) AS best
        FROM cast_info
        WHERE movie_id BETWEEN ${first} AND ${last}
      )
      SELECT movie_id, ${shown}, nr_order
      FROM billed
      WHERE nr_order = best OR nr_order IS NULL
    traps:
      - |
        SELECT movie_id, ${shown}, nr_order FROM (
          SELECT movie_id, ${shown}, nr_order,
            ${side.function}(nr_order) OVER (PARTITION BY movie_id) AS best
          FROM cast_info WHERE movie_id BETWEEN ${first} AND ${last}) AS billed
        WHERE nr_order = best
    parameters:
      first: {from: 1, to: 6}
      last: {from: 20, to: 38, step: 2}
      shown: [person_id, role_id]
      side:
        - {words: before, test: "<", function: MIN}
        - {words: after, test: ">", function: MAX}

  - task_id: imdb_credit_counts
    name: Cast, keywords and companies of each title
    difficulty: medium
    split: test
    task_description: >-
      For each title made from ${first} to ${last}, count its credits, its keyword entries and its
      company entries.
    slow_query: |
      SELECT t.id, t.${shown},
        COUNT(DISTINCT ci.id) AS credits,
        COUNT(DISTINCT mk.id) AS keywords,
        COUNT(DISTINCT mc.id) AS companies
      FROM title t
      LEFT JOIN cast_info ci ON ci.movie_id = t.id
      LEFT JOIN movie_keyword mk ON mk.movie_id = t.id
      LEFT JOIN movie_companies mc ON mc.movie_id = t.id
      WHERE t.production_year BETWEEN ${first} AND ${last}
      GROUP BY t.id, t.${shown}
    reference_query: |
      SELECT t.id, t.${shown},
        (SELECT COUNT(*) FROM cast_info ci WHERE ci.movie_id = t.id) AS credits,
        (SELECT COUNT(*) FROM movie_keyword mk WHERE mk.movie_id = t.id) AS keywords,
        (SELECT COUNT(*) FROM movie_companies mc WHERE mc.movie_id = t.id) AS companies
      FROM title t
      WHERE t.production_year BETWEEN ${first} AND ${last}
    parameters:
      first: {from: 1988, to: 1995}
      last: {from: 2000, to: 2007}
      shown: [title, production_year, kind_id]

  - task_id: imdb_links_either_way
    name: Links that start or end at a title
    difficulty: hard
    task_description: >-
      For each title from ${year} on, count the links of a type other than ${type} that start or end
      at it. A link from a title to itself counts once. Titles without such links are left out.
    slow_query: |
      SELECT id, ${shown}, link_count
      FROM (
        SELECT t.id, t.${shown},
          (SELECT COUNT(*) FROM movie_link ml
           WHERE (ml.movie_id = t.id OR ml.linked_movie_id = t.id)
             AND ml.link_type_id <> ${type}) AS link_count
        FROM title t
        WHERE t.production_year >= ${year}
      ) AS counted
      WHERE link_count > 0
    reference_query: |
      WITH ends AS (
        SELECT movie_id FROM movie_link WHERE link_type_id <> ${type}
        UNION ALL
        SELECT linked_movie_id FROM movie_link
        WHERE link_type_id <> ${type} AND linked_movie_id <> movie_id
      )
      SELECT t.id, t.${shown}, COUNT(*) AS link_count
      FROM ends e
      JOIN title t ON t.id = e.movie_id
      WHERE t.production_year >= ${year}
      GROUP BY t.id, t.${shown}
    traps:
      - |
        SELECT t.id, t.${shown}, COUNT(*) AS link_count
        FROM (SELECT movie_id FROM movie_link WHERE link_type_id <> ${type}
              UNION ALL SELECT linked_movie_id FROM movie_link WHERE link_type_id <> ${type}) AS e
        JOIN title t ON t.id = e.movie_id WHERE t.production_year >= ${year} GROUP BY t.id, t.${shown}
    parameters:
      year: {from: 2004, to: 2015}
      type: [6, 5, 4, 3]
      shown: [title, production_year, kind_id]

  - task_id: imdb_needless_sorts
    name: People credited on early titles
    difficulty: easy
    task_description: >-
      List by name the people who have a credit with role id ${role} on a title with an id up to ${last}.
    hints:
      - The order of a subquery's rows means nothing to the query around it.
      - IN does not care about duplicates, and a key cannot repeat.
      - Filter rows before doing anything else with them.
    slow_query: |
      SELECT DISTINCT n.id, n.name, n.${shown}
      FROM (SELECT * FROM name ORDER BY name) AS n
      WHERE n.id IN (
        SELECT DISTINCT credits.person_id
        FROM (
          SELECT person_id, movie_id, role_id, ROW_NUMBER() OVER (ORDER BY nr_order, id) AS line
          FROM cast_info
          ORDER BY person_id
        ) AS credits
        WHERE credits.movie_id <= ${last} AND credits.role_id = ${role}
      )
      ORDER BY n.name, n.id
    reference_query: |
      SELECT n.id, n.name, n.${shown}
      FROM name n
      WHERE n.id IN (
        SELECT ci.person_id FROM cast_info ci WHERE ci.movie_id <= ${last} AND ci.role_id = ${role})
      ORDER BY n.name, n.id
    parameters:
      last: {from: 10, to: 30}
      role: [1, 2, 3, 4, 5]
      shown: [gender, name_pcode_cf]

  - task_id: imdb_all_roles
    name: People who have held every role
    difficulty: hard
    task_description: >-
      List the people with ids up to ${last} who have a credit in every role with an id up to
      ${roles}. If there is no such role, everyone qualifies.
    slow_query: |
      SELECT n.id, n.${shown}
      FROM name n
      WHERE n.id <= ${last}
        AND NOT EXISTS (
          SELECT r.id FROM role_type r WHERE r.id <= ${roles}
          EXCEPT
          SELECT ci.role_id
          FROM cast_info ci
          JOIN title t ON t.id = ci.movie_id
          WHERE ci.person_id = n.id
        )
    reference_query: |
      SELECT n.id, n.${shown}
      FROM name n
      WHERE n.id <= ${last}
        AND NOT EXISTS (
          SELECT 1
          FROM role_type r
          WHERE r.id <= ${roles}
            AND NOT EXISTS (SELECT 1 FROM cast_info ci WHERE ci.person_id = n.id AND ci.role_id = r.id)
        )
    traps:
      - |
        SELECT n.id, n.${shown} FROM name n JOIN cast_info ci ON ci.person_id = n.id
        WHERE n.id <= ${last} AND ci.role_id <= ${roles}
        GROUP BY n.id, n.${shown} HAVING COUNT(DISTINCT ci.role_id) = ${roles}
    parameters:
      last: {from: 60, to: 150, step: 5}
      roles: [3, 2, 4]
      shown: [name, gender, name_pcode_cf]

  - task_id: imdb_minimum_over_joins
    name: The earliest title with a keyword and a credit
    difficulty: medium
    task_description: >-
      Among the titles from ${year} on that have a keyword with an id up to ${keyword} and a credit
      with a role id up to ${role}, give the ${end.words} title in the alphabet and the ${end.words} year.
    slow_query: |
      SELECT ${end.function}(t.title) AS ${end.words}_title, ${end.function}(t.production_year) AS ${end.words}_year
      FROM title t, movie_keyword mk, keyword k, cast_info ci, name n
      WHERE t.production_year >= ${year}
        AND k.id <= ${keyword}
        AND ci.role_id <= ${role}
        AND mk.movie_id = t.id
        AND ci.movie_id = t.id
        AND ci.movie_id = mk.movie_id
        AND k.id = mk.keyword_id
        AND n.id = ci.person_id
    reference_query: |
      SELECT ${end.function}(t.title) AS ${end.words}_title, ${end.function}(t.production_year) AS ${end.words}_year
      FROM title t
      WHERE t.production_year >= ${year}
        AND EXISTS (
          SELECT 1
          FROM movie_keyword mk
          JOIN cast_info ci ON ci.movie_id = mk.movie_id
          WHERE mk.movie_id = t.id AND ci.movie_id = t.id
            AND mk.keyword_id <= ${keyword} AND ci.role_id <= ${role}
        )
    parameters:
      year: {from: 1996, to: 2010, step: 2}
      keyword: [20, 15, 18, 25]
      role: [6, 5, 7]
      end:
        - {words: first, function: MIN}
        - {words: last, function: MAX}

  - task_id: imdb_filmography
    name: One person's credits
    difficulty: easy
    split: validation
    already_good: true
    task_description: >-
      List the credits of the person with id ${person}, with each title's name and ${shown}, and the
      character if there is one.
    hints:
      - Check which index each join can use.
      - Change a query only if the change makes it do less work.
    slow_query: |
      SELECT ci.id, t.title, t.${shown}, ch.name AS character_name
      FROM cast_info ci
      JOIN title t ON t.id = ci.movie_id
      LEFT JOIN char_name ch ON ch.id = ci.person_role_id
      WHERE ci.person_id = ${person}
    traps:
      - |
        SELECT ci.id, t.title, t.${shown}, ch.name AS character_name FROM cast_info ci
        JOIN title t ON t.id = ci.movie_id JOIN char_name ch ON ch.id = ci.person_role_id
        WHERE ci.person_id = ${person}
    parameters:
      person: {from: 10, to: 79}
      shown: [production_year, kind_id, season_nr]
