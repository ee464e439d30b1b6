package dev.queryarena.graders.search.generate;

import static com.google.common.math.LongMath.saturatedAdd;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.queryarena.graders.search.generate.Target.Counted;
import dev.queryarena.graders.search.generate.Target.Path;
import dev.queryarena.graders.search.generate.Target.Threshold;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Exists;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.FunctionScan;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Join;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Not;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.Values;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one query offers to aim at, and what it reads. Thread-safe once it is built. */
@SuppressWarnings("ReferenceEquality") // A spot in a query is one very node.
public final class QuerySurvey {
  /** The largest LIMIT, group or rank that databases are built to cross row by row. */
  static final int MAX_THRESHOLD = 20_000;

  /** Two columns of a table that a recursive query follows from row to row. */
  record Edge(int table, int from, int to) {}

  /**
   * The parts of a SELECT that each planting needs.
   *
   * @param optional the sources without which an outer join keeps the other side's rows
   */
  record Block(
      List<Source> sources,
      Set<Source> optional,
      List<Expression> joins,
      List<Aggregate> aggregates,
      List<WindowCall> windows) {}

  final Relation model;

  /** The model in its {@link SearchForm}. */
  final Relation root;

  final List<Target> targets = new ArrayList<>();

  /** Those with a threshold past {@link #MAX_THRESHOLD}, which only a {@link Series} crosses. */
  final List<Target> hugeTargets = new ArrayList<>();

  /** The literals that are nothing but a number of rows. */
  final Set<Expression> sizeLiterals = Sets.newIdentityHashSet();

  final Set<TableColumn> read = new HashSet<>();
  final Set<Integer> tables = new TreeSet<>();
  final Vocabulary vocabulary = new Vocabulary();

  /** A cycle along these would make the query run for ever. */
  final List<Edge> edges = new ArrayList<>();

  private final List<Threshold> thresholds = new ArrayList<>();
  private final IdentityHashMap<Select, Block> blocks = new IdentityHashMap<>();
  private final IdentityHashMap<Expression, List<Expression>> hidden = new IdentityHashMap<>();
  private final Set<Expression> visited = Sets.newIdentityHashSet();
  private final RowOrigin lineage = new RowOrigin();
  private final Constraints constraints;
  private @Nullable SetOperation recursion;

  /** A query that does not bind offers nothing. */
  public QuerySurvey(Constraints constraints, Query query) {
    this(constraints, model(query, constraints.schema()));
  }

  QuerySurvey(Constraints constraints, Relation model) {
    this.constraints = constraints;
    this.model = model;
    this.root = SearchForm.of(model, constraints.schema());
    visit(root, new Path(root, null));
  }

  private static Relation model(Query query, Schema schema) {
    try {
      return query.model(schema);
    } catch (QueryRejected forTheEngineToReport) {
      return new Values(List.of(), List.of());
    }
  }

  /** Whether it asks for an order of its result. */
  public boolean isOrdered() {
    return root instanceof Select select && !select.order().isEmpty();
  }

  /** What its conditions and limits test, in words that another query's can be compared with. */
  Multiset<String> signatures() {
    return HashMultiset.create(Lists.transform(targets, Target::signature));
  }

  List<Threshold> thresholds(Counted owner) {
    return thresholds.stream().filter(threshold -> threshold.owner().is(owner)).toList();
  }

  Block block(Select select) {
    return Objects.requireNonNull(blocks.get(select));
  }

  List<Expression> hiddenConditions(Expression node) {
    return hidden.getOrDefault(node, List.of());
  }

  /** A condition that is not made of other conditions. */
  static boolean isAtom(Expression node) {
    return node instanceof ArrayTest
        || (node instanceof Is is && is.test() == Is.Test.NULL)
        || (node instanceof Call && node.type().equals(Type.BOOLEAN));
  }

  private void visit(Relation relation, Path path) {
    List<Column> columns = relation.columns();
    if (relation instanceof Select select) {
      visit(select, path);
    } else if (relation instanceof With with && with.body() instanceof SetOperation loop) {
      SetOperation around = recursion;
      visit(loop.left(), path.then(loop.left()));
      lineage.loop(columns, loop);
      recursion = loop;
      visit(loop.right(), path.then(loop.right()));
      recursion = around;
      findEdges(loop);
    } else if (relation instanceof SetOperation set) {
      List<Relation> sides = List.of(set.left(), set.right());
      sides.forEach(side -> visit(side, path.then(side)));
      derive(columns, sides.stream().map(Relation::columns).toList());
    } else if (relation instanceof Values values) {
      values.rows().forEach(row -> row.forEach(value -> visit(value, null, path)));
      derive(columns, values.rows());
    }
  }

  private void derive(List<Column> columns, List<? extends List<? extends Expression>> rows) {
    for (int i = 0; i < columns.size(); i++) {
      int position = i;
      lineage.derive(columns.get(i), Lists.transform(rows, row -> row.get(position)));
    }
  }

  private void findEdges(SetOperation loop) {
    for (Expression test :
        loop.all() ? loop.right().all(Expression.class) : List.<Expression>of()) {
      if (test instanceof Call call && call.is("=")) {
        lineage.edge(call.argument(0), call.argument(1), loop).ifPresent(edges::add);
        lineage.edge(call.argument(1), call.argument(0), loop).ifPresent(edges::add);
      }
    }
  }

  private void visit(Select select, Path path) {
    Block block =
        new Block(
            select.leaves(),
            Sets.newIdentityHashSet(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>());
    blocks.put(select, block);
    select.from().forEach(source -> visit(source, block, false, path));
    block.joins().forEach(condition -> visit(condition, select, path));
    visit(select.where(), select, path);
    for (Node child : Nodes.children(select)) {
      if (child instanceof Expression expression) {
        visit(expression, select, path);
      }
    }
    derive(select.columns(), List.of(select.values()));
    Counted result = new Counted(select, Counted.Unit.RESULT);
    Limit limit = select.limit();
    Stream.of(limit.count(), limit.offset()).filter(Objects::nonNull).forEach(sizeLiterals::add);
    long offset = Sizes.count(limit.offset());
    if (offset > 0) {
      addSize(path, "offset", result, offset, saturatedAdd(offset, 1));
    }
    if (limit.count() instanceof Literal rows && !rows.isNull()) {
      String kind = select == root ? Target.FINAL_LIMIT : "limit";
      addSize(path, kind, result, saturatedAdd(offset, Sizes.count(rows)), 0);
    }
  }

  private void visit(Source source, Block block, boolean optional, Path above) {
    Path path = above.then(source);
    List<Column> columns = source instanceof Join ? List.of() : source.columns();
    if (optional) {
      block.optional().add(source);
    }
    if (source instanceof Join join) {
      visit(join.left(), block, optional || join.kind().keepsRight(), above);
      visit(join.right(), block, optional || join.kind().keepsLeft(), above);
      block.joins().add(join.condition());
    } else if (source instanceof Scan scan) {
      int table = constraints.indexOf(scan.table().name());
      tables.add(table);
      for (int i = 0; i < columns.size(); i++) {
        lineage.store(columns.get(i), new TableColumn(table, i));
      }
    } else if (source instanceof Derived derived) {
      visit(derived.query(), path.then(derived.query()));
    } else if (source instanceof FunctionScan scan) {
      scan.functions().forEach(function -> visit(function, null, path));
      columns.forEach(column -> lineage.derive(column, scan.functions()));
    } else if (recursion != null && recursion.columns().size() == columns.size()) {
      lineage.loop(columns, recursion);
    }
  }

  private void visit(Expression node, @Nullable Select select, Path above) {
    if (node instanceof Literal || !visited.add(node)) {
      return;
    }
    Path path = above.then(node);
    Operation.operandsOf(node).forEach(operand -> visit(operand, select, path));
    if (node instanceof Column column) {
      lineage.place(column).ifPresent(read::add);
    } else if (node instanceof Subquery subquery) {
      visit(subquery.query(), path.then(subquery.query()));
      if (node instanceof Exists) {
        targets.add(new Target(this, path, "exists", List.of(), false));
      }
    } else if (node instanceof Aggregate call && select != null) {
      block(select).aggregates().add(call);
      lineage.own(call, new Counted(select, Counted.Unit.GROUP));
    } else if (node instanceof WindowCall call && select != null) {
      Counted partition = new Counted(select, Counted.Unit.PARTITION);
      block(select).windows().add(call);
      lineage.own(call, partition);
      if (Sizes.reach(call) > 0) {
        addSize(path, "reach", partition, saturatedAdd(Sizes.reach(call), 1), 0);
      }
      if (!Sizes.spans(call).isEmpty()) {
        addSize(
            path, "span " + lineage.trace(Sizes.spans(call).get(0)).signature(), partition, 2, 0);
      }
    } else {
      List<Expression> conditions = HiddenConditions.in(node);
      hidden.put(node, conditions);
      conditions.forEach(condition -> inspect(condition, path.then(condition)));
      inspect(node, path);
    }
  }

  private void inspect(Expression node, Path path) {
    vocabulary.note(node, lineage);
    if (!isAtom(node)) {
      return;
    }
    RowOrigin.Trace trace = lineage.trace(node);
    List<Threshold> sizes =
        Expressions.isComparison(node) ? Sizes.in((Call) node, trace) : List.<Threshold>of();
    if (sizes.size() == 1 && trace.counted.size() == 1) {
      Operation.operandsOf(node).stream()
          .filter(side -> Sizes.count(side) == sizes.get(0).at())
          .forEach(sizeLiterals::add);
    }
    boolean blended = trace.hasAverage || !trace.summed.isEmpty();
    add(new Target(this, path, form(path) + trace.signature(), sizes, blended));
  }

  /** A test that is turned around, or stands under IS, treats NULL otherwise. */
  private static String form(Path path) {
    boolean negated = false;
    boolean twoValued = false;
    for (Path step = path; step != null; step = step.parent()) {
      negated ^= step.node() instanceof Not || (step.node() instanceof Call call && call.is("<>"));
      twoValued |= step.node() instanceof Is is && is.test() == Is.Test.TRUE;
    }
    return (twoValued ? "is " : "") + (negated ? "not " : "");
  }

  private void addSize(Path path, String kind, Counted owner, long at, long needed) {
    add(new Target(this, path, kind + " " + at, List.of(new Threshold(owner, at, needed)), false));
  }

  private void add(Target target) {
    if (target.isHuge()) {
      hugeTargets.add(target);
    } else {
      targets.add(target);
      thresholds.addAll(target.thresholds());
    }
  }
}
