package dev.queryarena.env.join;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A graph's join columns as parallel arrays, from which the games write their observations. */
final class JoinColumns {
  /** Each column's number in the schema. */
  final int[] numbers;

  /** The position of each column's relation. */
  final int[] owners;

  /** The relations with whose columns each column is compared. */
  final int[] partners;

  /** The relations with whose columns any column of the same relation is compared. */
  final int[] ownerPartners;

  /** For each relation, the places of its own columns and of those compared with them. */
  final int[][] touched;

  JoinColumns(JoinSchema schema, JoinShape shape) {
    Map<JoinShape.Column, Integer> partnersByColumn = new LinkedHashMap<>();
    int[] partnersByRelation = new int[shape.relations().size()];
    for (JoinShape.Condition condition : shape.conditions()) {
      for (JoinShape.Column column : condition.columns()) {
        int partner = condition.relations() & ~(1 << column.relation());
        partnersByColumn.merge(column, partner, (known, added) -> known | added);
        partnersByRelation[column.relation()] |= partner;
      }
    }
    List<JoinShape.Column> columns = List.copyOf(partnersByColumn.keySet());
    numbers =
        columns.stream()
            .mapToInt(
                each ->
                    schema.columnNumber(shape.relations().get(each.relation()).slot(), each.name()))
            .toArray();
    owners = columns.stream().mapToInt(JoinShape.Column::relation).toArray();
    partners = partnersByColumn.values().stream().mapToInt(Integer::intValue).toArray();
    ownerPartners =
        columns.stream().mapToInt(each -> partnersByRelation[each.relation()]).toArray();
    touched = new int[partnersByRelation.length][];
    Arrays.setAll(
        touched,
        relation ->
            IntStream.range(0, owners.length)
                .filter(i -> owners[i] == relation || (partners[i] & (1 << relation)) != 0)
                .toArray());
  }
}
