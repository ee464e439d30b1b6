package dev.queryarena.graders.consistency;

import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.CteScan;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Output;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One SELECT of a query, lifted out so that variants of it can run by themselves.
 *
 * @param ctes the entries of WITH that it needs from around it, each after those that it reads
 */
public record QueryBlock(Select select, List<Cte> ctes) {
  /** Every block of the query, at any depth, other than those of its views. */
  public static List<QueryBlock> of(Relation query) {
    Set<Select> selects = new LinkedHashSet<>();
    Nodes.walk(
        query,
        node -> {
          if (node instanceof Select select) {
            selects.add(select);
          }
          return !(node instanceof Derived derived && derived.view() != null);
        });
    Map<Cte.Id, Cte> entries = new HashMap<>();
    query.all(With.class).forEach(with -> with.ctes().forEach(cte -> entries.put(cte.id(), cte)));
    return selects.stream()
        .map(
            select ->
                new QueryBlock(
                    select, List.copyOf(read(select, entries, new LinkedHashMap<>()).values())))
        .toList();
  }

  /** Adds the entries that the node reads from around it, and those that they read. */
  private static Map<Cte.Id, Cte> read(
      Node node, Map<Cte.Id, Cte> entries, Map<Cte.Id, Cte> found) {
    Map<Cte.Id, Cte> around = new HashMap<>(entries);
    node.all(With.class).forEach(with -> with.ctes().forEach(cte -> around.remove(cte.id())));
    for (CteScan scan : node.all(CteScan.class)) {
      Cte cte = around.remove(scan.cte());
      if (cte != null && !found.containsKey(cte.id())) {
        Map<Cte.Id, Cte> others = new HashMap<>(entries);
        others.remove(cte.id());
        read(cte.query(), others, found).put(cte.id(), cte);
      }
    }
    return found;
  }

  /** A query of its own, from one that may read the entries of WITH that the block does. */
  public Relation standalone(Relation variant) {
    return ctes.isEmpty() ? variant : new With(ctes, variant);
  }

  /** A correlated block cannot run by itself. */
  public boolean isCorrelated() {
    return !Nodes.freeColumns(standalone(select)).isEmpty();
  }

  /** These values of the rows of the block's FROM clause that meet the condition. */
  public Select selecting(List<? extends Expression> values, Expression condition) {
    List<Output> outputs = new ArrayList<>();
    values.forEach(value -> outputs.add(Output.of("value_" + outputs.size(), value)));
    return Select.of(outputs, select.from()).withWhere(condition);
  }
}
