CREATE EXTENSION citext;
CREATE TYPE mood AS ENUM ('sad', 'ok', 'glad');
CREATE TABLE days (day_id int PRIMARY KEY, day date, year int, month smallint, weekday char(9));
CREATE TABLE items (
  item_id int PRIMARY KEY, code char(16) NOT NULL, category char(5), class varchar(20), price numeric(7,2));
CREATE TABLE customers (
  customer_id int PRIMARY KEY, name text, email citext, zip char(10), tier mood, born date, tags int[],
  profile jsonb);
CREATE TABLE sales (
  day_id int, item_id int NOT NULL, customer_id int, ticket bigint, quantity int, paid numeric(7,2),
  profit numeric(7,2), weight float8, sold timestamp, shipped timestamp);
CREATE TABLE web_sales (channel text) INHERITS (sales);
CREATE TABLE returns (day_id int, item_id int, customer_id int, ticket bigint, quantity int, amount numeric(7,2));
CREATE VIEW totals AS SELECT item_id, sum(paid) AS paid, count(*) AS n FROM sales GROUP BY ROLLUP (item_id);
CREATE FUNCTION net(gross numeric, n int) RETURNS numeric LANGUAGE sql IMMUTABLE STRICT
  RETURN coalesce(gross / nullif(n, 0), 0);
