package dev.queryarena.graders.search.generate;

import dev.queryarena.sql.eval.ValueCasts;
import dev.queryarena.sql.model.Literal;
import dev.queryarena.sql.value.CannotTell;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An expression over the columns of one table. Thread-safe. */
public final class RowFormula {
  private final Quantity quantity;

  RowFormula(Quantity quantity) {
    this.quantity = quantity;
  }

  /** The positions of the columns that it reads. */
  public List<Integer> columns() {
    return TableRules.columns(quantity);
  }

  /** Its value as a row would hold it; empty if it fails, or only an engine can tell. */
  public Optional<Literal> on(List<@Nullable Object> row) {
    Object value = TableRules.valueOn(row, quantity);
    try {
      return value == Quantity.UNKNOWN || value instanceof Quantity.Verbatim
          ? Optional.empty()
          : Optional.of(new Literal(quantity.type(), ValueCasts.toRow(value, quantity.type())));
    } catch (CannotTell noText) {
      return Optional.empty();
    }
  }
}
