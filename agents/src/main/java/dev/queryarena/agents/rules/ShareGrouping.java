package dev.queryarena.agents.rules;

import dev.queryarena.agents.rules.facts.Scans;
import dev.queryarena.agents.rules.tree.Block;
import dev.queryarena.agents.rules.tree.Draft;
import dev.queryarena.agents.rules.tree.Names;
import dev.queryarena.agents.rules.tree.Projection;
import dev.queryarena.agents.rules.tree.Sql;
import dev.queryarena.sql.Relation;
import dev.queryarena.sql.SqlTree;
import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Map;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;

/** Derived tables and CTEs that group the same rows in the same way become one CTE. */
final class ShareGrouping implements Rule {
  @Override
  public boolean apply(Block block) {
    if (!canBeShared(block)) {
      return false;
    }
    Draft draft = block.draft();
    List<Block> copies =
        draft.blocks().stream()
            .filter(other -> canBeShared(other) && groupsAlike(other, block))
            .toList();
    if (copies.size() < 2) {
      return false;
    }
    String name = draft.freshName(block.sources().get(0), "totals");
    Projection shared = new Projection(draft, name, block.sources(), block.where());
    shared.body().setGroupKeys(block.groupKeys());
    shared.body().setHaving(block.having());
    for (Block copy : copies) {
      Map<String, String> aliases = Scans.align(copy, block).orElseThrow();
      for (Relation reader : draft.readers(copy)) {
        for (Column use : Names.columnsOf(reader.name(), draft.root())) {
          Expression value = Names.renamed(copy.output(Names.of(use)), aliases);
          use.setColumnName(shared.expose(value, Names.of(use)).getColumnName());
        }
        Table cte = new Table(SqlText.identifier(name)).withAlias(Sql.alias(reader.name()));
        SqlTree.replace(draft.root(), reader.node(), cte);
      }
    }
    draft.addCte(name, shared.toSelect());
    return true;
  }

  // The new CTE comes first, where it can read only tables.
  private static boolean canBeShared(Block body) {
    List<Relation> readers = body.draft().readers(body);
    return body.isGrouped()
        && !readers.isEmpty()
        && !body.isCorrelated()
        && !body.isDistinct()
        && !body.isLimited()
        && body.isMovable()
        && body.orderBy().isEmpty()
        && readers.stream().allMatch(reader -> reader.columns().equals(body.outputNames()))
        && SqlTree.descendants(body.select(), Table.class).stream()
            .allMatch(table -> body.draft().relation(Names.of(table)).table().isPresent());
  }

  private static boolean groupsAlike(Block other, Block model) {
    return Scans.align(other, model)
        .filter(names -> Scans.sameConditions(model.where(), Scans.renamed(other.where(), names)))
        .filter(names -> Scans.sameConditions(model.having(), Scans.renamed(other.having(), names)))
        .filter(
            names ->
                Scans.sameConditions(model.groupKeys(), Scans.renamed(other.groupKeys(), names)))
        .isPresent();
  }
}
