package dev.queryarena.agents.rules.tree;

import static dev.queryarena.sql.SqlTree.orEmpty;
import static java.util.Objects.requireNonNull;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Binding;
import dev.queryarena.sql.Bindings;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.WithItem;

/**
 * A private copy of a query in {@link NormalForm}, for one rule to edit once. What it knows of the
 * tree is from before that edit; to go on, read {@link #text} into a new draft.
 */
public final class Draft {
  private final Schema schema;
  private final Bindings bindings;
  private final Map<String, Relation> relations = new LinkedHashMap<>();
  private final IdentityHashMap<Object, Object> parents = new IdentityHashMap<>();
  private final IdentityHashMap<Select, Block> blocksByNode = new IdentityHashMap<>();
  private final List<Block> blocks = new ArrayList<>();
  private final Set<String> takenNames = new HashSet<>();
  private final Select root;

  private Draft(Select root, Schema schema) {
    this.root = root;
    this.schema = schema;
    bindings = Bindings.of(root, schema);
    for (Object node : SqlTree.descendants(root, Object.class)) {
      SqlTree.children(node).forEach(child -> parents.put(child, node));
      if (node instanceof WithItem<?> cte) {
        takenNames.add(SqlText.name(cte.getAliasName()));
      } else if (node instanceof PlainSelect select) {
        bindings.relations(select).forEach(relation -> relations.put(relation.name(), relation));
        if (NormalForm.isUnderstood(select)) {
          blocks.add(0, new Block(this, select));
          blocksByNode.put(select, blocks.get(0));
        }
      }
    }
    takenNames.addAll(relations.keySet());
    schema.tables().forEach(table -> takenNames.add(table.name()));
    schema.views().forEach(view -> takenNames.add(view.name()));
  }

  /** Empty if the query has a form that rules cannot reason about. */
  public static Optional<Draft> of(String sql, Schema schema) {
    Select tree = Query.trusted(sql).editableTree();
    return NormalForm.establish(tree, schema)
        ? Optional.of(new Draft(tree, schema))
        : Optional.empty();
  }

  public String text() {
    return root.toString();
  }

  public Select root() {
    return root;
  }

  /** The blocks that rules may look into, inner ones first. */
  public List<Block> blocks() {
    return blocks;
  }

  /** The block that the expression is, inside any parentheses. */
  public Optional<Block> block(Expression query) {
    return Optional.ofNullable(blocksByNode.get(bare(query)));
  }

  private static Expression bare(Expression query) {
    Expression inner = SqlTree.unwrap(query);
    return inner instanceof ParenthesedSelect parentheses && addsNothing(parentheses)
        ? bare(parentheses.getSelect())
        : inner;
  }

  private static boolean addsNothing(ParenthesedSelect parentheses) {
    return !NormalForm.hasOwnClauses(parentheses) && !Sql.renamesColumns(parentheses);
  }

  /** What holds the node, looking through parentheses; the root is its own parent. */
  public Object parent(Object node) {
    Object parent = parents.getOrDefault(node, node);
    boolean isParentheses =
        (parent instanceof ParenthesedExpressionList<?> list && list.size() == 1)
            || (parent instanceof ParenthesedSelect select && addsNothing(select));
    return isParentheses && parent != node ? parent(parent) : parent;
  }

  public boolean isOutermost(Block block) {
    return bare(root) == block.select();
  }

  public boolean isRecursive() {
    return SqlTree.descendants(root, WithItem.class).stream().anyMatch(WithItem::isRecursive);
  }

  /** Puts a CTE that reads only tables before all others. */
  public void addCte(String name, Select body) {
    WithItem<?> cte = Sql.cte(name, body);
    cte.setRecursive(orEmpty(root.getWithItemsList()).stream().anyMatch(WithItem::isRecursive));
    orEmpty(root.getWithItemsList()).forEach(later -> later.setRecursive(false));
    root.setWithItemsList(Sql.concat(List.of(cte), orEmpty(root.getWithItemsList())));
  }

  public Relation relation(String name) {
    return requireNonNull(relations.get(name), name);
  }

  public Optional<TableDef> table(Source source) {
    return relation(source.name()).table();
  }

  /** The body of a derived table or CTE, whose columns have the names that its readers use. */
  public Optional<Block> body(String relationName) {
    Relation relation = relation(relationName);
    return relation
        .query()
        .flatMap(this::block)
        .filter(b -> b.outputNames().equals(relation.columns()));
  }

  /** The source's body, if nothing else reads it, so that it may be changed to suit. */
  public Optional<Block> ownBody(Source source) {
    return body(source.name()).filter(body -> readers(body).size() == 1);
  }

  /** The relations that have the block as their body. */
  public List<Relation> readers(Block block) {
    return relations.values().stream()
        .filter(r -> r.query().filter(query -> bare(query) == block.select()).isPresent())
        .toList();
  }

  /** Whether both read one table, view or CTE. */
  public boolean sameRows(Source one, Source other) {
    return one.item() instanceof Table first
        && other.item() instanceof Table second
        && SqlText.name(first.getFullyQualifiedName())
            .equals(SqlText.name(second.getFullyQualifiedName()))
        && relation(one.name()).columns().equals(relation(other.name()).columns());
  }

  /** The table's column that a reference leads to through any derived tables. */
  public Optional<ColumnDef> definition(Column column) {
    return Optional.ofNullable(relations.get(Names.qualifier(column)))
        .flatMap(relation -> bindings.origin(new Binding(relation, Names.of(column))))
        .flatMap(Binding::definition);
  }

  /** A name for a new relation or CTE. */
  public String freshName(String wanted) {
    String name = Names.unused(wanted, takenNames);
    takenNames.add(name);
    return name;
  }

  /** A name for a table derived from the source, such as {@code orders_ranked}. */
  public String freshName(Source source, String suffix) {
    String base =
        source.item() instanceof Table table ? SqlText.name(table.getName()) : source.name();
    return freshName(base + "_" + suffix);
  }

  Schema schema() {
    return schema;
  }
}
