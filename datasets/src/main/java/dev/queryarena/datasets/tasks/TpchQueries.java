package dev.queryarena.datasets.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.queryarena.HarnessFault;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.syntax.StatementParser;
import dev.queryarena.sql.syntax.Tokens;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.util.stream.Collectors;

/** The 22 queries of TPC-H with their validation parameters, as Trino's library ships them. */
public final class TpchQueries {
  public static final int COUNT = 22;

  private static final int WITH_A_VIEW = 15;

  private TpchQueries() {}

  public static String text(int number) {
    try {
      String file =
          Resources.toString(
              Resources.getResource(TpchTable.class, "queries/q" + number + ".sql"), UTF_8);
      // The first line is a comment for Trino's test runner.
      String sql = file.lines().skip(1).collect(Collectors.joining("\n")).strip();
      return number == WITH_A_VIEW ? viewAsCommonTable(sql) : Query.parse(sql).text();
    } catch (IOException e) {
      throw new HarnessFault("cannot read TPC-H query " + number, e);
    }
  }

  /** A task is one statement. TPC-H allows this form as the query's variant A. */
  private static String viewAsCommonTable(String sql) {
    Tokens in = Tokens.of(sql);
    in.expect("create", "or", "replace", "view");
    String view = in.name();
    in.expect("as");
    int start = in.offset();
    StatementParser.query(in);
    String body = sql.substring(start, in.offset());
    in.expect(";");
    return Query.parse(
            "WITH %s AS (\n  %s\n)\n%s".formatted(view, body, sql.substring(in.offset())))
        .text();
  }
}
