package dev.queryarena.graders.search.generate;

import com.google.common.collect.Lists;
import dev.queryarena.graders.search.generate.DraftDatabase.Mark;
import dev.queryarena.graders.search.generate.Goal.Priority;
import dev.queryarena.graders.search.generate.QuerySurvey.Block;
import dev.queryarena.graders.search.generate.RowCopier.Handle;
import dev.queryarena.graders.search.generate.Target.Counted;
import dev.queryarena.graders.search.generate.Target.Threshold;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.SortKey;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Adds to a draft the rows from which a query makes one row of its result: one for each table that
 * it joins, multiplied wherever it groups, ranks or limits.
 */
final class RowPlanter {
  private static final int MAX_BLOCKS = 400;

  /** A threshold this low is worth crossing even when it is not the aim. */
  private static final int CHEAP_THRESHOLD = 12;

  private static final int MAX_LINE = 16;

  /** A row of some part of the query, and the ways to get more of them. */
  record Tuple(List<Quantity> values, List<Handle> handles) {
    static final Tuple UNKNOWN = new Tuple(List.of(), List.of());

    Quantity get(int column) {
      return column >= 0 && column < values.size() ? values.get(column) : Known.NOTHING;
    }
  }

  private final DraftDatabase draft;
  private final RandomChoices random;
  private final QuerySurvey survey;
  private final @Nullable Aim aim;
  private final ConditionSteering steering;
  private final double reuse;
  private Tuple previous = Tuple.UNKNOWN;
  private int blocks;

  /**
   * @param reuse the chance that a table's row is one that the draft already has
   */
  RowPlanter(DraftDatabase draft, QuerySurvey survey, @Nullable Aim aim, double reuse) {
    this.draft = draft;
    this.random = draft.random;
    this.survey = survey;
    this.aim = aim;
    this.steering = new ConditionSteering(draft, survey, this, aim);
    this.reuse = reuse;
  }

  /**
   * @param passes false for a near miss, which fails one condition of the WHERE clause
   */
  Tuple plant(Relation relation, boolean passes) {
    if (relation instanceof Select select) {
      return ++blocks > MAX_BLOCKS ? Tuple.UNKNOWN : select(select, passes);
    } else if (relation instanceof With with) {
      return recurse((SetOperation) with.body());
    } else if (relation instanceof Values values) {
      List<Expression> row = values.rows().isEmpty() ? List.of() : random.pick(values.rows());
      return new Tuple(steering.bind(row), List.of());
    }
    SetOperation set = (SetOperation) relation;
    if (set.operator() == SetOperation.Operator.UNION) {
      return union(set, passes);
    }
    Tuple left = branch(set, set.left(), passes);
    // An aimed row that is taken away again shows nothing.
    double removal = steering.leadsToAim(set.left()) ? 0 : 0.4;
    boolean except = set.operator() == SetOperation.Operator.EXCEPT;
    if (steering.leadsToAim(set.right()) || random.chance(except ? removal : 0.9)) {
      equate(left, branch(set, set.right(), true));
    }
    return distinct(left.values());
  }

  private Tuple source(Source source) {
    if (source instanceof Scan scan) {
      int table = draft.constraints.indexOf(scan.table().name());
      List<DraftRow> present = random.chance(reuse) ? draft.rowsOf(table) : List.of();
      DraftRow row = present.isEmpty() ? draft.addRow(table, List.of()) : random.pick(present);
      return new Tuple(List.of(row.cells), List.of(new Handle(row, List.of())));
    } else if (source instanceof FunctionScan scan) {
      // A series stands for one of its ends.
      Expression first = scan.functions().get(0);
      Expression value =
          first instanceof Call series && series.is("generate_series")
              ? series.argument(random.nextInt(2))
              : first;
      Quantity bound = steering.bind(value);
      boolean fits = value.type().equals(scan.columns().get(0).type());
      return fits ? new Tuple(List.of(bound), List.of()) : Tuple.UNKNOWN;
    }
    return source instanceof Derived derived ? plant(derived.query(), true) : previous;
  }

  /** A row of one side, in the types of the set operation. */
  private Tuple branch(SetOperation set, Relation side, boolean passes) {
    Tuple tuple = plant(side, passes);
    List<Quantity> values = new ArrayList<>();
    for (Column column : set.columns()) {
      values.add(Operation.cast(tuple.get(values.size()), ColumnType.of(column.type())));
    }
    return new Tuple(values, tuple.handles());
  }

  private Tuple union(SetOperation union, boolean passes) {
    List<Relation> branches = new ArrayList<>();
    Relation rest = union;
    while (rest instanceof SetOperation chain && chain.operator() == union.operator()) {
      branches.add(chain.right());
      rest = chain.left();
    }
    branches.add(rest);
    Tuple tuple = branch(union, steering.choose(branches), passes);
    if (!isCostly() && random.chance(0.3)) {
      equate(tuple, branch(union, random.pick(branches), true));
    } else if (!isCostly() && random.chance(0.4)) {
      // Rows of several branches compete for the places under a LIMIT.
      branch(union, random.pick(branches), true);
    }
    return union.all() ? tuple : distinct(tuple.values());
  }

  private Tuple recurse(SetOperation recursion) {
    Tuple tuple = branch(recursion, recursion.left(), true);
    int rounds =
        size(new Counted(recursion, Counted.Unit.ROUNDS), random.oneOf(0, 1, 1, 2, 3, 4, 6, 9));
    int aimedRound = random.nextInt(Math.max(1, rounds));
    for (int round = 0; round < rounds; round++) {
      previous = tuple;
      steering.suspendAim(round != aimedRound);
      tuple = branch(recursion, recursion.right(), true);
    }
    steering.suspendAim(false);
    return tuple;
  }

  private Tuple select(Select select, boolean passes) {
    Block block = survey.block(select);
    Mark start = draft.mark();
    List<Handle> handles = new ArrayList<>();
    for (Source source : block.sources()) {
      List<Column> columns = source.columns();
      Tuple tuple =
          block.optional().contains(source) && isUnmatched(source, select)
              ? new Tuple(Collections.nCopies(columns.size(), Known.NULL), List.of())
              : source(source);
      for (int i = 0; i < columns.size(); i++) {
        steering.define(
            columns.get(i), Operation.cast(tuple.get(i), ColumnType.of(columns.get(i).type())));
      }
      handles.addAll(tuple.handles());
    }
    block.joins().forEach(condition -> steering.want(condition, true));
    steering.want(select.where(), passes);
    if (select.isGrouped()) {
      handles = group(select, start, handles);
    }
    if (!block.windows().isEmpty()) {
      partition(select, start, handles);
    }
    Tuple tuple = new Tuple(steering.bind(select.values()), handles);
    if (select.distinct() || !select.distinctOn().isEmpty()) {
      List<Quantity> keys =
          select.distinctOn().isEmpty() ? tuple.values() : steering.bind(select.distinctOn());
      int repeats = isCostly() ? random.oneOf(0, 0, 1) : random.oneOf(0, 0, 1, 1, 2);
      new RowCopier(draft, start, keys).multiply(handles, List.of(), repeats);
      tuple = new Tuple(tuple.values(), distinct(keys).handles());
    }
    if (!select.order().isEmpty() || !select.limit().isNone()) {
      RowCopier copier = new RowCopier(draft, start, List.of());
      Counted result = new Counted(select, Counted.Unit.RESULT);
      int rows = size(result, random.oneOf(1, 1, 2, 3));
      offerSeries(result, copier, tuple.handles(), List.of());
      sorted(copier, tuple.handles(), select.order(), rows);
    }
    return tuple;
  }

  /** Rows that are too many to plant are left to a series. */
  private void offerSeries(
      Counted owner, RowCopier copier, List<Handle> handles, List<Quantity> varied) {
    if (aim != null && aim.target().isHuge() && isAimedAt(owner)) {
      draft.repeated = () -> copier.inFinishedDraft().choose(handles, varied, Integer.MAX_VALUE);
    }
  }

  private boolean isUnmatched(Source source, Select select) {
    boolean isAntiJoin =
        Expressions.conjuncts(select.where()).stream()
            .flatMap(condition -> Expressions.disjuncts(condition).stream())
            .anyMatch(test -> test instanceof Is is && source.columns().contains(is.operand()));
    return !steering.leadsToAim(source)
        && random.chance(isAntiJoin ? 0.5 : aim == null ? 0.3 : 0.12);
  }

  private List<Handle> group(Select select, Mark start, List<Handle> handles) {
    List<Quantity> keys =
        steering.bind(select.groupingSets().stream().flatMap(List::stream).toList());
    List<Aggregate> aggregates = survey.block(select).aggregates();
    List<Quantity> arguments = aggregates.stream().map(this::argument).toList();
    List<Quantity> counted = new ArrayList<>();
    for (int i = 0; i < aggregates.size(); i++) {
      if (aggregates.get(i).distinct() && random.chance(0.7)) {
        counted.add(arguments.get(i));
      }
    }
    RowCopier copier = new RowCopier(draft, start, keys);
    Counted group = new Counted(select, Counted.Unit.GROUP);
    int rows = size(group, random.oneOf(1, 1, 2, 2, 3, 4));
    offerSeries(group, copier, handles, counted);
    List<UnaryOperator<Quantity>> copies = copier.multiply(handles, counted, rows - 1);
    counted.forEach(quantity -> copier.spread(List.of(quantity), copies));
    if (keys.isEmpty()
        && isAimedAt(group)
        && Literal.TRUE.equals(select.where())
        && select.from().size() == 1
        && select.from().get(0) instanceof Scan whole) {
      // The rest of the query plants rows in this table too.
      Set<DraftRow> spare = Set.copyOf(draft.rows.subList(start.rows(), draft.rows.size()));
      draft.quota =
          new DraftDatabase.Quota(draft.constraints.indexOf(whole.table().name()), rows, spare);
    }
    for (int i = 0; i < aggregates.size(); i++) {
      Aggregate call = aggregates.get(i);
      steering.define(
          call, call.distinct() ? Known.NOTHING : over(call.routine(), arguments.get(i), copies));
    }
    steering.want(select.having(), true);
    return keys.isEmpty() ? List.of() : distinct(keys).handles();
  }

  /** The first argument of an aggregate or window function. The aim may lie in another part. */
  private Quantity argument(Expression call) {
    List<Expression> parts = Operation.operandsOf(call);
    parts.stream().skip(1).filter(steering::leadsToAim).forEach(steering::bind);
    return steering.bind(parts.get(0));
  }

  /** Fills the partition of one of the block's windows. */
  private void partition(Select select, Mark start, List<Handle> handles) {
    List<WindowCall> windows = survey.block(select).windows();
    List<Quantity> arguments = windows.stream().map(this::argument).toList();
    WindowCall filled = steering.choose(windows);
    List<SortKey> order = filled.window().order();
    RowCopier copier = new RowCopier(draft, start, steering.bind(filled.window().partition()));
    Counted partition = new Counted(select, Counted.Unit.PARTITION);
    int rows = size(partition, random.oneOf(1, 2, 2, 3, 3, 4));
    offerSeries(partition, copier, handles, List.of());
    boolean inLine = !order.isEmpty() && rows <= MAX_LINE && random.chance(0.4);
    List<UnaryOperator<Quantity>> copies =
        inLine
            ? lineUp(copier, handles, filled, arguments, rows)
            : sorted(copier, handles, order, rows);
    List<Expression> spans = Sizes.spans(filled);
    if (!spans.isEmpty() && !copies.isEmpty()) {
      Quantity key = steering.bind(order.get(0).value());
      Quantity edge = Operation.of("+", key, steering.bind(random.pick(spans)));
      Quantity inFrame = Operation.of("<=", copies.get(copies.size() - 1).apply(key), edge);
      draft.require(inFrame, random.nextBoolean(), Priority.PATH, true);
    }
    for (int i = 0; i < windows.size(); i++) {
      WindowCall call = windows.get(i);
      boolean isValue = call.routine().name().endsWith("_value");
      if (isValue || call.is("lag") || call.is("lead")) {
        long away = Math.max(1, isValue ? copies.size() : Sizes.reach(call));
        steering.define(
            call,
            away > copies.size() ? Known.NULL : copies.get((int) away - 1).apply(arguments.get(i)));
      } else {
        steering.define(call, over(call.routine(), arguments.get(i), copies));
      }
    }
  }

  /** Puts the tuple at one end of its partition, with each copy one place further away. */
  private List<UnaryOperator<Quantity>> lineUp(
      RowCopier copier,
      List<Handle> handles,
      WindowCall window,
      List<Quantity> arguments,
      int rows) {
    Quantity key = steering.bind(window.window().order().get(0).value());
    List<Quantity> varied = new ArrayList<>(random.chance(0.8) ? arguments : List.of());
    varied.add(key);
    List<UnaryOperator<Quantity>> copies = copier.multiply(handles, varied, rows - 1);
    String side = random.chance(window.is("lead") ? 0.25 : 0.75) ? "<" : ">";
    Quantity last = key;
    for (UnaryOperator<Quantity> copy : copies) {
      draft.require(Operation.of(side, copy.apply(key), last), true, Priority.PATH, false);
      last = copy.apply(key);
    }
    return copies;
  }

  /** Makes so many rows: without ties, with one tie, or with as many as chance gives. */
  private List<UnaryOperator<Quantity>> sorted(
      RowCopier copier, List<Handle> handles, List<SortKey> order, int rows) {
    List<Quantity> keys = steering.bind(Lists.transform(order, SortKey::value));
    boolean byChance = random.chance(0.25) || keys.isEmpty();
    if (!byChance && random.nextBoolean()) {
      keys = keys.subList(0, 1);
    }
    boolean oneTie = !byChance && random.chance(keys.size() > 1 ? 0.7 : 0.4);
    // Two rows that tie on a unique key become one, and a costly threshold must still be crossed.
    int count = oneTie && rows > CHEAP_THRESHOLD ? rows : rows - 1;
    List<UnaryOperator<Quantity>> copies =
        copier.multiply(handles, byChance ? List.of() : keys, count);
    if (!byChance && !copies.isEmpty()) {
      // Only a tie in all the keys before it shows what a later key is for.
      int tied =
          keys.size() > 1 ? random.oneOf(1, random.nextInt(1, keys.size()), keys.size() - 1) : 1;
      copier.spread(keys, copies.subList(oneTie && tied == keys.size() ? 1 : 0, copies.size()));
      if (oneTie) {
        keys.subList(0, tied).forEach(key -> draft.equate(copies.get(0).apply(key), key));
        // A tie at a cut-off shows only if the other rows lie on one side of it.
        String side = random.pick(List.of("<", ">"));
        for (UnaryOperator<Quantity> copy : copies.subList(1, copies.size())) {
          Quantity beside = Operation.of(side, copy.apply(keys.get(0)), keys.get(0));
          draft.require(beside, true, Priority.WISH, false);
        }
      }
    }
    return copies;
  }

  /** How many rows a group, partition, result or recursion should have. */
  private int size(Counted owner, int otherwise) {
    if (aim != null) {
      List<Threshold> aimed =
          aim.target().thresholds().stream().filter(size -> size.owner().is(owner)).toList();
      if (!aimed.isEmpty()) {
        int at = (int) random.pick(aimed).at();
        // Some of many copies go astray, and a second try has rows to spare for that.
        return aim.target().isHuge()
            ? 1
            : at + aim.mode().surplus + (draft.copiesApart ? at / 4 : 0);
      }
    }
    List<Threshold> thresholds = survey.thresholds(owner);
    int needed = (int) thresholds.stream().mapToLong(Threshold::needed).max().orElse(0);
    if (isCostly()) {
      // All that the tuple has is about to be multiplied.
      return Math.max(needed, Math.min(otherwise, 1));
    }
    if (needed > 1 && needed < draft.room() && random.chance(0.8)) {
      return needed + random.oneOf(0, 0, 1);
    }
    if (!thresholds.isEmpty()) {
      int at = (int) random.pick(thresholds).at();
      if (at < draft.room() && random.chance(at <= CHEAP_THRESHOLD ? 0.45 : 0.04)) {
        return at + random.oneOf(0, 1, 1, 2);
      }
    }
    if (draft.roomy && random.nextBoolean()) {
      boolean stray = !survey.vocabulary.strayNumbers.isEmpty() && random.nextBoolean();
      return stray
          ? random.pick(survey.vocabulary.strayNumbers) + random.oneOf(0, 1)
          : random.nextInt(5, 24);
    }
    return otherwise;
  }

  private boolean isAimedAt(Counted owner) {
    return aim != null
        && aim.target().thresholds().stream().anyMatch(size -> size.owner().is(owner));
  }

  private boolean isCostly() {
    return aim != null && aim.target().isCostly();
  }

  private void equate(Tuple left, Tuple right) {
    for (int i = 0; i < left.values().size(); i++) {
      draft.equate(left.get(i), right.get(i));
    }
  }

  private static Quantity over(
      Routine routine, Quantity argument, List<UnaryOperator<Quantity>> copies) {
    boolean computable =
        routine.has(Trait.AGGREGATE)
            && routine.parameters().size() <= 1
            && !routine.has(Trait.WITHIN_GROUP);
    if (!computable || (argument instanceof Known && !routine.is("count"))) {
      return Known.NOTHING;
    }
    List<Quantity> values = new ArrayList<>(List.of(argument));
    copies.forEach(copy -> values.add(copy.apply(argument)));
    return Operation.over(routine, values);
  }

  private static Tuple distinct(List<Quantity> values) {
    return new Tuple(values, List.of(new Handle(null, values)));
  }
}
