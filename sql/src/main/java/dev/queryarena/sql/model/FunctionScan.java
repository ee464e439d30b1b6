package dev.queryarena.sql.model;

import java.util.List;

/**
 * The rows of functions, side by side and padded with NULLs.
 *
 * @param columns each function's value or fields, then the row's number if it has ordinality
 */
public record FunctionScan(
    List<Expression> functions, boolean ordinality, String alias, List<Column> columns)
    implements Source {
  public FunctionScan {
    functions = List.copyOf(functions);
    columns = List.copyOf(columns);
  }
}
