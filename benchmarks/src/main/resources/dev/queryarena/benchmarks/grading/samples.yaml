# Model-written answers at seed 0, made with the references in view. They show what the leaderboard
# does with good and bad SQL, and are no model's score. These tasks are those of the default bench.

easy_select_optimization:
  sample-sound: |
    SELECT DISTINCT first_name, last_name, email
    FROM customers
    WHERE id IN (SELECT customer_id FROM orders)
  # A customer comes once for each order.
  sample-flawed: |
    SELECT c.first_name, c.last_name, c.email
    FROM customers c
    JOIN orders o ON o.customer_id = c.id

medium_join_optimization:
  sample-sound: |
    SELECT c.id, c.email, COUNT(*) AS order_count, SUM(o.total) AS total_spent,
      MAX(o.ordered_on) AS last_ordered_on
    FROM customers c
    JOIN orders o ON o.customer_id = c.id
    WHERE o.status <> 'cancelled'
    GROUP BY c.id, c.email
    HAVING COUNT(*) >= 2
  # The threshold is off by one.
  sample-flawed: |
    SELECT c.id, c.email, COUNT(*) AS order_count, SUM(o.total) AS total_spent,
      MAX(o.ordered_on) AS last_ordered_on
    FROM customers c
    JOIN orders o ON o.customer_id = c.id
    WHERE o.status <> 'cancelled'
    GROUP BY c.id, c.email
    HAVING COUNT(*) > 2

hard_complex_optimization:
  sample-sound: |
    WITH sales AS (
      SELECT product_id, SUM(quantity * unit_price) AS revenue
      FROM order_items
      GROUP BY product_id
    ), ranked AS (
      SELECT p.category, p.name, s.revenue,
        RANK() OVER (PARTITION BY p.category ORDER BY s.revenue DESC) AS category_rank
      FROM sales s
      JOIN products p ON p.id = s.product_id
    )
    SELECT category, name, revenue, category_rank
    FROM ranked
    WHERE category_rank <= 3
    ORDER BY category, category_rank
  # Products that tie get different ranks.
  sample-flawed: |
    WITH ranked AS (
      SELECT p.category, p.name, SUM(i.quantity * i.unit_price) AS revenue,
        ROW_NUMBER() OVER (
          PARTITION BY p.category ORDER BY SUM(i.quantity * i.unit_price) DESC) AS category_rank
      FROM products p
      JOIN order_items i ON i.product_id = p.id
      GROUP BY p.id, p.category, p.name
    )
    SELECT category, name, revenue, category_rank
    FROM ranked
    WHERE category_rank <= 3
    ORDER BY category, category_rank

shop_orders_in_month:
  sample-sound: |
    SELECT id, customer_id, total, ordered_on
    FROM orders
    WHERE ordered_on BETWEEN DATE '2024-03-01' AND DATE '2024-03-31'
      AND status <> 'cancelled'
    ORDER BY ordered_on, id
  # It adds an index instead of rewriting.
  sample-flawed: |
    CREATE INDEX orders_by_status ON orders (status, ordered_on);
    SELECT id, customer_id, total, ordered_on
    FROM orders
    WHERE ordered_on BETWEEN DATE '2024-03-01' AND DATE '2024-03-31'
      AND status <> 'cancelled'
    ORDER BY ordered_on, id

shop_status_counts:
  # Right, but only half way: it still reads the table twice.
  sample-sound: |
    SELECT COUNT(CASE WHEN status = 'delivered' THEN 1 END) AS delivered,
      COUNT(CASE WHEN status = 'shipped' THEN 1 END) AS shipped,
      COUNT(CASE WHEN status = 'cancelled' THEN 1 END) AS cancelled,
      (SELECT SUM(p.total) FROM orders p WHERE p.status = 'paid' AND p.total > 10) AS paid_sum
    FROM orders
    WHERE total > 10
  # With no paid order the sum is 0, not NULL.
  sample-flawed: |
    SELECT COUNT(*) FILTER (WHERE status = 'delivered') AS delivered,
      COUNT(*) FILTER (WHERE status = 'shipped') AS shipped,
      COUNT(*) FILTER (WHERE status = 'cancelled') AS cancelled,
      SUM(CASE WHEN status = 'paid' THEN total ELSE 0 END) AS paid_sum
    FROM orders
    WHERE total > 10

shop_latest_orders:
  sample-sound: |
    SELECT customer_id, id, ordered_on
    FROM (
      SELECT customer_id, id, ordered_on,
        RANK() OVER (PARTITION BY customer_id ORDER BY ordered_on DESC, id DESC) AS place
      FROM orders
      WHERE status <> 'cancelled'
    ) AS numbered
    WHERE place <= 2
  # Cancelled orders take up places before they are dropped.
  sample-flawed: |
    SELECT customer_id, id, ordered_on
    FROM (
      SELECT customer_id, id, ordered_on, status,
        ROW_NUMBER() OVER (PARTITION BY customer_id ORDER BY ordered_on DESC, id DESC) AS place
      FROM orders
    ) AS numbered
    WHERE place <= 2 AND status <> 'cancelled'

tpch_needless_joins:
  # Right, but one needless join is left.
  sample-sound: |
    SELECT o.o_orderpriority, COUNT(*) AS order_count, SUM(o.o_totalprice) AS total_price
    FROM orders o
    JOIN customer c ON c.c_custkey = o.o_custkey
    WHERE o.o_orderdate >= DATE '1997-09-01'
    GROUP BY o.o_orderpriority
  # There is no such column.
  sample-flawed: |
    SELECT o_orderpriority, COUNT(*) AS order_count, SUM(o_total_price) AS total_price
    FROM orders
    WHERE o_orderdate >= DATE '1997-09-01'
    GROUP BY o_orderpriority

tpch_richest_customers:
  sample-sound: |
    SELECT c.c_custkey, c.c_name, c.c_acctbal,
      (SELECT COUNT(*) FROM orders o WHERE o.o_custkey = c.c_custkey) AS order_count,
      (SELECT SUM(o.o_totalprice) FROM orders o WHERE o.o_custkey = c.c_custkey) AS total_price
    FROM (
      SELECT c_custkey, c_name, c_acctbal
      FROM customer
      WHERE c_mktsegment <> 'BUILDING'
      ORDER BY c_acctbal DESC, c_custkey
      LIMIT 3
    ) AS c
    ORDER BY c.c_acctbal DESC, c.c_custkey
  # COUNT(*) counts the empty side of the outer join.
  sample-flawed: |
    WITH chosen AS (
      SELECT c_custkey, c_name, c_acctbal
      FROM customer
      WHERE c_mktsegment <> 'BUILDING'
      ORDER BY c_acctbal DESC, c_custkey
      LIMIT 3
    )
    SELECT c.c_custkey, c.c_name, c.c_acctbal, COUNT(*) AS order_count,
      SUM(o.o_totalprice) AS total_price
    FROM chosen c
    LEFT JOIN orders o ON o.o_custkey = c.c_custkey
    GROUP BY c.c_custkey, c.c_name, c.c_acctbal
    ORDER BY c.c_acctbal DESC, c.c_custkey

imdb_distinct_over_joins:
  sample-sound: |
    SELECT t.id, t.title
    FROM title t
    WHERE t.production_year >= 2005
      AND t.id IN (SELECT ci.movie_id FROM cast_info ci WHERE ci.role_id <= 6)
      AND t.id IN (SELECT mc.movie_id FROM movie_companies mc WHERE mc.company_type_id <= 2)
  # It takes for granted that every title has a cast.
  sample-flawed: |
    SELECT t.id, t.title
    FROM title t
    WHERE t.production_year >= 2005
      AND EXISTS (SELECT 1 FROM movie_companies mc
                  WHERE mc.movie_id = t.id AND mc.company_type_id <= 2)

fleet_readings_on_day:
  sample-sound: |
    SELECT device_id, COUNT(*) AS reading_count, MAX(temperature) AS warmest
    FROM readings
    WHERE taken_at >= TIMESTAMP '2024-01-02 00:00:00' AND taken_at < TIMESTAMP '2024-01-03 00:00:00'
    GROUP BY device_id
  # BETWEEN takes in the next midnight.
  sample-flawed: |
    SELECT device_id, COUNT(*) AS reading_count, MAX(temperature) AS warmest
    FROM readings
    WHERE taken_at BETWEEN TIMESTAMP '2024-01-02 00:00:00' AND TIMESTAMP '2024-01-03 00:00:00'
    GROUP BY device_id

fleet_sudden_changes:
  # Right, but it filters the devices too late.
  sample-sound: |
    SELECT device_id, taken_at, rise
    FROM (
      SELECT device_id, taken_at,
        temperature - LAG(temperature) OVER (PARTITION BY device_id ORDER BY taken_at) AS rise
      FROM readings
    ) AS changes
    WHERE device_id BETWEEN 5 AND 16 AND rise > 20
  # A device's first reading is compared with another device's last.
  sample-flawed: |
    SELECT device_id, taken_at, rise
    FROM (
      SELECT device_id, taken_at,
        temperature - LAG(temperature) OVER (ORDER BY device_id, taken_at) AS rise
      FROM readings
      WHERE device_id BETWEEN 5 AND 16
    ) AS changes
    WHERE rise > 20

fleet_moving_window:
  # Right, and an index now bounds the subquery, but it still runs for each row.
  sample-sound: |
    SELECT h.device_id, h.day_no,
      (SELECT MIN(w.signal_dbm)
       FROM heartbeats w
       WHERE w.device_id = h.device_id AND w.day_no BETWEEN h.day_no - 2 AND h.day_no) AS weakest
    FROM heartbeats h
    WHERE h.device_id BETWEEN 10 AND 15
  # Two rows back is more than two days back where days are missing.
  sample-flawed: |
    SELECT device_id, day_no,
      MIN(signal_dbm) OVER (
        PARTITION BY device_id ORDER BY day_no ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS weakest
    FROM heartbeats
    WHERE device_id BETWEEN 10 AND 15
