package dev.queryarena.graders.search.generate;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Cast;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Literal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The values and keys that a query mentions, by the columns that it applies them to. */
final class Vocabulary {
  private static final int MAX_STRAY_SIZE = 120;
  private static final Set<String> JOINERS = Set.of("||", "concat", "concat_ws");
  private static final Set<String> JSON_STEPS = Set.of("->", "->>", "#>", "#>>", "?");

  /** Their constants are units and fields, and no values of the column. */
  private static final Set<String> WITH_UNITS = Set.of("date_trunc", "date_part", "extract");

  private static final Instant START_OF_YEAR = Instant.parse("2024-01-01T00:00:00Z");

  final SetMultimap<TableColumn, Object> constants = LinkedHashMultimap.create();

  /** Text columns that are cast to another type. */
  final SetMultimap<TableColumn, Type> parsedAs = LinkedHashMultimap.create();

  /** The keys, and the positions in arrays, that the query follows into JSON columns. */
  final SetMultimap<TableColumn, List<Object>> jsonPaths = LinkedHashMultimap.create();

  /** Small whole numbers from anywhere in the query, any of which may bear on a count of rows. */
  final List<Integer> strayNumbers = new ArrayList<>();

  /** What the query puts between the strings that it joins. */
  final Set<String> separators = new LinkedHashSet<>();

  /** Moments at which a time zone that the query names is at its most awkward. */
  final List<LocalDateTime> zoneMoments = new ArrayList<>();

  private final Map<TableColumn, List<Object>> listed = new HashMap<>();

  void addAll(Vocabulary other) {
    constants.putAll(other.constants);
    parsedAs.putAll(other.parsedAs);
    jsonPaths.putAll(other.jsonPaths);
    separators.addAll(other.separators);
    zoneMoments.addAll(other.zoneMoments);
    constants.asMap().forEach((column, values) -> listed.put(column, List.copyOf(values)));
  }

  /** Of the vocabularies that were added. */
  List<Object> constants(TableColumn column) {
    return listed.getOrDefault(column, List.of());
  }

  void note(Expression node, RowOrigin lineage) {
    if (node instanceof Cast cast && cast.operand().type().isString()) {
      lineage.trace(cast.operand()).only().ifPresent(place -> parsedAs.put(place, cast.type()));
    }
    String name = node instanceof Call call ? call.routine().name() : "";
    List<Expression> operands = Operation.operandsOf(node);
    if (JOINERS.contains(name)) {
      operands.forEach(part -> separators.add(text(part)));
    } else if (name.equals("timezone") || name.equals("date_trunc")) {
      operands.forEach(part -> noteZone(text(part)));
    }
    boolean hasConstant = operands.stream().anyMatch(Literal.class::isInstance);
    if (!QuerySurvey.isAtom(node) && (!hasConstant || !(node instanceof Call))) {
      return;
    }
    RowOrigin.Trace trace = lineage.trace(node);
    for (Object constant : trace.constants) {
      if (constant instanceof Long number && number > 1 && number <= MAX_STRAY_SIZE) {
        strayNumbers.add(number.intValue());
      }
    }
    List<Object> path = jsonPath(node);
    for (TableColumn place : WITH_UNITS.contains(name) ? Set.<TableColumn>of() : trace.columns) {
      constants.putAll(place, trace.constants);
      if (!path.isEmpty()) {
        jsonPaths.put(place, path);
      }
    }
  }

  /** Half an hour to each side of each change of the clocks, and of midnight a day later. */
  private void noteZone(String name) {
    if (!name.contains("/") || !ZoneId.getAvailableZoneIds().contains(name)) {
      return;
    }
    ZoneRules rules = ZoneId.of(name).getRules();
    Instant at = START_OF_YEAR;
    for (int i = 0; i < 2; i++) {
      ZoneOffsetTransition change = rules.nextTransition(at);
      at = change == null ? at : change.getInstant();
      LocalDateTime utc = LocalDateTime.ofInstant(at, ZoneOffset.UTC);
      int offset = rules.getOffset(at).getTotalSeconds();
      LocalDateTime midnight = utc.toLocalDate().plusDays(2).atStartOfDay();
      for (LocalDateTime edge :
          List.of(utc, utc.plusSeconds(offset), midnight.minusSeconds(offset))) {
        zoneMoments.addAll(List.of(edge.minusMinutes(30), edge.plusMinutes(30)));
      }
    }
  }

  private static List<Object> jsonPath(Expression node) {
    List<Object> path = new ArrayList<>();
    if (node instanceof Call call
        && !call.arguments().isEmpty()
        && StructuredValues.isJson(call.argument(0).type())
        && (JSON_STEPS.contains(call.routine().name())
            || call.routine().name().contains("extract_path")
            || call.routine().notation() == Routine.Notation.SUBSCRIPT)) {
      path.addAll(jsonPath(call.argument(0)));
      for (Expression step : call.arguments().subList(1, call.arguments().size())) {
        Object key = step instanceof Literal literal ? Known.of(literal).value() : null;
        (key instanceof List<?> keys ? keys.stream() : Stream.of(key))
            .filter(Objects::nonNull)
            .forEach(path::add);
      }
    }
    return path;
  }

  private static String text(Expression node) {
    return node instanceof Literal literal && literal.value() instanceof String text ? text : "";
  }
}
