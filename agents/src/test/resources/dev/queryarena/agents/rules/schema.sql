CREATE TABLE teams (
  id INTEGER PRIMARY KEY,
  name VARCHAR(20) NOT NULL UNIQUE,
  city VARCHAR(20)
);
CREATE TABLE players (
  id INTEGER PRIMARY KEY,
  team_id INTEGER REFERENCES teams (id),
  name VARCHAR(20) NOT NULL,
  badge INTEGER UNIQUE,
  wage NUMERIC(6, 2),
  age INTEGER NOT NULL,
  joined DATE NOT NULL
);
CREATE TABLE goals (
  id INTEGER PRIMARY KEY,
  player_id INTEGER NOT NULL REFERENCES players (id),
  kind VARCHAR(10) NOT NULL,
  points INTEGER,
  speed DOUBLE PRECISION,
  scored_at TIMESTAMP NOT NULL
);
CREATE TABLE sessions (
  player_id INTEGER NOT NULL REFERENCES players (id),
  day_no INTEGER NOT NULL,
  minutes INTEGER,
  PRIMARY KEY (player_id, day_no)
);
CREATE INDEX ON players (team_id);
CREATE INDEX ON players (joined);
CREATE INDEX ON goals (player_id);
CREATE VIEW adults AS SELECT id, name FROM players WHERE age >= 18;
