-- Hand-written migrations, one after the other, as Flyway applies them.
CREATE SCHEMA IF NOT EXISTS depot;
CREATE SCHEMA archive;
SET search_path TO depot, public;

DO $$ BEGIN
  CREATE TYPE parcel_state AS ENUM ('new', 'sent', 'lost');
EXCEPTION WHEN duplicate_object THEN null;
END $$;
DO $$
BEGIN
  IF NOT EXISTS (SELECT 1 FROM pg_type WHERE typname = 'parcel_state') THEN
    CREATE TYPE parcel_state AS ENUM ('never');
  END IF;
END
$$ LANGUAGE plpgsql;

CREATE DOMAIN grams AS integer CONSTRAINT positive CHECK (VALUE > 0);
CREATE DOMAIN light AS grams NOT NULL CHECK (VALUE < 500);
CREATE FUNCTION kilos(weight integer, unit numeric DEFAULT 1000) RETURNS numeric
  LANGUAGE sql IMMUTABLE STRICT AS 'SELECT weight / unit';
CREATE FUNCTION band(integer) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $fn$
BEGIN
  IF $1 < 100 THEN RETURN 'letter'; ELSIF $1 < 2000 THEN RETURN 'small'; END IF;
  RETURN 'large';
END $fn$;

CREATE TABLE routes (id serial PRIMARY KEY, code char(3) NOT NULL UNIQUE, old_code text UNIQUE);
CREATE TABLE parcels (
  id bigserial,
  CHECK (state <> 'lost' OR route IS NOT NULL),
  route integer REFERENCES routes,
  state parcel_state NOT NULL DEFAULT CASE WHEN true THEN 'new'::parcel_state ELSE NULL END,
  weight grams CHECK (kilos(weight) < 40) CHECK (weight <> 13),
  label light,
  a_column_with_a_name_that_is_too_long_for_the_name_of_its_key integer UNIQUE,
  PRIMARY KEY (id)
);
CREATE UNIQUE INDEX ON parcels (route, band(weight)) WHERE state = 'new';
CREATE VIEW open_parcels AS
  SELECT p.*, r.code FROM parcels p LEFT JOIN routes r ON r.id = p.route WHERE state <> 'sent';
CREATE VIEW old_codes AS SELECT old_code FROM routes;
CREATE TABLE archive.parcels (LIKE parcels INCLUDING ALL, archived_on date NOT NULL);
CREATE TABLE route_sizes AS SELECT route, count(*) AS parcels, min(state) AS least FROM parcels GROUP BY route;

ALTER TYPE parcel_state RENAME VALUE 'lost' TO 'missing';
ALTER TYPE depot.parcel_state ADD VALUE IF NOT EXISTS 'held' BEFORE 'sent';
ALTER TYPE parcel_state RENAME TO status;
ALTER TABLE parcels RENAME route TO route_id;
ALTER TABLE routes RENAME TO lanes;
ALTER TABLE lanes DROP COLUMN old_code CASCADE;
ALTER TABLE parcels DROP CONSTRAINT parcels_weight_check1;
ALTER TABLE parcels DROP CONSTRAINT parcels_a_column_with_a_name_that_is_too_long_for_the_name__key;
ALTER TABLE parcels ADD COLUMN IF NOT EXISTS note text, ADD COLUMN IF NOT EXISTS weight text;
ALTER FUNCTION kilos RENAME TO in_kilos;
ALTER DOMAIN grams DROP CONSTRAINT positive;
ALTER DOMAIN grams ADD CHECK (VALUE >= 0);
ALTER DOMAIN light DROP NOT NULL;
ALTER VIEW open_parcels RENAME COLUMN code TO lane;

DO $$
DECLARE
  n integer;
BEGIN
  IF EXISTS (SELECT 1 FROM information_schema.columns
             WHERE table_schema = 'depot' AND table_name = 'parcels' AND column_name = 'note') THEN
    ALTER TABLE parcels RENAME COLUMN note TO remark;
    ALTER TABLE parcels ALTER remark SET NOT NULL;
  ELSE
    ALTER TABLE parcels ADD remark integer;
  END IF;
  IF EXISTS (SELECT FROM pg_tables WHERE tablename = 'legacy') THEN
    ALTER TABLE lanes DROP CONSTRAINT routes_code_key;
  END IF;
  IF NOT EXISTS (SELECT FROM pg_constraint WHERE conname = 'short' AND conrelid = 'depot.parcels'::regclass) THEN
    EXECUTE 'ALTER TABLE parcels ADD CONSTRAINT short CHECK (length(remark) < 9) NOT VALID';
  END IF;
  IF to_regclass('public.drivers') IS NULL THEN
    CREATE TABLE public.drivers (id integer PRIMARY KEY, lane integer);
  END IF;
  SELECT count(*) INTO n FROM parcels;
  RAISE NOTICE '% parcels', n;
END $$;
ALTER TABLE drivers ADD FOREIGN KEY (lane) REFERENCES lanes NOT VALID;
ALTER TABLE drivers VALIDATE CONSTRAINT drivers_lane_fkey;
ALTER TABLE drivers ADD CONSTRAINT few CHECK (id < 99) NOT VALID;

CREATE TABLE scratch (id integer PRIMARY KEY);
ALTER TABLE drivers ADD COLUMN s integer REFERENCES scratch;
DROP TABLE IF EXISTS scratch, nothing CASCADE;
ALTER TABLE route_sizes SET SCHEMA archive;
ALTER SCHEMA archive RENAME TO attic;
