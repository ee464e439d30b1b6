package dev.queryarena.sql.analysis;

import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.bind.Binder;
import dev.queryarena.sql.model.Relation;

/** The schema that the analyses' tests speak of. */
final class Shop {
  private static final Schema SCHEMA =
      SchemaReader.read(
          """
          CREATE TABLE customers (id int PRIMARY KEY, email text UNIQUE, city text NOT NULL, vip boolean);
          CREATE TABLE orders (
            id bigint PRIMARY KEY, customer_id int NOT NULL, total numeric, placed date NOT NULL, doc jsonb NOT NULL);
          """);

  private Shop() {}

  static Relation bind(String query) {
    return Binder.bind(query, SCHEMA).root();
  }
}
