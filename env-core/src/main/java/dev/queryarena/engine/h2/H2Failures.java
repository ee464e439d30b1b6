package dev.queryarena.engine.h2;

import com.google.common.base.Throwables;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.QueryFailure.Kind;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.SqlFailure;
import dev.queryarena.sql.value.SqlFailure.State;
import java.sql.SQLException;
import java.util.Locale;
import org.h2.api.ErrorCode;
import org.h2.jdbc.JdbcException;

/** Says whose fault an error of H2 is. */
final class H2Failures {
  private static final int MAX_MESSAGE_LENGTH = 300;

  private H2Failures() {}

  /** An error is the query's only if PostgreSQL raises it on the same rows. */
  static QueryFailure of(SQLException error) {
    for (Throwable cause : Throwables.getCausalChain(error)) {
      if (cause instanceof SqlFailure failure) {
        return failed(failure.state());
      } else if (cause instanceof CannotTell doubt) {
        return CannotTell.PAST_ALL_LIMITS.equals(doubt.getMessage())
            ? QueryFailure.resultTooLarge()
            : onTheseRows("it lacks PostgreSQL's rules for " + doubt.getMessage());
      }
    }
    return switch (error.getErrorCode()) {
      case ErrorCode.STATEMENT_WAS_CANCELED -> QueryFailure.tooMuchWork();
      case ErrorCode.NOT_ENOUGH_RIGHTS_FOR_1,
          ErrorCode.ADMIN_RIGHTS_REQUIRED,
          ErrorCode.METHOD_ONLY_ALLOWED_FOR_QUERY ->
          new QueryFailure(Kind.REFUSED, message(error));
      case ErrorCode.DIVISION_BY_ZERO_1 -> failed(State.DIVISION_BY_ZERO);
      case ErrorCode.SCALAR_SUBQUERY_CONTAINS_MORE_THAN_ONE_ROW ->
          failed(State.CARDINALITY_VIOLATION);
      case ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE_1, ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE_2 ->
          failed(State.NUMERIC_VALUE_OUT_OF_RANGE);
      case ErrorCode.INVALID_VALUE_2 -> onTheseRows(message(error));
      default ->
          String.valueOf(error.getSQLState()).startsWith("22")
              ? onTheseRows(message(error))
              : new QueryFailure(Kind.UNSUPPORTED, message(error));
    };
  }

  private static QueryFailure failed(State state) {
    String message =
        state == State.CARDINALITY_VIOLATION
            ? "more than one row returned by a subquery used as an expression"
            : state.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return new QueryFailure(Kind.RUNTIME_ERROR, message, state.code());
  }

  /** The code is that of a feature that is not supported. */
  static QueryFailure onTheseRows(String message) {
    return new QueryFailure(Kind.UNSUPPORTED, message, "0A000");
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
