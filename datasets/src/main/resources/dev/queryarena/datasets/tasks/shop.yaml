# Model-written tasks over an online shop.
version: 1
schema_file: shop.sql

data:
  customers:
    rows: 120
    columns:
      first_name: {values: [Ada, Bruno, Chen, Dara, Emil, Fatima, Goran, Hana, Ivo, Jun, Kofi, Lena]}
      last_name: {values: [Adler, Baptiste, Costa, Diaz, Eze, Fischer, Gupta, Haddad, Ito, Jensen]}
      email: {pattern: "customer{row}@example.com"}
      city: {values: [Berlin, Lagos, Lima, Osaka, Pune, Quebec, Seville, Tunis], skew: 0.4, nulls: 0.1}
      segment: {values: [consumer, business, education], skew: 0.5}
      referrer_id: {nulls: 0.7}
      signed_up_on: {min: 2021-01-01, max: 2022-12-31, sequence: true}
  products:
    rows: 80
    columns:
      name: {pattern: "{Basic|Compact|Classic|Deluxe|Travel} {lamp|kettle|atlas|racket|drill|kite} {row}"}
      category: {values: [books, garden, kitchen, sports, tools, toys], sequence: true}
      price: {min: 4.50, max: 240, step: 2.50, skew: 0.5}
      stock: {min: 0, max: 200, step: 5}
  orders:
    rows: 800
    columns:
      customer_id: {skew: 0.6, coverage: 0.85}
      status: {values: [delivered, shipped, paid, cancelled], skew: 0.6}
      total: {min: 5, max: 900, step: 2.50, skew: 0.7}
      ordered_on: {min: 2023-01-01, max: 2024-12-31, sequence: true}
      shipped_on: {after: ordered_on, min: 0, max: 12, nulls: 0.2}
  order_items:
    rows: 2000
    columns:
      order_id: {coverage: 0.98}
      product_id: {skew: 0.5, coverage: 0.9}
      quantity: {min: 1, max: 8, skew: 1}
      unit_price: {min: 4.50, max: 240, step: 2.50, skew: 0.5}
  reviews:
    rows: 500
    columns:
      product_id: {skew: 0.6, coverage: 0.85}
      customer_id: {skew: 0.6, coverage: 0.6, nulls: 0.1}
      rating: {values: [5, 4, 3, 2, 1], skew: 0.5}
      written_on: {min: 2023-01-01, max: 2024-12-31}

tasks:
  - task_id: easy_select_optimization
    name: Customers who have ordered
    difficulty: easy
    task_description: >-
      List the distinct ${shown.words} of the customers who have placed at least one
      order${which.words}.
    hints:
      - Select only the columns that the result needs, instead of SELECT *.
      - A subquery that only passes its rows on can go.
      - Does the result depend on order_items at all?
    slow_query: |
      SELECT DISTINCT ${shown.sql}
      FROM (
        SELECT *
        FROM (SELECT * FROM customers) AS ${inner}
        WHERE (
          SELECT COUNT(*)
          FROM (SELECT * FROM orders${which.sql}) AS o
          LEFT JOIN order_items i ON i.order_id = o.id
          WHERE o.customer_id = ${inner}.id
        ) > 0
      ) AS buyers
    reference_query: |
      SELECT ${shown.distinct}${shown.sql}
      FROM customers
      WHERE id IN (SELECT customer_id FROM orders${which.sql})
    parameters:
      shown:
        - {words: names and email addresses, sql: "first_name, last_name, email", distinct: ""}
        - {words: names, sql: "first_name, last_name", distinct: "DISTINCT "}
        - {words: last names and cities, sql: "last_name, city", distinct: "DISTINCT "}
        - {words: email addresses and segments, sql: "email, segment", distinct: ""}
        - {words: cities and segments, sql: "city, segment", distinct: "DISTINCT "}
        - {words: first names and sign-up dates, sql: "first_name, signed_up_on", distinct: "DISTINCT "}
      which:
        - {words: "", sql: ""}
        - {words: " that was delivered", sql: " WHERE status = 'delivered'"}
        - {words: " that was not cancelled", sql: " WHERE status <> 'cancelled'"}
        - {words: " of more than 50", sql: " WHERE total > 50"}
        - {words: " that has a shipping date", sql: " WHERE shipped_on IS NOT NULL"}
      inner: [all_customers, c, everyone]

  - task_id: medium_join_optimization
    name: Order statistics for each customer
    difficulty: medium
    task_description: >-
      For each customer with at least ${least} orders that are not ${status}, give the number of
      those orders, their sum and the ${extreme.words}.
    slow_query: |
      SELECT c.id, c.${label},
        (SELECT COUNT(*) FROM orders o
         WHERE o.customer_id = c.id AND o.status <> '${status}') AS order_count,
        (SELECT SUM(o.total) FROM orders o
         WHERE o.customer_id = c.id AND o.status <> '${status}') AS total_spent,
        (SELECT ${extreme.sql} FROM orders o
         WHERE o.customer_id = c.id AND o.status <> '${status}') AS ${extreme.name}
      FROM customers c
      WHERE (SELECT COUNT(*) FROM orders o
             WHERE o.customer_id = c.id AND o.status <> '${status}') >= ${least}
    reference_query: |
      WITH totals AS (
        SELECT o.customer_id, COUNT(*) AS order_count, SUM(o.total) AS total_spent,
          ${extreme.sql} AS ${extreme.name}
        FROM orders o
        WHERE o.status <> '${status}'
        GROUP BY o.customer_id
        HAVING COUNT(*) >= ${least}
      )
      SELECT c.id, c.${label}, t.order_count, t.total_spent, t.${extreme.name}
      FROM customers c
      JOIN totals t ON t.customer_id = c.id
    parameters:
      label: [email, last_name, first_name, city, segment]
      status: [cancelled, paid, shipped]
      least: {from: 2, to: 4}
      extreme:
        - {words: date of the latest, sql: MAX(o.ordered_on), name: last_ordered_on}
        - {words: date of the first, sql: MIN(o.ordered_on), name: first_ordered_on}
        - {words: largest total, sql: MAX(o.total), name: largest_total}
        - {words: smallest total, sql: MIN(o.total), name: smallest_total}

  - task_id: hard_complex_optimization
    name: Best-selling products of each category
    difficulty: hard
    task_description: >-
      Rank the products that have sold by ${measure.words} within their category, and give those
      of rank ${top} or better. Products that tie share a rank, and the next rank is skipped.
    slow_query: |
      SELECT category, ${label}, ${measure.name}, category_rank
      FROM (
        SELECT s.category, s.${label}, s.${measure.name},
          1 + (
            SELECT COUNT(*)
            FROM products rival
            WHERE rival.category = s.category
              AND (SELECT ${measure.sql} FROM order_items i
                   WHERE i.product_id = rival.id) > s.${measure.name}
          ) AS category_rank
        FROM (
          SELECT p.category, p.${label},
            (SELECT ${measure.sql} FROM order_items i WHERE i.product_id = p.id) AS ${measure.name}
          FROM products p
          WHERE p.id IN (SELECT product_id FROM order_items)
        ) AS s
      ) AS ${alias}
      WHERE category_rank <= ${top}
      ORDER BY category, category_rank
    reference_query: |
      WITH ranked AS (
        SELECT p.category, p.${label}, ${measure.sql} AS ${measure.name},
          RANK() OVER (PARTITION BY p.category ORDER BY ${measure.sql} DESC) AS category_rank
        FROM products p
        JOIN order_items i ON i.product_id = p.id
        GROUP BY p.id, p.category, p.${label}
      )
      SELECT category, ${label}, ${measure.name}, category_rank
      FROM ranked
      WHERE category_rank <= ${top}
      ORDER BY category, category_rank
    traps:
      - |
        WITH ranked AS (
          SELECT p.category, p.${label}, ${measure.sql} AS ${measure.name},
            DENSE_RANK() OVER (PARTITION BY p.category ORDER BY ${measure.sql} DESC) AS category_rank
          FROM products p JOIN order_items i ON i.product_id = p.id
          GROUP BY p.id, p.category, p.${label}
        )
        SELECT * FROM ranked WHERE category_rank <= ${top} ORDER BY category, category_rank
    parameters:
      measure:
        - {words: revenue, sql: SUM(i.quantity * i.unit_price), name: revenue}
        - {words: units sold, sql: SUM(i.quantity), name: units}
        - {words: the sum of the prices paid, sql: SUM(i.unit_price), name: price_sum}
        - {words: the highest price paid, sql: MAX(i.unit_price), name: best_price}
      label: [name, id, price]
      top: [3, 2, 4, 5]
      alias: [ranked, standings, r]

  - task_id: shop_orders_in_month
    name: Orders of one month
    difficulty: easy
    task_description: List the orders of ${month.words} ${year} that are not ${status}, oldest first.
    hints:
      - There is an index on ordered_on.
      - An index cannot serve a condition that wraps its column in a function.
    slow_query: |
      SELECT id, customer_id, ${shown}, ordered_on
      FROM orders
      WHERE EXTRACT(YEAR FROM ordered_on) = ${year}
        AND EXTRACT(MONTH FROM ordered_on) = ${month.number}
        AND status <> '${status}'
      ORDER BY ordered_on, id
    reference_query: |
      SELECT id, customer_id, ${shown}, ordered_on
      FROM orders
      WHERE ordered_on >= DATE '${year}-${month.first}'
        AND ordered_on < DATE '${year}-${month.next}'
        AND status <> '${status}'
      ORDER BY ordered_on, id
    traps:
      - |
        SELECT id, customer_id, ${shown}, ordered_on FROM orders
        WHERE ordered_on BETWEEN DATE '${year}-${month.first}' AND DATE '${year}-${month.next}'
          AND status <> '${status}'
        ORDER BY ordered_on, id
    parameters:
      year: [2024, 2023]
      month:
        - {words: March, number: 3, first: 03-01, next: 04-01}
        - {words: January, number: 1, first: 01-01, next: 02-01}
        - {words: February, number: 2, first: 02-01, next: 03-01}
        - {words: April, number: 4, first: 04-01, next: 05-01}
        - {words: May, number: 5, first: 05-01, next: 06-01}
        - {words: June, number: 6, first: 06-01, next: 07-01}
        - {words: July, number: 7, first: 07-01, next: 08-01}
        - {words: August, number: 8, first: 08-01, next: 09-01}
        - {words: September, number: 9, first: 09-01, next: 10-01}
        - {words: October, number: 10, first: 10-01, next: 11-01}
        - {words: November, number: 11, first: 11-01, next: 12-01}
      status: [cancelled, paid, shipped, delivered]
      shown: [total, status, shipped_on]

  - task_id: shop_count_for_existence
    name: Products that have sold
    difficulty: easy
    split: test
    task_description: >-
      List the products with at least ${stock} in stock that have been ordered at a unit price of
      ${price} or more.
    hints:
      - The count is only compared with zero.
      - An engine can stop at the first matching row if it is asked whether there is one.
    slow_query: |
      SELECT p.id, p.${shown}
      FROM products p
      WHERE p.stock >= ${stock}
        AND (SELECT COUNT(*) FROM order_items i
             WHERE i.product_id = p.id AND i.unit_price >= ${price}) ${test}
    reference_query: |
      SELECT p.id, p.${shown}
      FROM products p
      WHERE p.stock >= ${stock}
        AND EXISTS (SELECT 1 FROM order_items i
                    WHERE i.product_id = p.id AND i.unit_price >= ${price})
    traps:
      - |
        SELECT p.id, p.${shown} FROM products p JOIN order_items i ON i.product_id = p.id
        WHERE p.stock >= ${stock} AND i.unit_price >= ${price}
    parameters:
      shown: [name, category, price]
      stock: {from: 100, to: 150, step: 10}
      price: {from: 10, to: 30, step: 5}
      test: ["> 0", ">= 1", "<> 0"]

  - task_id: shop_order_lookups
    name: Recent orders with their customers
    difficulty: easy
    task_description: List the orders placed since ${since}, with three details of the customer.
    hints:
      - Each order looks up the same customer three times.
      - Every order has exactly one customer.
    slow_query: |
      SELECT o.id, o.total,
        (SELECT c.first_name FROM customers c WHERE c.id = o.customer_id) AS first_name,
        (SELECT c.last_name FROM customers c WHERE c.id = o.customer_id) AS last_name,
        (SELECT c.${detail} FROM customers c WHERE c.id = o.customer_id) AS ${detail}
      FROM orders o
      WHERE o.ordered_on >= DATE '${since}'
    reference_query: |
      SELECT o.id, o.total, c.first_name, c.last_name, c.${detail}
      FROM orders o
      JOIN customers c ON c.id = o.customer_id
      WHERE o.ordered_on >= DATE '${since}'
    parameters:
      detail: [email, city, segment, signed_up_on]
      since: {from: 2024-09-15, to: 2024-11-15}

  - task_id: shop_status_counts
    name: Order totals by status, side by side
    difficulty: medium
    task_description: >-
      In one row, count the delivered, the shipped and the cancelled orders above ${floor}, and give
      the ${measure.words} of the paid ones.
    slow_query: |
      SELECT
        (SELECT COUNT(*) FROM orders WHERE status = 'delivered' AND total > ${floor}) AS delivered,
        (SELECT COUNT(*) FROM orders WHERE status = 'shipped' AND total > ${floor}) AS shipped,
        (SELECT COUNT(*) FROM orders WHERE status = 'cancelled' AND total > ${floor}) AS cancelled,
        (SELECT ${measure.sql} FROM orders WHERE status = 'paid' AND total > ${floor}) AS ${measure.name}
    reference_query: |
      SELECT COUNT(*) FILTER (WHERE status = 'delivered') AS delivered,
        COUNT(*) FILTER (WHERE status = 'shipped') AS shipped,
        COUNT(*) FILTER (WHERE status = 'cancelled') AS cancelled,
        ${measure.sql} FILTER (WHERE status = 'paid') AS ${measure.name}
      FROM orders
      WHERE total > ${floor}
    traps:
      - |
        SELECT SUM(CASE WHEN status = 'delivered' THEN 1 ELSE 0 END) AS delivered,
          SUM(CASE WHEN status = 'shipped' THEN 1 ELSE 0 END) AS shipped,
          SUM(CASE WHEN status = 'cancelled' THEN 1 ELSE 0 END) AS cancelled,
          ${measure.sql} FILTER (WHERE status = 'paid') AS ${measure.name}
        FROM orders WHERE total > ${floor}
    parameters:
      floor: {from: 10, to: 600, step: 10}
      measure:
        - {words: sum, sql: SUM(total), name: paid_sum}
        - {words: largest total, sql: MAX(total), name: largest_paid}
        - {words: earliest date, sql: MIN(ordered_on), name: oldest_paid}
        - {words: number of customers, sql: COUNT(DISTINCT customer_id), name: paying_customers}

  - task_id: shop_above_category_average
    name: Products that stand out in their category
    difficulty: medium
    split: validation
    task_description: >-
      List the products outside ${skipped} whose ${column} is ${side.words} ${factor} times the
      average of their category.
    slow_query: |
      SELECT p.id, p.${label}, p.${column}
      FROM products p
      WHERE p.category <> '${skipped}'
        AND p.${column} ${side.sql} ${factor} * (
          SELECT AVG(peer.${column}) FROM products peer WHERE peer.category = p.category)
    # After a plain JOIN, H2 would compute the averages anew for each product.
    reference_query: |
      WITH averages AS (
        SELECT category, AVG(${column}) AS usual
        FROM products
        WHERE category <> '${skipped}'
        GROUP BY category
      )
      SELECT p.id, p.${label}, p.${column}
      FROM averages a
      LEFT JOIN products p ON p.category = a.category
      WHERE p.category <> '${skipped}' AND p.${column} ${side.sql} ${factor} * a.usual
    parameters:
      column: [price, stock]
      side:
        - {words: above, sql: ">"}
        - {words: below, sql: "<"}
      factor: [1.25, 0.5, 0.75, 1.5]
      skipped: [books, garden, kitchen, sports, tools, toys]
      label: [name, category]

  - task_id: shop_latest_orders
    name: Each customer's latest orders
    difficulty: hard
    task_description: >-
      List the ${n} ${order.words} orders of each customer, leaving ${status} orders out altogether.
      Among orders that tie, the one with the higher id comes first.
    slow_query: |
      SELECT o.customer_id, o.id, o.${order.column}
      FROM orders o
      WHERE o.status <> '${status}'
        AND (
          SELECT COUNT(*)
          FROM orders ${other}
          WHERE ${other}.customer_id = o.customer_id
            AND ${other}.status <> '${status}'
            AND (${other}.${order.column} ${order.beats} o.${order.column}
                 OR (${other}.${order.column} = o.${order.column} AND ${other}.id > o.id))
        ) < ${n}
    reference_query: |
      WITH numbered AS (
        SELECT customer_id, id, ${order.column},
          ROW_NUMBER() OVER (
            PARTITION BY customer_id ORDER BY ${order.column} ${order.direction}, id DESC) AS place
        FROM orders
        WHERE status <> '${status}'
      )
      SELECT customer_id, id, ${order.column}
      FROM numbered
      WHERE place <= ${n}
    traps:
      - |
        SELECT customer_id, id, ${order.column} FROM (
          SELECT customer_id, id, ${order.column}, RANK() OVER (
            PARTITION BY customer_id ORDER BY ${order.column} ${order.direction}) AS place
          FROM orders WHERE status <> '${status}') AS ranked
        WHERE place <= ${n}
    parameters:
      n: [2, 1, 3]
      order:
        - {words: latest, column: ordered_on, beats: ">", direction: DESC}
        - {words: earliest, column: ordered_on, beats: "<", direction: ASC}
        - {words: largest, column: total, beats: ">", direction: DESC}
        - {words: smallest, column: total, beats: "<", direction: ASC}
      status: [cancelled, paid, shipped, delivered]
      other: [rival, o2, other]

  - task_id: shop_running_spend
    name: Running total of a customer's spending
    difficulty: hard
    split: test
    task_description: >-
      For each order of the customers with ids up to ${last}, give the ${measure.words} of that
      customer's orders up to and including the day of the order.
    slow_query: |
      SELECT o.customer_id, o.id, o.ordered_on, ${measure.function}(${earlier}.total) AS ${measure.name}
      FROM orders o
      JOIN orders ${earlier}
        ON ${earlier}.customer_id = o.customer_id AND ${earlier}.ordered_on <= o.ordered_on
      WHERE o.customer_id <= ${last}
      GROUP BY o.customer_id, o.id, o.ordered_on
      ORDER BY o.customer_id, o.ordered_on, o.id
    reference_query: |
      SELECT customer_id, id, ordered_on,
        ${measure.function}(total) OVER (PARTITION BY customer_id ORDER BY ordered_on) AS ${measure.name}
      FROM orders
      WHERE customer_id <= ${last}
      ORDER BY customer_id, ordered_on, id
    traps:
      - |
        SELECT customer_id, id, ordered_on, ${measure.function}(total) OVER (
          PARTITION BY customer_id ORDER BY ordered_on, id) AS ${measure.name}
        FROM orders WHERE customer_id <= ${last} ORDER BY customer_id, ordered_on, id
    parameters:
      last: {from: 4, to: 15}
      measure:
        - {words: sum, function: SUM, name: spent_so_far}
        - {words: number, function: COUNT, name: orders_so_far}
        - {words: largest total, function: MAX, name: record_so_far}
        - {words: smallest total, function: MIN, name: lowest_so_far}
      earlier: [earlier, prev, o2]

  - task_id: shop_activity_counts
    name: Orders and reviews of each customer
    difficulty: medium
    task_description: >-
      For every customer who signed up before ${before}, count their orders and their reviews of at
      least ${rating} stars.
    slow_query: |
      SELECT c.id, c.${label},
        COUNT(DISTINCT o.id) AS order_count, COUNT(DISTINCT r.id) AS review_count
      FROM customers c
      LEFT JOIN orders o ON o.customer_id = c.id
      LEFT JOIN reviews r ON r.customer_id = c.id AND r.rating >= ${rating}
      WHERE c.signed_up_on < DATE '${before}'
      GROUP BY c.id, c.${label}
    reference_query: |
      SELECT c.id, c.${label},
        (SELECT COUNT(*) FROM orders o WHERE o.customer_id = c.id) AS order_count,
        (SELECT COUNT(*) FROM reviews r
         WHERE r.customer_id = c.id AND r.rating >= ${rating}) AS review_count
      FROM customers c
      WHERE c.signed_up_on < DATE '${before}'
    traps:
      - |
        SELECT c.id, c.${label}, COUNT(o.id) AS order_count, COUNT(r.id) AS review_count
        FROM customers c
        LEFT JOIN orders o ON o.customer_id = c.id
        LEFT JOIN reviews r ON r.customer_id = c.id AND r.rating >= ${rating}
        WHERE c.signed_up_on < DATE '${before}' GROUP BY c.id, c.${label}
    parameters:
      label: [email, last_name, city]
      rating: [2, 3, 4]
      before: {from: 2021-04-01, to: 2021-12-01, step: 10}

  - task_id: shop_support_search
    name: Orders found by day or by email address
    difficulty: medium
    task_description: >-
      List the orders that were placed on ${day} or by the customer with the address
      customer${number}@example.com.
    slow_query: |
      SELECT o.id, o.${shown}, c.email
      FROM orders o
      JOIN customers c ON c.id = o.customer_id
      WHERE o.ordered_on = DATE '${day}' OR c.email = 'customer${number}@example.com'
    reference_query: |
      SELECT o.id, o.${shown}, c.email
      FROM orders o
      JOIN customers c ON c.id = o.customer_id
      WHERE o.ordered_on = DATE '${day}'
      UNION ALL
      SELECT o.id, o.${shown}, c.email
      FROM customers c
      JOIN orders o ON o.customer_id = c.id
      WHERE c.email = 'customer${number}@example.com' AND o.ordered_on IS DISTINCT FROM DATE '${day}'
    traps:
      - |
        SELECT o.id, o.${shown}, c.email FROM orders o JOIN customers c ON c.id = o.customer_id
        WHERE o.ordered_on = DATE '${day}'
        UNION ALL
        SELECT o.id, o.${shown}, c.email FROM orders o JOIN customers c ON c.id = o.customer_id
        WHERE c.email = 'customer${number}@example.com'
    parameters:
      day: {from: 2023-02-01, to: 2024-12-01, step: 61}
      number: {from: 12, to: 56, step: 4}
      shown: [total, status]

  - task_id: shop_unreviewed_purchases
    name: Customers who have not reviewed
    difficulty: medium
    split: validation
    task_description: >-
      List the ${segment} customers who have written no review of ${rating} stars or more since
      ${since}. Anonymous reviews do not count.
    slow_query: |
      SELECT c.id, c.${label}
      FROM customers c
      WHERE c.segment = '${segment}'
        AND c.id NOT IN (
          SELECT DISTINCT author.id
          FROM reviews r
          JOIN customers author ON author.id = r.customer_id
          JOIN products p ON p.id = r.product_id
          WHERE r.rating >= ${rating} AND r.written_on >= DATE '${since}'
        )
    reference_query: |
      SELECT c.id, c.${label}
      FROM customers c
      WHERE c.segment = '${segment}'
        AND NOT EXISTS (
          SELECT 1
          FROM reviews r
          WHERE r.customer_id = c.id AND r.rating >= ${rating} AND r.written_on >= DATE '${since}'
        )
    traps:
      - |
        SELECT id, ${label} FROM customers WHERE segment = '${segment}' AND id NOT IN (
          SELECT customer_id FROM reviews WHERE rating >= ${rating} AND written_on >= DATE '${since}')
    parameters:
      segment: [business, consumer, education]
      rating: [2, 3]
      since: {from: 2023-02-01, to: 2023-08-01, step: 14}
      label: [email, last_name, city]

  - task_id: shop_order_page
    name: A page of orders
    difficulty: easy
    split: test
    already_good: true
    task_description: List the next ${size} orders after the one with id ${after}, in order of id.
    hints:
      - Look at which index the condition and the ordering can use.
      - Change a query only if the change makes it do less work.
    slow_query: |
      SELECT id, customer_id, ${shown}
      FROM orders
      WHERE id > ${after}
      ORDER BY id
      LIMIT ${size}
    traps:
      - SELECT id, customer_id, ${shown} FROM orders WHERE id > ${after} AND id <= ${after} + ${size} ORDER BY id
    parameters:
      after: {from: 100, to: 700, step: 25}
      size: [5, 3, 10]
      shown: [total, status, ordered_on]
