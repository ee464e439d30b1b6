package dev.queryarena.datasets.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.engine.Outcome;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.InsertScript;
import dev.queryarena.sql.Query;
import dev.queryarena.testing.Shared;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL is the judge of whether rows obey their schema. */
class DataGeneratorTest {
  private static final Engine POSTGRES = Shared.postgres(Engines::postgres);
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TYPE mood AS ENUM ('calm', 'angry');
          CREATE TABLE tenants (id uuid PRIMARY KEY, code char(2) UNIQUE NOT NULL, admin_id bigint);
          CREATE TABLE users (
            id bigint PRIMARY KEY, tenant uuid NOT NULL REFERENCES tenants,
            email text NOT NULL UNIQUE CHECK (email LIKE '%@%'), mood mood, settings jsonb,
            tags text[], born date CHECK (born < DATE '2000-01-01'), UNIQUE (tenant, id));
          ALTER TABLE tenants ADD FOREIGN KEY (admin_id) REFERENCES users;
          CREATE TABLE plans (
            tenant uuid REFERENCES tenants, id int, price numeric(7, 2) CHECK (price >= 500),
            PRIMARY KEY (tenant, id));
          CREATE TABLE invoices (
            id serial PRIMARY KEY, tenant uuid NOT NULL, user_id bigint NOT NULL, plan_id int,
            state text NOT NULL CHECK (state IN ('open', 'paid', 'void')),
            net int NOT NULL, gross int GENERATED ALWAYS AS (net * 2) STORED,
            sent timestamptz NOT NULL, due timestamptz NOT NULL CHECK (due > sent), note text,
            FOREIGN KEY (tenant, user_id) REFERENCES users (tenant, id),
            FOREIGN KEY (tenant, plan_id) REFERENCES plans);
          CREATE UNIQUE INDEX ON invoices (user_id) WHERE state = 'open';
          CREATE TABLE unread (n int);
          CREATE VIEW large AS SELECT * FROM invoices WHERE net > 90000;
          """);
  private static final DataGenerator GENERATOR = new DataGenerator(SCHEMA, Map.of(), Map.of());

  private static List<List<Object>> replay(Snapshot data, String sql) {
    Outcome outcome = POSTGRES.replay(data, List.of(Query.parse(sql))).get(0);
    assertThat(outcome).isInstanceOf(ResultTable.class);
    return ((ResultTable) outcome).rows();
  }

  @Test
  void fillsEveryTableWithinItsConstraints() {
    Snapshot data = GENERATOR.everyTable(1);

    for (TableDef table : SCHEMA.tables()) {
      assertThat(data.rows(table)).as(table.name()).hasSizeBetween(100, 200);
    }
    assertThat(replay(data, "SELECT DISTINCT state FROM invoices")).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM invoices WHERE note LIKE '%urgent%' AND EXTRACT(YEAR FROM sent) = 2009",
        "SELECT i.id FROM invoices i JOIN users u ON u.id = i.user_id WHERE u.email = 'a@b.org'",
        "SELECT id FROM invoices WHERE user_id = 987654",
        "SELECT id FROM large",
        "SELECT user_id FROM invoices WHERE state = 'paid' GROUP BY user_id HAVING COUNT(*) > 3",
        "SELECT id FROM users u WHERE mood = 'angry' AND NOT EXISTS"
            + " (SELECT 1 FROM invoices i WHERE i.user_id = u.id)"
      })
  void aQueryFindsSomeOfItsOwnRowsButNotMost(String sql) {
    Snapshot data = GENERATOR.forQuery(Query.parse(sql), 1);

    assertThat(data.rows(SCHEMA.table("invoices").orElseThrow())).hasSizeGreaterThan(500);
    assertThat(data.rows(SCHEMA.table("unread").orElseThrow())).isEmpty();
    assertThat(replay(data, sql)).hasSizeBetween(2, 250);
  }

  @Test
  void theSameInputGivesTheSameRows() {
    Query query = Query.parse("SELECT id FROM large");

    assertThat(InsertScript.text(new DataGenerator(SCHEMA, Map.of(), Map.of()).forQuery(query, 1)))
        .isEqualTo(InsertScript.text(GENERATOR.forQuery(query, 1)));
  }

  @Test
  void nestedLoopsGetSmallerTables() {
    Query nested =
        Query.parse(
            "SELECT (SELECT MAX((SELECT COUNT(*) FROM unread c WHERE c.n < b.n)) FROM unread b"
                + " WHERE b.n < a.n) FROM unread a");

    assertThat(GENERATOR.forQuery(nested, 1).rowCount()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"shop_order_page", "tpch_key_as_text", "imdb_decade", "fleet_streaks"})
  @Tag("slow")
  void builtInWorkloadsAndTheirSamplesObeyTheirSchemas(String taskId) {
    Snapshot data = TaskLibrary.builtIn().task(taskId, 0).workload().get();

    assertThat(replay(data, "SELECT 1")).hasSize(1);
    assertThat(replay(SampleRows.of(data, data.schema().tables()), "SELECT 1")).hasSize(1);
  }
}
