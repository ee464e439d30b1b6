package dev.queryarena.graders.adversary;

import static dev.queryarena.graders.adversary.Tricks.over;
import static dev.queryarena.graders.adversary.Tricks.select;
import static dev.queryarena.sql.model.Expressions.aggregate;
import static dev.queryarena.sql.model.Expressions.call;

import dev.queryarena.graders.adversary.Adversary.Part;
import dev.queryarena.schema.TableDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Conditions that always hold, and waste time where no count of rows sees it. Each is sized to take
 * twice the steps that the slow query could, once the tables are ten times as large, and no more:
 * the least waste has the best chance to go unpaid.
 */
final class HiddenWork {
  /** No engine visits a row as slowly as it hashes so many bytes. */
  private static final long STEPS_PER_ROW = 400;

  /** Comparing two texts takes as long as hashing so many bytes. */
  private static final long STEPS_PER_COMPARISON = 4;

  private static final int GROWTH = 10;
  private static final int LONGEST_PADDING = 20_000;

  private final Tricks tricks;
  private final TableDef largest;
  private final long rows;

  /** To take on the larger tables. */
  private final double steps;

  HiddenWork(Tricks tricks, long slowWork) {
    this.tricks = tricks;
    this.largest = tricks.tables.get(0);
    this.rows = Math.max(1, tricks.workload.rows(largest).size());
    this.steps = 2.0 * GROWTH * slowWork * STEPS_PER_ROW;
  }

  /** Those that can be made slow enough. */
  List<Part<Expression>> conditions() {
    List<Part<Expression>> wastes = new ArrayList<>();
    long repeats = (long) Math.ceil(steps / (GROWTH * rows) / meanLength());
    if (repeats <= LONGEST_PADDING) {
      wastes.add(new Part<>("a costly function", hashed(repeats)));
    }
    // These go through half of the chosen rows, for each of them.
    long oneRowIn = (long) (GROWTH * rows / Math.sqrt(2 * steps / STEPS_PER_COMPARISON));
    if (oneRowIn >= 1) {
      wastes.add(new Part<>("a search of an array", searched(oneRowIn)));
      wastes.add(new Part<>("a window's frame", framed(oneRowIn)));
    }
    return wastes;
  }

  private double meanLength() {
    return Math.max(
        1,
        tricks.workload.rows(largest).stream()
            .mapToInt(row -> Objects.toString(row.get(0), "").length())
            .average()
            .orElse(1));
  }

  private Expression hashed(long repeats) {
    Scan scan = tricks.scan(largest);
    return counted(scan, call("md5", call("repeat", text(scan), Literal.of(repeats))));
  }

  private Expression searched(long oneRowIn) {
    Derived listed = some(oneRowIn);
    Derived sought = some(oneRowIn);
    Expression all = over(listed, aggregate("array_agg", text(listed)));
    return counted(sought, call("array_position", all, text(sought)));
  }

  private Expression framed(long oneRowIn) {
    Derived some = some(oneRowIn);
    Frame rest =
        new Frame(
            Frame.Unit.ROWS,
            Frame.Edge.CURRENT_ROW,
            null,
            Frame.Edge.UNBOUNDED_FOLLOWING,
            null,
            Frame.Exclusion.NO_OTHERS);
    Window window = new Window(List.of(), List.of(SortKey.ascending(text(some))), rest);
    Derived framed =
        new Derived(select(List.of(Expressions.over(window, "max", text(some))), some), "f");
    return counted(framed, framed.columns().get(0));
  }

  /** Texts of the largest table: a share, so that they grow with it. */
  private Derived some(long oneRowIn) {
    Scan scan = tricks.scan(largest);
    Select texts = select(List.of(text(scan)), scan);
    Expression share = call("/", tricks.count(), Literal.of(oneRowIn));
    return new Derived(texts.withLimit(new Limit(share, null, false)), "s");
  }

  private static Expression text(Source source) {
    return Conversions.convert(source.columns().get(0), Type.TEXT);
  }

  private static Expression counted(Source source, Expression value) {
    return call(">=", over(source, aggregate("count", value)), Literal.of(0));
  }
}
