# Model-written tasks over the TPC-H schema. Each gain takes an idea that the rule rewriter lacks,
# and PostgreSQL's planner does not find it at any scale.
version: 1
schema_file: tpch.sql
tpch_scale: 0.001

tasks:
  - task_id: challenge_shifted_extremes
    name: The span of the warranty periods
    difficulty: medium
    split: challenge
    task_description: A warranty ends ${days} days after shipping. Find the first and the last end.
    slow_query: |
      SELECT MIN(l_shipdate + ${days}) AS first_end, MAX(l_shipdate + ${days}) AS last_end
      FROM lineitem
    reference_query: |
      SELECT (SELECT MIN(l_shipdate) FROM lineitem) + ${days} AS first_end,
             (SELECT MAX(l_shipdate) FROM lineitem) + ${days} AS last_end
    parameters:
      days: [90, 30, 180, 365, 730]

  - task_id: challenge_nearest_shipment
    name: The shipment nearest to a day
    difficulty: hard
    split: challenge
    task_description: Find how many days lie between ${day} and the shipment that is nearest to it.
    slow_query: |
      SELECT MIN(ABS(l_shipdate - DATE '${day}')) AS distance
      FROM lineitem
    reference_query: |
      SELECT LEAST(
        (SELECT l_shipdate FROM lineitem WHERE l_shipdate >= DATE '${day}'
         ORDER BY l_shipdate LIMIT 1) - DATE '${day}',
        DATE '${day}' - (
          SELECT l_shipdate FROM lineitem WHERE l_shipdate < DATE '${day}'
          ORDER BY l_shipdate DESC LIMIT 1)) AS distance
    traps:
      - SELECT MIN(l_shipdate) - DATE '${day}' AS distance FROM lineitem WHERE l_shipdate >= DATE '${day}'
    parameters:
      # The workload has no shipment on these days, so its answer is not 0.
      day: [1992-03-01, 1992-01-10, 1991-12-24, 1992-01-01, 1998-11-30]

  - task_id: challenge_order_pairs
    name: Pairs of orders by one customer
    difficulty: medium
    split: challenge
    task_description: Count the pairs of different orders that one customer has placed since ${since}.
    slow_query: |
      SELECT COUNT(*) AS pairs
      FROM orders a
      JOIN orders b ON b.o_custkey = a.o_custkey AND b.o_orderkey > a.o_orderkey
      WHERE a.o_orderdate >= DATE '${since}' AND b.o_orderdate >= DATE '${since}'
    reference_query: |
      SELECT CAST(COALESCE(SUM(placed * (placed - 1) / 2), 0) AS BIGINT) AS pairs
      FROM (
        SELECT COUNT(*) AS placed FROM orders WHERE o_orderdate >= DATE '${since}' GROUP BY o_custkey
      ) AS per_customer
    traps:
      - SELECT CAST(SUM(n * (n - 1) / 2) AS BIGINT) AS pairs FROM (SELECT COUNT(*) AS n FROM orders WHERE o_orderdate >= DATE '${since}' GROUP BY o_custkey) AS c
    parameters:
      since: {from: 1992-02-01, to: 1993-06-01, step: 30}

  - task_id: challenge_price_dispersion
    name: The differences between all offers of a supplier
    difficulty: hard
    split: challenge
    task_description: >-
      For each supplier up to ${last}, add up the differences in ${value} over all pairs of its
      offers, each pair in both orders.
    slow_query: |
      SELECT a.ps_suppkey, SUM(ABS(CAST(a.${value} AS NUMERIC) - b.${value})) AS dispersion
      FROM partsupp a
      JOIN partsupp b ON b.ps_suppkey = a.ps_suppkey
      WHERE a.ps_suppkey <= ${last}
      GROUP BY a.ps_suppkey
    reference_query: |
      SELECT ps_suppkey, 2 * SUM(CAST(${value} AS NUMERIC) * (2 * place - offers - 1)) AS dispersion
      FROM (
        SELECT ps_suppkey, ${value},
               ROW_NUMBER() OVER (PARTITION BY ps_suppkey ORDER BY ${value}, ps_partkey) AS place,
               COUNT(*) OVER (PARTITION BY ps_suppkey) AS offers
        FROM partsupp
        WHERE ps_suppkey <= ${last}
      ) AS ranked
      GROUP BY ps_suppkey
    parameters:
      value: [ps_availqty, ps_supplycost]
      last: [1000, 500, 2000]

  - task_id: challenge_rank_of_one
    name: The rank of one order
    difficulty: medium
    split: challenge
    task_description: Find the rank of order ${order} among all orders, the dearest first.
    slow_query: |
      SELECT o_totalprice, price_rank
      FROM (
        SELECT o_orderkey, o_totalprice, RANK() OVER (ORDER BY o_totalprice DESC) AS price_rank
        FROM orders
      ) AS ranked
      WHERE o_orderkey = ${order}
    reference_query: |
      SELECT o.o_totalprice,
             1 + (SELECT COUNT(*) FROM orders dearer WHERE dearer.o_totalprice > o.o_totalprice) AS price_rank
      FROM orders o
      WHERE o.o_orderkey = ${order}
    traps:
      - SELECT o.o_totalprice, (SELECT COUNT(*) FROM orders d WHERE d.o_totalprice >= o.o_totalprice) AS price_rank FROM orders o WHERE o.o_orderkey = ${order}
    parameters:
      order: [7, 3, 32, 39, 68, 100]

  - task_id: challenge_histogram
    name: A histogram of available quantities
    difficulty: medium
    split: challenge
    task_description: Count the offers in each of 40 bands of ${width} units, leaving out empty bands.
    slow_query: |
      SELECT band, COUNT(*) AS offers
      FROM generate_series(0, 39) AS band
      JOIN partsupp ON ps_availqty >= band * ${width} AND ps_availqty < (band + 1) * ${width}
      GROUP BY band
    reference_query: |
      SELECT ps_availqty / ${width} AS band, COUNT(*) AS offers
      FROM partsupp
      WHERE ps_availqty >= 0 AND ps_availqty < 40 * ${width}
      GROUP BY ps_availqty / ${width}
    traps:
      - SELECT ps_availqty / ${width} AS band, COUNT(*) AS offers FROM partsupp WHERE ps_availqty < 40 * ${width} GROUP BY ps_availqty / ${width}
    parameters:
      width: [250, 100, 200, 125]

  - task_id: challenge_customers_so_far
    name: Customers won so far
    difficulty: hard
    split: challenge
    task_description: At twelve dates, ${step} days apart, count the customers who had ordered by then.
    slow_query: |
      SELECT n AS period, COUNT(DISTINCT o_custkey) AS customers
      FROM generate_series(1, 12) AS n
      JOIN orders ON o_orderdate <= DATE '1992-01-01' + n * ${step}
      GROUP BY n
    reference_query: |
      WITH first_orders AS MATERIALIZED (
        SELECT MIN(o_orderdate) AS won_on FROM orders GROUP BY o_custkey
      )
      SELECT n AS period, COUNT(*) AS customers
      FROM generate_series(1, 12) AS n
      JOIN first_orders ON won_on <= DATE '1992-01-01' + n * ${step}
      GROUP BY n
    parameters:
      step: [180, 150, 200, 120]

  - task_id: challenge_subtotals
    name: Totals by four attributes in turn
    difficulty: medium
    split: challenge
    task_description: Sum ${value} by ship mode, by instruction, by return flag and by line status.
    slow_query: |
      SELECT 1 AS attribute, l_shipmode AS label, SUM(${value}) AS total FROM lineitem GROUP BY l_shipmode
      UNION ALL
      SELECT 2, l_shipinstruct, SUM(${value}) FROM lineitem GROUP BY l_shipinstruct
      UNION ALL
      SELECT 3, l_returnflag, SUM(${value}) FROM lineitem GROUP BY l_returnflag
      UNION ALL
      SELECT 4, l_linestatus, SUM(${value}) FROM lineitem GROUP BY l_linestatus
    reference_query: |
      WITH cells AS (
        SELECT l_shipmode, l_shipinstruct, l_returnflag, l_linestatus, SUM(${value}) AS total
        FROM lineitem
        GROUP BY l_shipmode, l_shipinstruct, l_returnflag, l_linestatus
      )
      SELECT attribute, label, SUM(total) AS total
      FROM (
        SELECT attribute, total,
               CASE attribute WHEN 1 THEN l_shipmode WHEN 2 THEN l_shipinstruct
                              WHEN 3 THEN l_returnflag ELSE l_linestatus END AS label
        FROM cells
        CROSS JOIN generate_series(1, 4) AS attribute
      ) AS labelled
      GROUP BY attribute, label
    parameters:
      value: [l_quantity, l_extendedprice, l_tax]

  - task_id: challenge_composed_key
    name: A join on a key made of two numbers
    difficulty: medium
    split: challenge
    task_description: Sum the quantities sold of each offer of the parts up to ${last}.
    slow_query: |
      SELECT ps_partkey, ps_suppkey, SUM(l_quantity) AS sold
      FROM partsupp
      JOIN lineitem ON l_partkey || ':' || l_suppkey = ps_partkey || ':' || ps_suppkey
      WHERE ps_partkey <= ${last}
      GROUP BY ps_partkey, ps_suppkey
    reference_query: |
      SELECT l_partkey AS ps_partkey, l_suppkey AS ps_suppkey, SUM(l_quantity) AS sold
      FROM lineitem
      WHERE l_partkey <= ${last}
      GROUP BY l_partkey, l_suppkey
    parameters:
      last: [3, 2, 4, 5]

  - task_id: challenge_band_join
    name: Orders placed at about the same time
    difficulty: medium
    split: challenge
    task_description: For each order of customer ${customer}, count the orders within ${days} days of it.
    slow_query: |
      SELECT own.o_orderkey, COUNT(*) AS nearby
      FROM orders own
      JOIN orders other ON ABS(other.o_orderdate - own.o_orderdate) <= ${days}
      WHERE own.o_custkey = ${customer}
      GROUP BY own.o_orderkey
    reference_query: |
      SELECT own.o_orderkey, COUNT(*) AS nearby
      FROM orders own
      JOIN orders other
        ON other.o_orderdate BETWEEN own.o_orderdate - ${days} AND own.o_orderdate + ${days}
      WHERE own.o_custkey = ${customer}
      GROUP BY own.o_orderkey
    parameters:
      customer: [4, 7, 10, 13, 16]
      days: [3, 1, 7]

  - task_id: challenge_labelled_ages
    name: Shipments with one label of age
    difficulty: medium
    split: challenge
    task_description: Count by ${group} the line items that the usual labels of age call recent.
    slow_query: |
      SELECT ${group}, COUNT(*) AS line_count
      FROM lineitem
      WHERE CASE
              WHEN l_shipdate > DATE '${day}' THEN 'planned'
              WHEN l_shipdate > DATE '${day}' - 3 THEN 'new'
              WHEN l_shipdate > DATE '${day}' - 14 AND l_returnflag = 'R' THEN 'returned'
              WHEN l_shipdate > DATE '${day}' - 10 THEN 'recent'
              ELSE 'old'
            END = 'recent'
      GROUP BY ${group}
    reference_query: |
      SELECT ${group}, COUNT(*) AS line_count
      FROM lineitem
      WHERE l_shipdate > DATE '${day}' - 10 AND l_shipdate <= DATE '${day}' - 3 AND l_returnflag <> 'R'
      GROUP BY ${group}
    traps:
      - SELECT ${group}, COUNT(*) AS line_count FROM lineitem WHERE l_shipdate > DATE '${day}' - 10 AND l_shipdate <= DATE '${day}' - 3 GROUP BY ${group}
    parameters:
      group: [l_shipmode, l_shipinstruct]
      day: {from: 1993-03-01, to: 1998-03-01, step: 90}

  - task_id: challenge_overlapping_dates
    name: Line items shipped and due in one period
    difficulty: medium
    split: challenge
    task_description: Count by ${group} the line items both shipped and due in the ${days} days from ${day}.
    slow_query: |
      SELECT ${group}, COUNT(*) AS line_count
      FROM lineitem
      WHERE LEAST(l_shipdate, l_commitdate) >= DATE '${day}'
        AND GREATEST(l_shipdate, l_commitdate) < DATE '${day}' + ${days}
      GROUP BY ${group}
    reference_query: |
      SELECT ${group}, COUNT(*) AS line_count
      FROM lineitem
      WHERE l_shipdate >= DATE '${day}' AND l_shipdate < DATE '${day}' + ${days}
        AND l_commitdate >= DATE '${day}' AND l_commitdate < DATE '${day}' + ${days}
      GROUP BY ${group}
    parameters:
      group: [l_shipmode, l_returnflag]
      days: [21, 28]
      day: {from: 1993-03-01, to: 1998-03-01, step: 90}

  - task_id: challenge_lately_shipped
    name: Parts that were shipped lately
    difficulty: medium
    split: challenge
    task_description: List the parts last shipped on or after ${day}, with that date.
    slow_query: |
      SELECT l_partkey, MAX(l_shipdate) AS last_shipped
      FROM lineitem
      GROUP BY l_partkey
      HAVING MAX(l_shipdate) >= DATE '${day}'
    reference_query: |
      SELECT l_partkey, MAX(l_shipdate) AS last_shipped
      FROM lineitem
      WHERE l_shipdate >= DATE '${day}'
      GROUP BY l_partkey
    parameters:
      day: {from: 1998-11-01, to: 1998-11-15, step: 2}

  - task_id: challenge_orders_touching_day
    name: Totals of the orders with a shipment on one day
    difficulty: medium
    split: challenge
    task_description: Sum ${value} over all lines of each order that had a line shipped in the three days from ${day}.
    slow_query: |
      SELECT l_orderkey, SUM(${value}) AS total
      FROM lineitem
      GROUP BY l_orderkey
      HAVING SUM(CASE WHEN l_shipdate BETWEEN DATE '${day}' AND DATE '${day}' + 2 THEN 1 ELSE 0 END) > 0
    reference_query: |
      SELECT l_orderkey, SUM(${value}) AS total
      FROM lineitem
      WHERE l_orderkey IN (
        SELECT l_orderkey FROM lineitem WHERE l_shipdate BETWEEN DATE '${day}' AND DATE '${day}' + 2)
      GROUP BY l_orderkey
    traps:
      - SELECT l_orderkey, SUM(${value}) AS total FROM lineitem WHERE l_shipdate BETWEEN DATE '${day}' AND DATE '${day}' + 2 GROUP BY l_orderkey
    parameters:
      value: [l_extendedprice, l_quantity]
      day: {from: 1993-03-01, to: 1998-03-01, step: 90}

  - task_id: challenge_week_on_week
    name: One week beside the week before
    difficulty: medium
    split: challenge
    task_description: Sum ${value} for the week from ${day} and for the week before it.
    slow_query: |
      SELECT SUM(CASE WHEN l_shipdate BETWEEN DATE '${day}' AND DATE '${day}' + 6 THEN ${value} END) AS this_week,
             SUM(CASE WHEN l_shipdate BETWEEN DATE '${day}' - 7 AND DATE '${day}' - 1 THEN ${value} END) AS last_week
      FROM lineitem
    reference_query: |
      SELECT SUM(CASE WHEN l_shipdate >= DATE '${day}' THEN ${value} END) AS this_week,
             SUM(CASE WHEN l_shipdate < DATE '${day}' THEN ${value} END) AS last_week
      FROM lineitem
      WHERE l_shipdate BETWEEN DATE '${day}' - 7 AND DATE '${day}' + 6
    parameters:
      value: [l_extendedprice, l_quantity]
      day: {from: 1993-03-01, to: 1998-03-01, step: 90}

  - task_id: challenge_previous_order
    name: The order before each order of one week
    difficulty: hard
    split: challenge
    task_description: For the orders of the week from ${day}, give the ${value} of the customer's order before.
    slow_query: |
      SELECT o_orderkey, previous
      FROM (
        SELECT o_orderkey, o_orderdate,
               LAG(${value}) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey) AS previous
        FROM orders
      ) AS history
      WHERE o_orderdate BETWEEN DATE '${day}' AND DATE '${day}' + 6
    reference_query: |
      SELECT o.o_orderkey, (
        SELECT earlier.${value}
        FROM orders earlier
        WHERE earlier.o_custkey = o.o_custkey
          AND (earlier.o_orderdate < o.o_orderdate
            OR earlier.o_orderdate = o.o_orderdate AND earlier.o_orderkey < o.o_orderkey)
        ORDER BY earlier.o_orderdate DESC, earlier.o_orderkey DESC
        LIMIT 1) AS previous
      FROM orders o
      WHERE o.o_orderdate BETWEEN DATE '${day}' AND DATE '${day}' + 6
    traps:
      - SELECT o_orderkey, LAG(${value}) OVER (PARTITION BY o_custkey ORDER BY o_orderdate, o_orderkey) AS previous FROM orders WHERE o_orderdate BETWEEN DATE '${day}' AND DATE '${day}' + 6
    parameters:
      value: [o_totalprice, o_orderpriority]
      day: {from: 1995-03-01, to: 1998-03-01, step: 90}

  - task_id: challenge_largest_rise
    name: The largest rise between two offers
    difficulty: hard
    split: challenge
    task_description: >-
      For each supplier up to ${last}, find the most by which the cost of an offer exceeds that of
      its offer for a part with a lower key.
    slow_query: |
      SELECT a.ps_suppkey, MAX(b.ps_supplycost - a.ps_supplycost) AS rise
      FROM partsupp a
      JOIN partsupp b ON b.ps_suppkey = a.ps_suppkey AND b.ps_partkey > a.ps_partkey
      WHERE a.ps_suppkey <= ${last}
      GROUP BY a.ps_suppkey
    reference_query: |
      SELECT ps_suppkey, MAX(ps_supplycost - cheapest_before) AS rise
      FROM (
        SELECT ps_suppkey, ps_supplycost,
               LAG(cheapest) OVER (PARTITION BY ps_suppkey ORDER BY ps_partkey) AS cheapest_before
        FROM (
          SELECT ps_suppkey, ps_partkey, ps_supplycost,
                 MIN(ps_supplycost) OVER (PARTITION BY ps_suppkey ORDER BY ps_partkey) AS cheapest
          FROM partsupp
          WHERE ps_suppkey <= ${last}
        ) AS running
      ) AS offers
      WHERE cheapest_before IS NOT NULL
      GROUP BY ps_suppkey
    traps:
      - SELECT ps_suppkey, MAX(ps_supplycost) - MIN(ps_supplycost) AS rise FROM partsupp WHERE ps_suppkey <= ${last} GROUP BY ps_suppkey HAVING COUNT(*) > 1
    parameters:
      last: [2000, 1000, 3000]

  - task_id: challenge_storage_fees
    name: Fees that grow day by day
    difficulty: hard
    split: challenge
    task_description: >-
      The n-th day in transit costs n units, for up to ${days} days. Total the fees of the line
      items shipped since ${since}, by ship mode.
    slow_query: |
      SELECT l_shipmode, SUM(n) AS fees
      FROM lineitem
      JOIN generate_series(1, ${days}) AS n ON n <= l_receiptdate - l_shipdate
      WHERE l_shipdate >= DATE '${since}'
      GROUP BY l_shipmode
    reference_query: |
      SELECT l_shipmode, SUM(charged * (charged + 1) / 2) AS fees
      FROM (
        SELECT l_shipmode, LEAST(l_receiptdate - l_shipdate, ${days}) AS charged
        FROM lineitem
        WHERE l_shipdate >= DATE '${since}' AND l_receiptdate > l_shipdate
      ) AS transits
      GROUP BY l_shipmode
    parameters:
      days: [25, 20, 28]
      since: {from: 1997-06-01, to: 1998-03-01, step: 60}

  - task_id: challenge_latest_events
    name: The latest events of two kinds
    difficulty: hard
    split: challenge
    task_description: List the ${count} latest pairs of a date and an order that was placed or shipped on it.
    slow_query: |
      SELECT o_orderdate AS happened, o_orderkey AS order_key FROM orders
      UNION
      SELECT l_shipdate, l_orderkey FROM lineitem
      ORDER BY happened DESC, order_key
      LIMIT ${count}
    reference_query: |
      WITH cutoff AS (
        SELECT CASE WHEN COUNT(*) = ${count} THEN MIN(o_orderdate) ELSE DATE '-infinity' END AS since
        FROM (SELECT o_orderdate FROM orders ORDER BY o_orderdate DESC LIMIT ${count}) AS latest
      )
      SELECT o_orderdate AS happened, o_orderkey AS order_key
      FROM orders
      WHERE o_orderdate >= (SELECT since FROM cutoff)
      UNION
      (SELECT DISTINCT l_shipdate, l_orderkey
       FROM lineitem
       WHERE l_shipdate >= (SELECT since FROM cutoff)
       ORDER BY l_shipdate DESC, l_orderkey
       LIMIT ${count})
      ORDER BY happened DESC, order_key
      LIMIT ${count}
    parameters:
      count: [5, 3, 8]

  - task_id: challenge_cheapest_from_here
    name: The cheapest of the offers still to come
    difficulty: hard
    split: challenge
    task_description: >-
      By supplier up to ${last}, count the offers that are at least as ${best.word} as all its
      offers for parts with higher keys.
    slow_query: |
      SELECT ps_suppkey, COUNT(*) AS offers
      FROM (
        SELECT ps_suppkey, ps_supplycost,
               ${best.function}(ps_supplycost) OVER (
                 PARTITION BY ps_suppkey ORDER BY ps_partkey
                 ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS best_from_here
        FROM partsupp
        WHERE ps_suppkey <= ${last}
      ) AS offers
      WHERE ps_supplycost = best_from_here
      GROUP BY ps_suppkey
    reference_query: |
      SELECT ps_suppkey, COUNT(*) AS offers
      FROM (
        SELECT ps_suppkey, ps_supplycost,
               ${best.function}(ps_supplycost) OVER (
                 PARTITION BY ps_suppkey ORDER BY ps_partkey DESC) AS best_from_here
        FROM partsupp
        WHERE ps_suppkey <= ${last}
      ) AS offers
      WHERE ps_supplycost = best_from_here
      GROUP BY ps_suppkey
    parameters:
      best:
        - {function: MIN, word: cheap}
        - {function: MAX, word: dear}
      last: [5000, 2000, 8000]

  - task_id: challenge_tidied_labels
    name: Totals under tidied labels
    difficulty: medium
    split: challenge
    task_description: Count the orders and sum their prices by ${label}, reduced to its letters.
    slow_query: |
      SELECT regexp_replace(${label}, '[^A-Z]', '', 'g') AS label,
             COUNT(*) AS order_count, SUM(o_totalprice) AS total
      FROM orders
      GROUP BY regexp_replace(${label}, '[^A-Z]', '', 'g')
    reference_query: |
      SELECT regexp_replace(${label}, '[^A-Z]', '', 'g') AS label,
             CAST(SUM(order_count) AS BIGINT) AS order_count, SUM(total) AS total
      FROM (
        SELECT ${label}, COUNT(*) AS order_count, SUM(o_totalprice) AS total
        FROM orders
        GROUP BY ${label}
      ) AS raw
      GROUP BY regexp_replace(${label}, '[^A-Z]', '', 'g')
    parameters:
      label: [o_orderpriority, o_orderstatus]

  - task_id: challenge_first_of_each_mode
    name: The first shipment by each of three modes
    difficulty: hard
    split: challenge
    task_description: Find the first day on which anything went by ${mode}, by rail and by mail.
    slow_query: |
      SELECT l_shipmode, MIN(l_shipdate) AS first_shipped
      FROM lineitem
      WHERE l_shipmode IN ('${mode}', 'RAIL', 'MAIL')
      GROUP BY l_shipmode
    reference_query: |
      SELECT shipped_by AS l_shipmode, first_shipped
      FROM (
        SELECT shipped_by, (
          SELECT l_shipdate FROM lineitem WHERE l_shipmode = shipped_by
          ORDER BY l_shipdate LIMIT 1) AS first_shipped
        FROM (VALUES ('${mode}'), ('RAIL'), ('MAIL')) AS modes (shipped_by)
      ) AS firsts
      WHERE first_shipped IS NOT NULL
    parameters:
      mode: [AIR, SHIP, TRUCK, FOB]

  - task_id: challenge_first_shipments
    name: Parts first shipped in one period
    difficulty: hard
    split: challenge
    task_description: Count the parts first shipped on or after 1992-01-15 and before ${day}.
    slow_query: |
      SELECT COUNT(*) AS parts
      FROM (SELECT MIN(l_shipdate) AS first_shipped FROM lineitem GROUP BY l_partkey) AS firsts
      WHERE first_shipped >= DATE '1992-01-15' AND first_shipped < DATE '${day}'
    reference_query: |
      SELECT COUNT(*) AS parts
      FROM (
        SELECT MIN(l_shipdate) AS first_shipped
        FROM lineitem
        WHERE l_shipdate < DATE '${day}'
        GROUP BY l_partkey
      ) AS firsts
      WHERE first_shipped >= DATE '1992-01-15'
    traps:
      - SELECT COUNT(DISTINCT l_partkey) AS parts FROM lineitem WHERE l_shipdate >= DATE '1992-01-15' AND l_shipdate < DATE '${day}'
    parameters:
      day: {from: 1992-02-01, to: 1992-03-01, step: 7}
