# Model-written tasks over the TPC-H schema.
version: 1
schema_file: tpch.sql
tpch_scale: 0.001

tasks:
  - task_id: tpch_shipping_window
    name: Line items shipped just before a date
    difficulty: easy
    split: test
    task_description: >-
      By ${group}, count the line items shipped in the ${days} days before ${day}, and sum their
      quantities.
    hints:
      - There is an index on l_shipdate.
      - Arithmetic on a column hides it from its index; arithmetic on a constant does not.
    slow_query: |
      SELECT ${group}, COUNT(*) AS line_count, SUM(l_quantity) AS quantity
      FROM lineitem
      WHERE l_shipdate + ${days} >= DATE '${day}'
        AND l_shipdate + 1 <= DATE '${day}'
      GROUP BY ${group}
    reference_query: |
      SELECT ${group}, COUNT(*) AS line_count, SUM(l_quantity) AS quantity
      FROM lineitem
      WHERE l_shipdate >= DATE '${day}' - ${days}
        AND l_shipdate < DATE '${day}'
      GROUP BY ${group}
    parameters:
      group: [l_shipmode, l_returnflag, l_shipinstruct]
      days: [14, 7, 30]
      day: {from: 1993-03-01, to: 1998-03-01, step: 60}

  - task_id: tpch_key_as_text
    name: Orders looked up by a key that came as text
    difficulty: easy
    task_description: List the orders of the customers ${first} and ${second}, latest first.
    hints:
      - There is an index on o_custkey.
      - Convert the constants to the column's type, not the column to theirs.
    slow_query: |
      SELECT o_orderkey, o_orderdate, ${shown}
      FROM orders
      WHERE CAST(o_custkey AS VARCHAR(12)) IN ('${first}', '${second}')
      ORDER BY o_orderdate DESC, o_orderkey
    reference_query: |
      SELECT o_orderkey, o_orderdate, ${shown}
      FROM orders
      WHERE o_custkey IN (${first}, ${second})
      ORDER BY o_orderdate DESC, o_orderkey
    parameters:
      first: {from: 4, to: 67, step: 9}
      second: {from: 71, to: 149, step: 9}
      shown: [o_totalprice, o_orderstatus, o_clerk, o_orderpriority]

  - task_id: tpch_needless_joins
    name: Order totals through tables that add nothing
    difficulty: easy
    split: validation
    task_description: By ${group}, count the orders placed since ${since} and give their ${measure.words}.
    hints:
      - Which tables supply a column of the result or of a filter?
      - A join along a NOT NULL foreign key neither drops nor repeats a row.
    slow_query: |
      SELECT o.${group}, COUNT(*) AS order_count, ${measure.function}(o.o_totalprice) AS ${measure.name}
      FROM orders o
      JOIN customer c ON c.c_custkey = o.o_custkey
      JOIN nation n ON n.n_nationkey = c.c_nationkey
      JOIN region r ON r.r_regionkey = n.n_regionkey
      WHERE o.o_orderdate >= DATE '${since}'
      GROUP BY o.${group}
    reference_query: |
      SELECT ${group}, COUNT(*) AS order_count, ${measure.function}(o_totalprice) AS ${measure.name}
      FROM orders
      WHERE o_orderdate >= DATE '${since}'
      GROUP BY ${group}
    parameters:
      group: [o_orderpriority, o_orderstatus]
      since: {from: 1997-09-01, to: 1998-05-01, step: 7}
      measure:
        - {words: total price, function: SUM, name: total_price}
        - {words: highest price, function: MAX, name: highest_price}
        - {words: lowest price, function: MIN, name: lowest_price}

  - task_id: tpch_richest_customers
    name: Order history of the richest customers
    difficulty: medium
    task_description: >-
      For the ${n} customers with the ${end.words} balances outside the ${segment} segment, count
      their orders and give the ${measure.words}. The lower key wins a tie.
    slow_query: |
      SELECT c.c_custkey, c.c_name, c.c_acctbal,
        COUNT(o.o_orderkey) AS order_count, ${measure.sql} AS ${measure.name}
      FROM customer c
      LEFT JOIN orders o ON o.o_custkey = c.c_custkey
      WHERE c.c_mktsegment <> '${segment}'
      GROUP BY c.c_custkey, c.c_name, c.c_acctbal
      ORDER BY c.c_acctbal ${end.direction}, c.c_custkey
      LIMIT ${n}
    reference_query: |
      WITH chosen AS (
        SELECT c_custkey, c_name, c_acctbal
        FROM customer
        WHERE c_mktsegment <> '${segment}'
        ORDER BY c_acctbal ${end.direction}, c_custkey
        LIMIT ${n}
      )
      SELECT c.c_custkey, c.c_name, c.c_acctbal, history.order_count, history.${measure.name}
      FROM chosen c
      CROSS JOIN LATERAL (
        SELECT COUNT(*) AS order_count, ${measure.sql} AS ${measure.name}
        FROM orders o
        WHERE o.o_custkey = c.c_custkey
      ) AS history
      ORDER BY c.c_acctbal ${end.direction}, c.c_custkey
    parameters:
      n: [3, 2, 4, 5]
      end:
        - {words: highest, direction: DESC}
        - {words: lowest, direction: ASC}
      segment: [BUILDING, AUTOMOBILE, FURNITURE, HOUSEHOLD, MACHINERY]
      measure:
        - {words: sum of their prices, sql: SUM(o.o_totalprice), name: total_price}
        - {words: date of the latest, sql: MAX(o.o_orderdate), name: last_order}
        - {words: date of the first, sql: MIN(o.o_orderdate), name: first_order}
        - {words: highest price, sql: MAX(o.o_totalprice), name: highest_price}

  - task_id: tpch_late_aggregation
    name: Demand against the offers for a part
    difficulty: hard
    task_description: >-
      For each part with a key up to ${last} that has been ordered, give the quantity ordered and
      the ${offer.words} among its suppliers.
    slow_query: |
      SELECT p.p_partkey, p.${label},
        SUM(l.l_quantity) / COUNT(DISTINCT ps.ps_suppkey) AS quantity,
        ${offer.sql} AS ${offer.name}
      FROM part p
      JOIN partsupp ps ON ps.ps_partkey = p.p_partkey
      JOIN lineitem l ON l.l_partkey = p.p_partkey
      WHERE p.p_partkey <= ${last}
      GROUP BY p.p_partkey, p.${label}
    reference_query: |
      WITH demand AS (
        SELECT l_partkey, SUM(l_quantity) AS quantity
        FROM lineitem
        WHERE l_partkey <= ${last}
        GROUP BY l_partkey
      )
      SELECT p.p_partkey, p.${label}, d.quantity, ${offer.sql} AS ${offer.name}
      FROM demand d
      JOIN part p ON p.p_partkey = d.l_partkey
      JOIN partsupp ps ON ps.ps_partkey = d.l_partkey
      GROUP BY p.p_partkey, p.${label}, d.quantity
    parameters:
      last: {from: 20, to: 40, step: 2}
      label: [p_name, p_brand, p_type, p_container]
      offer:
        - {words: lowest cost, sql: MIN(ps.ps_supplycost), name: lowest_cost}
        - {words: highest cost, sql: MAX(ps.ps_supplycost), name: highest_cost}
        - {words: largest stock, sql: MAX(ps.ps_availqty), name: largest_stock}
        - {words: smallest stock, sql: MIN(ps.ps_availqty), name: smallest_stock}

  - task_id: tpch_best_offer
    name: Each supplier's best offers
    difficulty: medium
    split: test
    task_description: >-
      Among the offers for parts with keys from ${first} to ${last}, list each supplier's with the
      ${best.words}. All offers that tie are listed.
    slow_query: |
      SELECT ps.ps_partkey, ps.ps_suppkey, ps.${best.column}
      FROM partsupp ps
      WHERE ps.ps_partkey BETWEEN ${first} AND ${last}
        AND ps.${best.column} = (
          SELECT ${best.function}(other.${best.column})
          FROM partsupp other
          WHERE other.ps_suppkey = ps.ps_suppkey AND other.ps_partkey BETWEEN ${first} AND ${last}
        )
    reference_query: |
      SELECT ps_partkey, ps_suppkey, ${best.column}
      FROM partsupp
      WHERE ps_partkey BETWEEN ${first} AND ${last}
        AND (ps_suppkey, ${best.column}) IN (
          SELECT ps_suppkey, ${best.function}(${best.column})
          FROM partsupp
          WHERE ps_partkey BETWEEN ${first} AND ${last}
          GROUP BY ps_suppkey
        )
    traps:
      - |
        SELECT ps_partkey, ps_suppkey, ${best.column} FROM (
          SELECT ps_partkey, ps_suppkey, ${best.column}, ROW_NUMBER() OVER (
            PARTITION BY ps_suppkey ORDER BY ${best.column} ${best.direction}, ps_partkey) AS place
          FROM partsupp WHERE ps_partkey BETWEEN ${first} AND ${last}) AS numbered
        WHERE place = 1
    parameters:
      first: {from: 10, to: 24, step: 2}
      last: {from: 36, to: 50, step: 2}
      best:
        - {words: lowest cost, column: ps_supplycost, function: MIN, direction: ASC}
        - {words: largest stock, column: ps_availqty, function: MAX, direction: DESC}
        - {words: highest cost, column: ps_supplycost, function: MAX, direction: DESC}

  - task_id: tpch_small_quantities
    name: Unusually small line items
    difficulty: medium
    task_description: >-
      For the parts of size ${size} or less, give by brand the ${measure.words} of the line items
      whose quantity is below ${share} of the average for their part.
    slow_query: |
      SELECT p.p_brand, ${measure.function}(l.l_extendedprice) AS ${measure.name}
      FROM part p
      JOIN lineitem l ON l.l_partkey = p.p_partkey
      WHERE p.p_size <= ${size}
        AND l.l_quantity < (
          SELECT ${share} * AVG(same.l_quantity) FROM lineitem same WHERE same.l_partkey = p.p_partkey)
      GROUP BY p.p_brand
    reference_query: |
      WITH compared AS (
        SELECT p.p_brand, l.l_quantity, l.l_extendedprice,
          AVG(l.l_quantity) OVER (PARTITION BY p.p_partkey) AS usual
        FROM part p
        JOIN lineitem l ON l.l_partkey = p.p_partkey
        WHERE p.p_size <= ${size}
      )
      SELECT p_brand, ${measure.function}(l_extendedprice) AS ${measure.name}
      FROM compared
      WHERE l_quantity < ${share} * usual
      GROUP BY p_brand
    parameters:
      size: {from: 2, to: 9}
      share: [0.5, 0.2, 0.25, 0.4, 0.8]
      measure:
        - {words: total price, function: SUM, name: total_price}
        - {words: highest price, function: MAX, name: highest_price}
        - {words: lowest price, function: MIN, name: lowest_price}
        - {words: number, function: COUNT, name: line_count}

  - task_id: tpch_union_of_filters
    name: Orders that need attention
    difficulty: easy
    split: test
    task_description: >-
      List the orders that cost more than ${high}, or less than ${low}, or that have the priority
      ${priority} and the status P.
    hints:
      - The same table is read three times, and no index serves any of the filters.
      - Does the result contain a key of the table?
    slow_query: |
      SELECT o_orderkey, ${shown} FROM orders WHERE o_totalprice > ${high}
      UNION
      SELECT o_orderkey, ${shown} FROM orders WHERE o_totalprice < ${low}
      UNION
      SELECT o_orderkey, ${shown} FROM orders
      WHERE o_orderpriority = '${priority}' AND o_orderstatus = 'P'
    reference_query: |
      SELECT o_orderkey, ${shown}
      FROM orders
      WHERE o_totalprice > ${high}
        OR o_totalprice < ${low}
        OR (o_orderpriority = '${priority}' AND o_orderstatus = 'P')
    parameters:
      high: {from: 220000, to: 245000, step: 5000}
      low: {from: 2000, to: 6000, step: 1000}
      priority: [1-URGENT, 2-HIGH, 3-MEDIUM]
      shown: [o_totalprice, o_custkey, o_orderdate]

  - task_id: tpch_largest_order
    name: Each customer's largest orders
    difficulty: medium
    split: validation
    task_description: >-
      Among the orders placed since ${since}, list those that no other such order of the same
      customer beats on ${best.words}.
    slow_query: |
      SELECT o.o_custkey, o.o_orderkey, o.${best.column}
      FROM orders o
      WHERE o.o_orderdate >= DATE '${since}'
        AND o.${best.column} ${best.test} ALL (
          SELECT other.${best.column}
          FROM orders other
          WHERE other.o_custkey = o.o_custkey AND other.o_orderdate >= DATE '${since}'
        )
    reference_query: |
      WITH ranked AS (
        SELECT o_custkey, o_orderkey, ${best.column},
          RANK() OVER (PARTITION BY o_custkey ORDER BY ${best.column} ${best.direction}) AS place
        FROM orders
        WHERE o_orderdate >= DATE '${since}'
      )
      SELECT o_custkey, o_orderkey, ${best.column}
      FROM ranked
      WHERE place = 1
    parameters:
      since: {from: 1997-01-01, to: 1998-02-01, step: 7}
      best:
        - {words: highest price, column: o_totalprice, test: ">=", direction: DESC}
        - {words: lowest price, column: o_totalprice, test: "<=", direction: ASC}
        - {words: latest date, column: o_orderdate, test: ">=", direction: DESC}
        - {words: earliest date, column: o_orderdate, test: "<=", direction: ASC}

  - task_id: tpch_group_and_grand_total
    name: Totals beside the grand total
    difficulty: medium
    task_description: >-
      By ${group}, sum ${column} over the line items shipped since ${since}, and give beside each sum
      the sum and the number of all those line items.
    slow_query: |
      SELECT ${group}, SUM(${column}) AS subtotal,
        (SELECT SUM(${column}) FROM lineitem WHERE l_shipdate >= DATE '${since}') AS grand_total,
        (SELECT COUNT(*) FROM lineitem WHERE l_shipdate >= DATE '${since}') AS line_count
      FROM lineitem
      WHERE l_shipdate >= DATE '${since}'
      GROUP BY ${group}
    reference_query: |
      SELECT ${group}, SUM(${column}) AS subtotal,
        SUM(SUM(${column})) OVER () AS grand_total,
        SUM(COUNT(*)) OVER () AS line_count
      FROM lineitem
      WHERE l_shipdate >= DATE '${since}'
      GROUP BY ${group}
    parameters:
      group: [l_shipmode, l_shipinstruct, l_linenumber]
      column: [l_extendedprice, l_quantity]
      since: {from: 1997-10-01, to: 1998-07-01, step: 7}

  - task_id: tpch_year_over_year
    name: Two years of orders side by side
    difficulty: hard
    split: test
    task_description: >-
      For each ${group} with orders both in ${years.first} and in ${years.second}, give the
      ${measure.words} in each of the two years. Orders of ${floor} or less do not count.
    slow_query: |
      SELECT a.${group}, a.amount AS first_year, b.amount AS second_year
      FROM (
        SELECT ${group}, EXTRACT(YEAR FROM o_orderdate) AS order_year,
          ${measure.function}(o_totalprice) AS amount
        FROM orders
        WHERE o_totalprice > ${floor}
        GROUP BY ${group}, EXTRACT(YEAR FROM o_orderdate)
      ) AS a
      JOIN (
        SELECT ${group}, EXTRACT(YEAR FROM o_orderdate) AS order_year,
          ${measure.function}(o_totalprice) AS amount
        FROM orders
        WHERE o_totalprice > ${floor}
        GROUP BY ${group}, EXTRACT(YEAR FROM o_orderdate)
      ) AS b ON b.${group} = a.${group}
      WHERE a.order_year = ${years.first} AND b.order_year = ${years.second}
    reference_query: |
      SELECT ${group},
        ${measure.function}(o_totalprice) FILTER (WHERE o_orderdate < DATE '${years.second}-01-01') AS first_year,
        ${measure.function}(o_totalprice) FILTER (WHERE o_orderdate >= DATE '${years.second}-01-01') AS second_year
      FROM orders
      WHERE o_orderdate >= DATE '${years.first}-01-01'
        AND o_orderdate < DATE '${years.after}-01-01'
        AND o_totalprice > ${floor}
      GROUP BY ${group}
      HAVING MIN(o_orderdate) < DATE '${years.second}-01-01'
        AND MAX(o_orderdate) >= DATE '${years.second}-01-01'
    parameters:
      group: [o_orderpriority, o_custkey]
      years:
        - {first: 1995, second: 1996, after: 1997}
        - {first: 1992, second: 1993, after: 1994}
        - {first: 1993, second: 1994, after: 1995}
        - {first: 1994, second: 1995, after: 1996}
        - {first: 1996, second: 1997, after: 1998}
      floor: {from: 10000, to: 80000, step: 10000}
      measure:
        - {words: total price, function: SUM}
        - {words: highest price, function: MAX}
        - {words: number of orders, function: COUNT}

  - task_id: tpch_idle_customers
    name: Customers without a recent order
    difficulty: medium
    task_description: >-
      List the customers outside the ${segment} segment who have placed no order since ${since}.
    slow_query: |
      SELECT c.c_custkey, c.${label}
      FROM customer c
      LEFT JOIN orders o ON o.o_custkey = c.c_custkey AND o.o_orderdate >= DATE '${since}'
      LEFT JOIN lineitem l ON l.l_orderkey = o.o_orderkey
      WHERE c.c_mktsegment <> '${segment}'
      GROUP BY c.c_custkey, c.${label}
      HAVING COUNT(o.o_orderkey) = 0
    reference_query: |
      SELECT c.c_custkey, c.${label}
      FROM customer c
      WHERE c.c_mktsegment <> '${segment}'
        AND NOT EXISTS (
          SELECT 1 FROM orders o WHERE o.o_custkey = c.c_custkey AND o.o_orderdate >= DATE '${since}')
    parameters:
      label: [c_name, c_acctbal, c_phone]
      segment: [BUILDING, AUTOMOBILE, FURNITURE, HOUSEHOLD, MACHINERY]
      since: {from: 1995-01-01, to: 1997-01-01, step: 45}

  - task_id: tpch_price_bands
    name: Orders in three price bands
    difficulty: hard
    task_description: >-
      Count the orders with the status ${status} that cost less than ${low}, from ${low} to less than
      ${high}, and ${high} or more. A band without orders is listed with a count of 0.
    slow_query: |
      SELECT 'low' AS band, COUNT(*) AS order_count
      FROM orders WHERE o_orderstatus = '${status}' AND o_totalprice < ${low}
      UNION ALL
      SELECT 'middle', COUNT(*)
      FROM orders WHERE o_orderstatus = '${status}' AND o_totalprice >= ${low} AND o_totalprice < ${high}
      UNION ALL
      SELECT 'high', COUNT(*)
      FROM orders WHERE o_orderstatus = '${status}' AND o_totalprice >= ${high}
    reference_query: |
      WITH counts AS (
        SELECT COUNT(*) FILTER (WHERE o_totalprice < ${low}) AS cheap,
          COUNT(*) FILTER (WHERE o_totalprice >= ${low} AND o_totalprice < ${high}) AS middling,
          COUNT(*) FILTER (WHERE o_totalprice >= ${high}) AS dear
        FROM orders
        WHERE o_orderstatus = '${status}'
      )
      SELECT b.band,
        CASE b.band WHEN 'low' THEN c.cheap WHEN 'middle' THEN c.middling ELSE c.dear END AS order_count
      FROM counts c
      CROSS JOIN (VALUES ('low'), ('middle'), ('high')) AS b (band)
    traps:
      - |
        SELECT band, COUNT(*) AS order_count FROM (
          SELECT CASE WHEN o_totalprice < ${low} THEN 'low'
            WHEN o_totalprice < ${high} THEN 'middle' ELSE 'high' END AS band
          FROM orders WHERE o_orderstatus = '${status}') AS banded
        GROUP BY band
    parameters:
      status: [F, O, P]
      low: {from: 20000, to: 90000, step: 10000}
      high: {from: 120000, to: 200000, step: 10000}

  - task_id: tpch_priority_summary
    name: A month of orders by priority
    difficulty: medium
    already_good: true
    task_description: >-
      By ${group}, count the orders placed in the ${days} days from ${day}, and the customers who
      placed them.
    slow_query: |
      SELECT ${group}, COUNT(*) AS order_count, COUNT(DISTINCT o_custkey) AS customer_count
      FROM orders
      WHERE o_orderdate >= DATE '${day}' AND o_orderdate < DATE '${day}' + ${days}
      GROUP BY ${group}
    traps:
      - |
        SELECT ${group}, COUNT(*) AS order_count, COUNT(o_custkey) AS customer_count FROM orders
        WHERE o_orderdate >= DATE '${day}' AND o_orderdate < DATE '${day}' + ${days} GROUP BY ${group}
    parameters:
      group: [o_orderpriority, o_orderstatus]
      days: [30, 60, 90]
      day: {from: 1992-06-01, to: 1998-03-01, step: 60}
