CREATE TABLE hives (id INTEGER PRIMARY KEY, site TEXT NOT NULL);
CREATE TABLE harvests (
  id INTEGER PRIMARY KEY,
  hive_id INTEGER NOT NULL REFERENCES hives (id),
  taken_on DATE NOT NULL,
  kilos NUMERIC(4, 1) CHECK (kilos > 0)
);
CREATE INDEX ON harvests (taken_on);
