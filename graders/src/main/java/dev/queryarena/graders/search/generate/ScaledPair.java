package dev.queryarena.graders.search.generate;

import com.google.common.collect.Iterables;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * Two queries with a limit, offset or count that is too large to cross row by row, and a small one
 * in its place. They differ on the sample of a {@link Series} as the real queries do on all of it,
 * since nothing in them but that number tells a few repetitions from many.
 *
 * @param real the least of the large numbers
 * @param scaled what stands for it
 * @param few repetitions that cross every other size in the queries. A difference that these show
 *     already is one of the scaling, such as a cut in a result of some fixed length.
 */
public record ScaledPair(
    Query original, Query candidate, long real, long scaled, long few, List<Series> series) {
  private static final int LEAST_SCALED = 24;
  private static final int MAX_MULTIPLE = 16;
  private static final int MAX_TARGETS = 4;
  private static final int SEEDS = 3;

  /** No table holds more rows. */
  private static final long MAX_ROWS = 1_000_000_000_000L;

  /** Maps numbers near the multiples of one onto those of another, keeping their differences. */
  private record Scale(long real, long scaled) {
    OptionalLong of(long size) {
      long multiple = Math.round((double) size / real);
      long rest = size - multiple * real;
      return multiple >= 1 && multiple <= MAX_MULTIPLE && Math.abs(rest) < scaled / 2
          ? OptionalLong.of(multiple * scaled + rest)
          : OptionalLong.empty();
    }
  }

  /** Whether one of the two has such a number where the other has not. */
  public static boolean isNeeded(QuerySurvey original, QuerySurvey candidate) {
    return !hugeSignatures(original).equals(hugeSignatures(candidate));
  }

  /** Empty if no smaller number is sure to do the same. Both queries must bind. */
  public static Optional<ScaledPair> of(Constraints constraints, Query original, Query candidate) {
    Schema schema = constraints.schema();
    List<Relation> models =
        Stream.of(original, candidate).map(query -> plain(query.model(schema), schema)).toList();
    List<QuerySurvey> surveys =
        models.stream().map(model -> new QuerySurvey(constraints, model)).toList();
    List<Target> huge = surveys.stream().flatMap(survey -> survey.hugeTargets.stream()).toList();
    long real = huge.stream().mapToLong(Target::largestThreshold).min().orElse(Long.MAX_VALUE);
    long others =
        surveys.stream()
            .flatMap(survey -> survey.targets.stream())
            .mapToLong(Target::largestThreshold)
            .max()
            .orElse(0);
    Scale scale = new Scale(real, LEAST_SCALED + 2 * others);
    if (real > MAX_ROWS || scale.scaled() > QuerySurvey.MAX_THRESHOLD) {
      return Optional.empty();
    }
    List<Query> scaled = new ArrayList<>();
    for (int i = 0; i < models.size(); i++) {
      scaled(models.get(i), surveys.get(i), scale)
          .filter(model -> new QuerySurvey(constraints, model).hugeTargets.isEmpty())
          .ifPresent(model -> scaled.add(Query.of(model, schema)));
    }
    if (scaled.size() < models.size()) {
      return Optional.empty();
    }
    DatabaseGenerator generator = new DatabaseGenerator(constraints, surveys);
    List<Series> series = new ArrayList<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      for (Target target : Iterables.limit(huge, MAX_TARGETS)) {
        long at = target.largestThreshold();
        for (Aim.Mode mode : List.of(Aim.Mode.JUST_FAILS, Aim.Mode.JUST_HOLDS, Aim.Mode.FAILS)) {
          // The row that is repeated counts too.
          long more = mode.surplus - 1L;
          if (scale.of(at).isPresent()) {
            long shown = scale.of(at).getAsLong() + more;
            generator
                .series(seed + SEEDS * mode.surplus, new Aim(target, mode), at + more, shown)
                .ifPresent(series::add);
          }
        }
      }
    }
    return Optional.of(
        new ScaledPair(scaled.get(0), scaled.get(1), real, scale.scaled(), others + 2, series));
  }

  private static List<String> hugeSignatures(QuerySurvey survey) {
    return survey.hugeTargets.stream().map(Target::signature).sorted().toList();
  }

  /** With its whole numbers computed, and without the limits that its rows can never reach. */
  private static Relation plain(Relation model, Schema schema) {
    Evaluator evaluator = Evaluator.exact(schema);
    Relation folded =
        Nodes.transform(
            model,
            node ->
                node instanceof Expression value && value.type().isNumeric()
                    ? SearchForm.folded(node, evaluator, schema)
                    : node);
    Facts facts = Facts.of(folded);
    return Nodes.transform(
        folded,
        node ->
            node instanceof Select select
                    && select.limit().count() instanceof Literal count
                    && count.value() instanceof Long rows
                    && facts.maxRows(select.withLimit(Limit.NONE)) <= rows
                ? select.withLimit(new Limit(null, select.limit().offset(), false))
                : node);
  }

  /** Empty if such a number also stands where it is more than a number of rows. */
  private static Optional<Relation> scaled(Relation model, QuerySurvey survey, Scale scale) {
    Map<Literal, Literal> smaller = new HashMap<>();
    for (Literal literal : model.all(Literal.class)) {
      OptionalLong size =
          literal.value() instanceof Number number
              ? scale.of(number.longValue())
              : OptionalLong.empty();
      if (size.isPresent()) {
        if (!survey.sizeLiterals.contains(literal)) {
          return Optional.empty();
        }
        smaller.put(literal, new Literal(literal.type(), size.getAsLong()));
      }
    }
    return Optional.of(Nodes.replace(model, smaller));
  }
}
