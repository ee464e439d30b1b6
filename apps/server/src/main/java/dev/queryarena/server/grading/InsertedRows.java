package dev.queryarena.server.grading;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Token;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows that INSERT ... VALUES statements list, as text to show. Nothing is computed. */
final class InsertedRows {
  private InsertedRows() {}

  /** By table. A task's author may have written anything, so what is no such script has none. */
  static Map<String, List<List<@Nullable String>>> read(String script, Schema schema) {
    Map<String, List<List<@Nullable String>>> rows = new HashMap<>();
    try {
      Tokens in = Tokens.of(script);
      while (!in.atEnd()) {
        if (in.accept("insert", "into")) {
          TableDef table = table(in, schema);
          rows.computeIfAbsent(table.name(), name -> new ArrayList<>()).addAll(rows(in, table));
        } else {
          in.next();
        }
      }
      return rows;
    } catch (SqlError e) {
      return Map.of();
    }
  }

  private static TableDef table(Tokens in, Schema schema) {
    String first = in.label();
    String stored =
        in.accept(".") ? schema.storedName(first, in.label()) : schema.storedName(null, first);
    return schema.table(stored).orElseThrow(in::unexpected);
  }

  private static List<List<@Nullable String>> rows(Tokens in, TableDef table) {
    List<String> all = table.columns().stream().map(ColumnDef::name).toList();
    List<String> listed = in.at("(") ? in.parenthesizedList(Tokens::label) : all;
    in.accept("overriding", "system", "value");
    in.expect("values");
    return in.list(
        row -> {
          Map<String, @Nullable String> cells = new HashMap<>();
          in.expect("(");
          for (int i = 0; i < listed.size() && (i == 0 || in.accept(",")); i++) {
            cells.put(listed.get(i), cell(in));
          }
          in.expect(")");
          return all.stream()
              .<@Nullable String>map(name -> cells.getOrDefault(name, "DEFAULT"))
              .toList();
        });
  }

  private static @Nullable String cell(Tokens in) {
    int start = in.mark();
    Token first = in.peek();
    while (!in.at(",") && !in.at(")") && !in.atEnd()) {
      in.reset(in.mark() + (in.at("(") || in.at("[") ? in.closer(0) : 0));
      in.next();
    }
    if (in.mark() != start + 1) {
      return in.since(start);
    }
    return first.is("null") ? null : first.is("default") ? "DEFAULT" : first.text();
  }
}
