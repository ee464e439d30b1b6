package dev.queryarena.advisor.index;

import dev.queryarena.advisor.index.AccessReader.TableKey;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.advisor.live.Subject;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.analysis.JoinedRows;
import dev.queryarena.sql.model.ArrayTest;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Expressions;
import dev.queryarena.sql.model.InList;
import dev.queryarena.sql.model.Is;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Or;
import dev.queryarena.sql.model.Quantified;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.print.SqlPrinter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Notes, for one block, which keys each condition could look up in an index. */
final class ConditionReader {
  private static final int FEW_VALUES = 20;
  private static final Pattern STATE = Pattern.compile("(?i).*(status|state|stage|phase)");
  private static final Set<String> RANGES = Set.of("<", "<=", ">", ">=");
  private static final Set<String> CONTAINMENT =
      Set.of("@>", "<@", "&&", "@@", "@?", "?", "?|", "?&");
  private static final Set<String> PATTERNS =
      Set.of("~~", "~~*", "~", "~*", "%", "^@", "starts_with");

  /** A pattern without three letters in a row has no trigram to look up. */
  private static final Pattern TRIGRAM = Pattern.compile("[\\p{L}\\p{N}]{3}|^[\\p{L}\\p{N}]");

  private final AccessReader keys;
  private final JoinedRows rows;
  private final Subject subject;

  /** An index for each key noted so far, from which an OR takes one for each branch. */
  private final List<Map.Entry<TableKey, IndexSpec>> lookups = new ArrayList<>();

  ConditionReader(AccessReader keys, JoinedRows rows, Subject subject) {
    this.keys = keys;
    this.rows = rows;
    this.subject = subject;
  }

  void read(Expression condition) {
    lookup(condition);
    keys.key(condition).filter(this::isLasting).ifPresent(this::partial);
  }

  private void lookup(Expression condition) {
    if (condition instanceof Or) {
      alternatives(Expressions.disjuncts(condition));
    } else if (condition instanceof Call call && call.arguments().size() == 2) {
      if (PATTERNS.contains(call.routine().name())) {
        keys.key(call.argument(0)).ifPresent(key -> pattern(key, call));
      } else {
        comparison(call.argument(0), call.routine().name(), call.argument(1));
        comparison(call.argument(1), call.routine().name(), call.argument(0));
      }
    } else if (condition instanceof InList in) {
      keys.key(in.operand())
          .ifPresent(
              key ->
                  note(
                      key,
                      in.values().size() == 1 ? key.access().equalities : key.access().lists,
                      ""));
    } else if (condition instanceof ArrayTest test && !test.all() && test.operator().is("=")) {
      listed(test.operand());
    } else if (condition instanceof Is is && is.test() == Is.Test.NULL) {
      listed(is.operand());
    } else if (condition instanceof Quantified in && in.isIn()) {
      Stream.concat(
              in.operands().stream(),
              in.query().all(Select.class).stream()
                  .limit(1)
                  .flatMap(inner -> inner.values().stream()))
          .flatMap(value -> keys.key(value).stream())
          .forEach(key -> key.access().joins.put(in.query().columns().get(0), key.sql()));
    }
  }

  private void listed(Expression value) {
    keys.key(value).ifPresent(key -> note(key, key.access().lists, ""));
  }

  private void comparison(Expression side, String operator, Expression other) {
    TableKey key = keys.key(side).orElse(null);
    List<Source> own = sourcesOf(side);
    List<Source> others = sourcesOf(other);
    if (key == null || own.stream().anyMatch(others::contains)) {
      return;
    }
    if (operator.equals("=") && !others.isEmpty()) {
      key.access().joins.put(others.get(0).columns().get(0), key.sql());
    } else if (operator.equals("=") && !own.isEmpty()) {
      note(key, key.access().equalities, "");
    } else if ((RANGES.contains(operator) || isSubnetTest(side, operator)) && !own.isEmpty()) {
      note(key, key.access().ranges, "");
    } else if (CONTAINMENT.contains(operator)) {
      Type type = side.type();
      if (type.isArray() || type.isOpaque() || Set.of("jsonb", "tsvector").contains(type.name())) {
        // This class is far smaller and faster, but cannot look for a key by itself.
        boolean byPaths = type.equals(Type.JSONB) && Set.of("@>", "@?", "@@").contains(operator);
        inverted(key, "gin", byPaths ? " jsonb_path_ops" : "");
      } else if (Set.of(Type.Category.RANGE, Type.Category.MULTIRANGE, Type.Category.GEOMETRY)
          .contains(type.category())) {
        inverted(key, "gist", "");
      }
    }
  }

  /** The planner searches a subnet as a range of addresses. */
  private static boolean isSubnetTest(Expression address, String operator) {
    return address.type().category() == Type.Category.NETWORK && operator.startsWith("<<");
  }

  /** Those of this block that the expression reads. */
  private List<Source> sourcesOf(Expression expression) {
    return Nodes.freeColumns(expression).stream()
        .flatMap(column -> rows.sourceOf(column).stream())
        .toList();
  }

  private void pattern(TableKey key, Call match) {
    Type type = match.argument(0).type();
    String pattern =
        match.argument(1) instanceof Literal literal && literal.value() instanceof String text
            ? text
            : null;
    if (!type.isString() || type.equals(Type.CITEXT)) {
      return;
    } else if (match.is("^@")
        || match.is("starts_with")
        || (match.is("~~")
            && pattern != null
            && !pattern.startsWith("%")
            && !pattern.startsWith("_"))) {
      // Outside the C collation, a plain index does not keep a prefix's matches together.
      note(
          key,
          key.access().ranges,
          type.equals(Type.CHAR) ? " bpchar_pattern_ops" : " text_pattern_ops");
    } else if (!type.equals(Type.CHAR) && (pattern == null || TRIGRAM.matcher(pattern).find())) {
      subject.catalog().trigramClass().ifPresent(name -> inverted(key, "gin", " " + name));
    }
  }

  private void alternatives(List<Expression> branches) {
    List<Map.Entry<TableKey, IndexSpec>> firsts = new ArrayList<>();
    for (Expression branch : branches) {
      int before = lookups.size();
      Expressions.conjuncts(branch).forEach(this::lookup);
      lookups.stream().skip(before).findFirst().ifPresent(firsts::add);
    }
    if (firsts.size() == branches.size()
        && firsts.stream().map(first -> first.getKey().scan()).distinct().count() == 1) {
      firsts
          .get(0)
          .getKey()
          .access()
          .alternatives
          .add(firsts.stream().map(Map.Entry::getValue).distinct().toList());
    }
  }

  private void note(TableKey key, Set<String> role, String operatorClass) {
    role.add(key.sql() + operatorClass);
    lookups.add(
        Map.entry(key, IndexSpec.btree(key.access().table, List.of(key.sql() + operatorClass))));
  }

  private void inverted(TableKey key, String method, String operatorClass) {
    IndexSpec index =
        new IndexSpec(
            key.access().table, method, List.of(key.sql() + operatorClass), List.of(), null);
    key.access().inverted.add(index);
    lookups.add(Map.entry(key, index));
  }

  private void partial(TableKey condition) {
    Column first = Nodes.freeColumns(condition.value()).iterator().next();
    condition
        .access()
        .predicates
        .put(SqlPrinter.print(asFlag(condition.value())), LiveTable.key(first));
  }

  /** The planner reads {@code done = false} as {@code NOT done} in a query, and HypoPG does not. */
  private static Expression asFlag(Expression condition) {
    if (condition instanceof Call call && (call.is("=") || call.is("<>"))) {
      for (int i = 0; i < 2; i++) {
        if (call.argument(i) instanceof Literal literal
            && literal.value() instanceof Boolean truth) {
          Expression flag = call.argument(1 - i);
          return truth == call.is("=") ? flag : Expressions.not(flag);
        }
      }
    }
    return condition;
  }

  /**
   * Whether the condition will be the same when the query next runs. A constant is what the next
   * call changes, unless it is a truth value or names a state, such as the orders not yet shipped.
   */
  private boolean isLasting(TableKey condition) {
    List<Literal> constants = condition.value().all(Literal.class);
    List<Column> columns = condition.value().all(Column.class);
    boolean bare =
        Nodes.outsideSubqueries(condition.value(), Call.class).stream()
            .allMatch(Expressions::isComparison);
    if (constants.isEmpty() || !bare || subject.wasGivenValues()) {
      return constants.isEmpty() && bare;
    }
    LiveTable.Statistics values = condition.access().table.statistics().get(columns.get(0).name());
    return constants.stream().allMatch(constant -> constant.type().equals(Type.BOOLEAN))
        || (columns.size() == 1
            && STATE.matcher(columns.get(0).name()).matches()
            && values != null
            && values.distinct() <= FEW_VALUES
            && values.commonestShare() > 0.5);
  }
}
