-- Inheritance, partitions, and what PostgreSQL 18 adds. families-dump.sql is pg_dump 18's output.
CREATE EXTENSION btree_gist;
CREATE TABLE vehicles (
  id integer PRIMARY KEY,
  wheels integer CHECK (wheels > 0),
  plate text UNIQUE CHECK (plate <> '') NO INHERIT
);
CREATE TABLE insured (policy integer NOT NULL, wheels integer);
CREATE TABLE trucks (load numeric(6,1), NOT NULL wheels) INHERITS (vehicles, insured);
CREATE TABLE tankers (plate text NOT NULL, UNIQUE (id)) INHERITS (trucks);
ALTER TABLE vehicles ADD colour text NOT NULL, ADD CONSTRAINT few CHECK (wheels < 20), ADD spare integer;
ALTER TABLE vehicles RENAME colour TO paint;
ALTER TABLE vehicles DROP spare;
ALTER TABLE trucks ADD CONSTRAINT weighed NOT NULL load NOT VALID;
ALTER TABLE insured ADD CHECK (policy > 100) NOT ENFORCED;
CREATE VIEW plain_vehicles AS SELECT id FROM ONLY vehicles;
CREATE VIEW all_vehicles AS SELECT id FROM vehicles;

CREATE TABLE tariffs (
  zone integer,
  period daterange,
  cents integer,
  euros numeric GENERATED ALWAYS AS (cents / 100.0),
  PRIMARY KEY (zone, period WITHOUT OVERLAPS)
);
CREATE TABLE permits (
  id integer,
  zone integer,
  valid daterange,
  truck integer REFERENCES vehicles NOT ENFORCED,
  UNIQUE (id, valid WITHOUT OVERLAPS),
  FOREIGN KEY (zone, PERIOD valid) REFERENCES tariffs (zone, PERIOD period)
);

CREATE TABLE trips (id integer, day date, kind text, km integer CHECK (km >= 0), PRIMARY KEY (id, day, kind))
  PARTITION BY RANGE (day);
CREATE TABLE old_trips PARTITION OF trips (CHECK (km < 100)) FOR VALUES FROM (MINVALUE) TO ('2024-01-01');
CREATE TABLE new_trips PARTITION OF trips DEFAULT PARTITION BY LIST (kind);
CREATE TABLE tours PARTITION OF new_trips (km NOT NULL) FOR VALUES IN ('tour', 'round');
CREATE UNIQUE INDEX ON tours (km);
CREATE INDEX ON trips (km);
