package dev.queryarena.agents.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A paragraph of a file of cases. Its first line is {@code -- uses RULE...} or {@code -- never
 * RULE}, with any reason after a colon. Then comes a query and, after {@code -- gives}, the first
 * rewrite of it that uses these rules.
 */
record RuleCase(String heading, List<String> rules, Query query, Optional<String> expected) {
  static final String DDL = resource("schema");
  static final Schema SCHEMA = SchemaReader.read(DDL);

  static List<RuleCase> all() {
    return Stream.of("nesting", "filter", "join", "subquery", "union", "window")
        .flatMap(kind -> Splitter.on("\n\n").splitToStream(resource(kind)))
        .map(RuleCase::of)
        .toList();
  }

  static String oneLine(String sql) {
    return sql.strip().replaceAll("\\s+", " ").replace("( ", "(").replace(" )", ")");
  }

  private static RuleCase of(String paragraph) {
    List<String> parts = Splitter.on('\n').limit(2).splitToList(paragraph);
    List<String> words =
        Splitter.on(' ').splitToList(Splitter.on(':').splitToList(parts.get(0)).get(0));
    List<String> queries = Splitter.on("-- gives").splitToList(parts.get(1));
    return new RuleCase(
        parts.get(0),
        words.subList(2, words.size()),
        Query.parse(queries.get(0)),
        words.get(1).equals("uses") ? Optional.of(oneLine(queries.get(1))) : Optional.empty());
  }

  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(RuleCase.class, name + ".sql"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return heading;
  }
}
