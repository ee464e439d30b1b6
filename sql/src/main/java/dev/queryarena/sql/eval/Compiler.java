package dev.queryarena.sql.eval;

import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.value.CannotTell;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the parts of one compilation share. Each source has a <em>slot</em>, a number under which a
 * {@link Execution} keeps its row at hand. Slots are numbered as they are met, so those of a part
 * are consecutive, and any lower one that it reads is an outer one.
 */
final class Compiler {
  /** Loops inside each other take room on the stack. */
  private static final int MAX_SLOTS = 600;

  /** A place in the rows of a slot. */
  record Cell(int slot, int position) {}

  /** Something compiled, and the cells that must be at hand for it. */
  record Reading<T>(T code, Set<Cell> cells) {}

  final Schema schema;

  /** Null in an exact evaluation. */
  final @Nullable LocalDateTime now;

  final ExpressionCompiler expressions;
  final RelationCompiler relations = new RelationCompiler(this);
  final Hazards hazards = new Hazards(this);

  private final IdentityHashMap<Column, Reading<Code>> columns = new IdentityHashMap<>();
  private Set<Cell> read = new LinkedHashSet<>();
  final long steps;
  private int slots;

  Compiler(Schema schema, @Nullable LocalDateTime now, long steps, List<Column> outer) {
    this.steps = steps;
    this.schema = schema;
    this.now = now;
    this.expressions = new ExpressionCompiler(this);
    declare(newSlot(), outer, true);
  }

  boolean isExact() {
    return now == null;
  }

  /** On small databases an index costs more than it saves. */
  boolean isForLargeData() {
    return !isExact() && steps > Evaluator.STEPS;
  }

  Execution start(Snapshot database, List<@Nullable Object> outer) {
    Execution run = new Execution(database, slots, isExact(), steps);
    run.rows[0] = outer;
    return run;
  }

  int nextSlot() {
    return slots;
  }

  int newSlot() {
    CannotTell.unless(slots < MAX_SLOTS, "a huge query");
    return slots++;
  }

  /** Puts the columns in a slot, whose rows are a snapshot's if {@code stored}. */
  void declare(int slot, List<Column> declared, boolean stored) {
    for (int i = 0; i < declared.size(); i++) {
      Column column = declared.get(i);
      Reading<Code> cell = cell(slot, i);
      Code raw = cell.code();
      columns.put(
          column,
          stored
              ? new Reading<>(
                  run -> ValueCasts.fromRow(raw.on(run), column.sizedType()), cell.cells())
              : cell);
    }
  }

  static Reading<Code> cell(int slot, int position) {
    return new Reading<>(
        run -> {
          List<?> row = run.rows[slot];
          return row == null ? null : row.get(position);
        },
        Set.of(new Cell(slot, position)));
  }

  Code column(Column column) {
    Reading<Code> known = columns.get(column);
    if (known == null) {
      throw new CannotTell("the column " + column + ", which has no value");
    }
    return use(known);
  }

  /** Notes that what is being compiled needs it. */
  <T> T use(Reading<T> reading) {
    read.addAll(reading.cells());
    return reading.code();
  }

  /** Compiles a part, and finds the outer cells that it reads. */
  <T> Reading<T> track(Supplier<T> part) {
    Set<Cell> around = read;
    int first = slots;
    read = new LinkedHashSet<>();
    try {
      T code = part.get();
      Set<Cell> cells = readBefore(first);
      around.addAll(cells);
      return new Reading<>(code, cells);
    } finally {
      read = around;
    }
  }

  /** The cells in slots before this one that the part being tracked has read so far. */
  Set<Cell> readBefore(int slot) {
    Set<Cell> cells = new LinkedHashSet<>(read);
    cells.removeIf(cell -> cell.slot() >= slot);
    return cells;
  }

  static <T> List<T> codes(List<Reading<T>> readings) {
    List<T> codes = new ArrayList<>(readings.size());
    readings.forEach(reading -> codes.add(reading.code()));
    return codes;
  }
}
