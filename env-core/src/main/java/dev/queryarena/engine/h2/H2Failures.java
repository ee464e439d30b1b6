package dev.queryarena.engine.h2;

import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.QueryFailure.Kind;
import java.sql.SQLException;
import org.h2.api.ErrorCode;
import org.h2.jdbc.JdbcException;

/** Says whose fault an error of H2 is. */
final class H2Failures {
  private static final int MAX_MESSAGE_LENGTH = 300;

  private H2Failures() {}

  /**
   * The query has already parsed as PostgreSQL, so unless H2 names a mistake that PostgreSQL would
   * reject too, failing to compile it is H2's limit.
   */
  static QueryFailure of(SQLException error) {
    Kind kind =
        switch (error.getErrorCode()) {
          case ErrorCode.STATEMENT_WAS_CANCELED -> Kind.TIMEOUT;
          case ErrorCode.NOT_ENOUGH_RIGHTS_FOR_1,
              ErrorCode.ADMIN_RIGHTS_REQUIRED,
              ErrorCode.METHOD_ONLY_ALLOWED_FOR_QUERY ->
              Kind.REFUSED;
          case ErrorCode.COLUMN_NOT_FOUND_1,
              ErrorCode.AMBIGUOUS_COLUMN_NAME_1,
              ErrorCode.MUST_GROUP_BY_COLUMN_1,
              ErrorCode.INVALID_USE_OF_AGGREGATE_FUNCTION_1,
              ErrorCode.COLUMN_COUNT_DOES_NOT_MATCH,
              ErrorCode.ORDER_BY_NOT_IN_RESULT,
              ErrorCode.WINDOW_NOT_FOUND_1 ->
              Kind.INVALID;
          case ErrorCode.DIVISION_BY_ZERO_1,
              ErrorCode.SCALAR_SUBQUERY_CONTAINS_MORE_THAN_ONE_ROW,
              ErrorCode.INVALID_VALUE_2 ->
              Kind.RUNTIME_ERROR;
          default ->
              String.valueOf(error.getSQLState()).startsWith("22")
                  ? Kind.RUNTIME_ERROR
                  : Kind.UNSUPPORTED;
        };
    return kind == Kind.TIMEOUT
        ? QueryFailure.tooMuchWork()
        : new QueryFailure(kind, message(error));
  }

  /** Without the statement and the version, which H2 appends. */
  static String message(SQLException error) {
    String message =
        String.valueOf(
            error instanceof JdbcException h2 ? h2.getOriginalMessage() : error.getMessage());
    if (error.getErrorCode() == ErrorCode.SYNTAX_ERROR_1
        || error.getErrorCode() == ErrorCode.SYNTAX_ERROR_2) {
      // H2 quotes the whole statement, and marks the place in it.
      String rest = message.substring(message.indexOf("[*]") + "[*]".length());
      return "its grammar stops at: " + shorten(rest.replace("\\000a", " "), 60);
    }
    return shorten(message, MAX_MESSAGE_LENGTH);
  }

  private static String shorten(String text, int length) {
    return text.length() <= length ? text : text.substring(0, length) + "...";
  }
}
