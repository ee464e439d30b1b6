package dev.queryarena.agents.rules.edit;

import static dev.queryarena.agents.rules.edit.Edits.concat;
import static dev.queryarena.agents.rules.edit.Edits.first;
import static dev.queryarena.agents.rules.edit.Edits.readsAny;

import com.google.common.collect.Lists;
import dev.queryarena.sql.analysis.Facts;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.model.Aggregate;
import dev.queryarena.sql.model.ArrayOf;
import dev.queryarena.sql.model.Condition;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Frame;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.SetOperation;
import dev.queryarena.sql.model.Subquery;
import dev.queryarena.sql.model.WindowCall;
import dev.queryarena.sql.model.With;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A whole query, with the places in it that rules may edit: none in a view or a recursive query.
 * Entries of WITH that are read once stand where they are read.
 */
public final class EditedQuery {
  private final Relation root;
  private final Facts facts;
  private final boolean leansOnInputOrder;
  private final Map<Select, FlatSelect> selects = new LinkedHashMap<>();
  private final Map<SetOperation, Surroundings> setOperations = new LinkedHashMap<>();

  public EditedQuery(Relation query) {
    root = (Relation) Nodes.descend(query, EditedQuery::inlineCtes);
    facts = Facts.of(root);
    leansOnInputOrder = root.all(Node.class).stream().anyMatch(EditedQuery::seesInputOrder);
    visit(root, new Surroundings(facts, null, false, true));
  }

  /**
   * Whether each aggregate stands in the SELECT whose rows it reads, and each grouping can be
   * written down. Rules take that for granted, and an edit that would end it is not made.
   */
  public static boolean groupsPlainly(Relation query) {
    for (Select select : query.all(Select.class)) {
      List<Aggregate> calls = Edits.ownNodes(select, Aggregate.class);
      if (!calls.stream()
              .allMatch(
                  call -> Nodes.freeColumns(call).isEmpty() || readsAny(call, select.inputs()))
          || !select.groupKeys().stream().allMatch(key -> key.type().isOrdered())
          || (select.isGrouped() && select.groupKeys().isEmpty() && calls.isEmpty())) {
        return false;
      }
    }
    return true;
  }

  public Relation root() {
    return root;
  }

  /** Those around others first. */
  public List<FlatSelect> selects() {
    return List.copyOf(selects.values());
  }

  Optional<Relation> editSelect(Function<FlatSelect, Optional<FlatSelect>> edit) {
    return first(
        selects.entrySet(),
        entry -> replace(entry.getKey(), edit.apply(entry.getValue()).map(FlatSelect::select)));
  }

  Optional<Relation> editSetOperation(
      BiFunction<SetOperation, Surroundings, Optional<Relation>> edit) {
    return first(
        setOperations.entrySet(),
        entry -> replace(entry.getKey(), edit.apply(entry.getKey(), entry.getValue())));
  }

  private Optional<Relation> replace(Relation old, Optional<Relation> replacement) {
    return replacement
        .filter(EditedQuery::groupsPlainly)
        .map(edited -> Nodes.replace(root, Map.of(old, edited)));
  }

  private void visit(Relation query, Surroundings around) {
    if (query instanceof With with) {
      with.ctes().stream()
          .filter(cte -> !cte.recursive())
          .forEach(cte -> visit(cte.query(), inside(with, false)));
      visit(with.body(), around);
    } else if (query instanceof SetOperation set) {
      setOperations.put(set, around);
      boolean isUnion = set.operator() == SetOperation.Operator.UNION;
      Surroundings side = inside(set, !set.all() || (isUnion && around.ignoresDuplicates()));
      visit(set.left(), side);
      visit(set.right(), side);
    } else if (query instanceof Select select) {
      Optional<FlatSelect> flat = FlatSelect.of(select, around);
      flat.ifPresent(block -> selects.put(select, block));
      // Before a join, removing duplicates is worth its cost even where they do no harm.
      boolean passesOn =
          select.leaves().size() == 1
              && Conditions.areIdentities(select.inputs())
              && flat.filter(Totals::ignoresRepeatedInput).isPresent();
      for (Node node : Edits.ownNodes(select, Node.class)) {
        if (node instanceof Subquery subquery) {
          visit(subquery.query(), inside(node, node instanceof Condition));
        } else if (node instanceof Derived derived && derived.view() == null) {
          visit(derived.query(), inside(node, passesOn));
        }
      }
    }
  }

  private Surroundings inside(Node reader, boolean ignoresDuplicates) {
    return new Surroundings(facts, reader, ignoresDuplicates, leansOnInputOrder);
  }

  /** SQL promises no order in most of these cases, but people rely on what engines do. */
  private static boolean seesInputOrder(Node node) {
    if (node instanceof Select select) {
      return select.order().isEmpty()
          && !(select.limit().isNone() && select.distinctOn().isEmpty());
    } else if (node instanceof WindowCall call) {
      return call.window().order().isEmpty()
          && (call.routine().has(Trait.ORDER_SENSITIVE)
              || call.window().frame().unit() == Frame.Unit.ROWS);
    }
    return node instanceof ArrayOf
        || (node instanceof Aggregate call
            && call.routine().has(Trait.ORDER_SENSITIVE)
            && call.order().isEmpty());
  }

  private static Node inlineCtes(Node node, UnaryOperator<Node> children) {
    Node visited =
        node instanceof Derived view && view.view() != null ? node : children.apply(node);
    if (!(visited instanceof With with) || with.ctes().stream().anyMatch(Cte::recursive)) {
      return visited;
    }
    With rest = new With(List.of(), with.body());
    for (Cte cte : Lists.reverse(with.ctes())) {
      List<CteScan> scans =
          rest.all(CteScan.class).stream().filter(scan -> scan.cte().equals(cte.id())).toList();
      if (scans.size() == 1 && !Boolean.TRUE.equals(cte.materialized())) {
        Relation query = cte.query().withColumns(scans.get(0).columns());
        rest = Nodes.replace(rest, Map.of(scans.get(0), new Derived(query, cte.id().name())));
      } else if (!scans.isEmpty()) {
        rest = new With(concat(List.of(cte), rest.ctes()), rest.body());
      }
    }
    return rest.ctes().isEmpty() ? rest.body() : rest;
  }
}
