package dev.queryarena.datasets.tasks;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.queryarena.InputException;
import dev.queryarena.datasets.generate.QueryFootprint;
import dev.queryarena.datasets.generate.TaskData;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.InsertScript;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A task as its pack has it, with placeholders that a seed fills in. */
final class TaskFamily {
  /**
   * What the pack says.
   *
   * @param place its file and line
   * @param traps tempting rewrites that are wrong
   * @param sampleData null to take rows of the data that may be shown
   */
  record Template(
      String id,
      String place,
      String name,
      Difficulty difficulty,
      Split split,
      String description,
      List<String> hints,
      Supplier<String> slowQuery,
      @Nullable String referenceQuery,
      boolean alreadyGood,
      List<String> traps,
      @Nullable String sampleData) {

    static final String USUAL_DESCRIPTION =
        "Rewrite the query so that it does less work and returns the same result.";

    /** A task of which only the queries are known. */
    static Template bare(String id, String place, String slow, @Nullable String reference) {
      return new Template(
          id,
          place,
          id,
          Difficulty.MEDIUM,
          Split.TRAIN,
          USUAL_DESCRIPTION,
          List.of(),
          () -> slow,
          reference,
          false,
          List.of(),
          null);
    }
  }

  final Template template;
  final TaskVariants variants;
  final TaskData data;

  /** That of the first variant, as the others differ only in details. */
  private final Supplier<QueryFootprint> footprint = Suppliers.memoize(this::findFootprint);

  TaskFamily(Template template, TaskVariants variants, TaskData data) {
    this.template = template;
    this.variants = variants;
    this.data = data;
  }

  RewriteTask instance(long seed) {
    UnaryOperator<String> fill = variants.filler(seed);
    String slow = fill.apply(template.slowQuery().get());
    String reference = template.referenceQuery();
    String sample = template.sampleData();
    return new RewriteTask(
        template.id(),
        seed,
        template.name(),
        template.difficulty(),
        data.ddl(),
        slow,
        fill.apply(template.description()),
        sample == null ? InsertScript.text(data.shown().sample(slow, footprint.get())) : sample,
        template.hints().stream().map(fill).toList(),
        reference != null ? fill.apply(reference) : template.alreadyGood() ? slow : null,
        template.alreadyGood(),
        data.workload(slow, footprint.get()),
        data.shown().workload(slow, footprint.get()));
  }

  /** A pack's own sample is free text, and may be there to keep the workload's rows from view. */
  Snapshot sample(long seed) {
    TaskData source =
        template.sampleData() == null
            ? data.shown()
            : TaskData.loaded(data.ddl(), template.place(), schema -> Map.of(), false);
    return source.sample(variants.filler(seed).apply(template.slowQuery().get()), footprint.get());
  }

  Snapshot scaled(double scale) {
    return data.workload(slowQuery(), footprint.get()).scaled(scale);
  }

  List<String> traps(long seed) {
    return template.traps().stream().map(variants.filler(seed)).toList();
  }

  /** Throws, with its place, the first mistake that can be seen without an engine. */
  void vet() {
    UnaryOperator<String> fill = variants.filler(0);
    vet("task_description", () -> fill.apply(template.description()));
    template.hints().forEach(hint -> vet("a hint", () -> fill.apply(hint)));
    vetQuery("slow_query", template.slowQuery().get());
    if (template.referenceQuery() != null) {
      vetQuery("reference_query", template.referenceQuery());
    }
    template.traps().forEach(trap -> vetQuery("a trap", trap));
  }

  private void vetQuery(String field, String sql) {
    vet(field, () -> QueryGate.admit(variants.filler(0).apply(sql), data.schema()));
  }

  @CanIgnoreReturnValue
  private <T> T vet(String field, Supplier<T> check) {
    try {
      return check.get();
    } catch (InputException e) {
      throw new InputException(template.place() + ": " + field + ": " + e.getMessage(), e);
    }
  }

  private String slowQuery() {
    return variants.filler(0).apply(template.slowQuery().get());
  }

  private QueryFootprint findFootprint() {
    return QueryFootprint.of(Query.parse(slowQuery()), data.schema());
  }
}
