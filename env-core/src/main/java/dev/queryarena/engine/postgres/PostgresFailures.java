package dev.queryarena.engine.postgres;

import com.google.common.base.Ascii;
import dev.queryarena.HarnessFault;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.QueryFailure.Kind;
import java.sql.SQLException;
import java.util.Set;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Says whose fault an error of PostgreSQL is, by its SQLSTATE. */
final class PostgresFailures {
  private static final int MAX_MESSAGE_LENGTH = 300;

  /** Cancelled, out of memory, and over temp_file_limit. */
  private static final Set<String> EXHAUSTED = Set.of("57014", "53200", "53400");

  /** Connections, deadlocks, resources, shutdowns, the operating system. */
  private static final Set<String> FAULT_CLASSES = Set.of("08", "40", "53", "57", "58");

  private PostgresFailures() {}

  static boolean isFault(SQLException error) {
    String state = error.getSQLState();
    return !isResultTooLarge(error)
        && (state == null
            || (FAULT_CLASSES.contains(state.substring(0, 2)) && !EXHAUSTED.contains(state)));
  }

  /** The driver's own error at maxResultBuffer, which leaves the connection unusable. */
  static boolean isResultTooLarge(SQLException error) {
    return "08S01".equals(error.getSQLState());
  }

  static boolean isDenied(SQLException error) {
    return "42501".equals(error.getSQLState()) || "25006".equals(error.getSQLState());
  }

  /** For an error that is no fault. */
  static QueryFailure of(SQLException error) {
    String state = error.getSQLState();
    if (isResultTooLarge(error)) {
      return QueryFailure.resultTooLarge();
    }
    if (state.equals("57014")) {
      return QueryFailure.outOfTime();
    }
    Kind kind = Kind.INVALID;
    if (EXHAUSTED.contains(state) || state.startsWith("54") || state.startsWith("XX")) {
      // An allocation past a gigabyte is reported as an internal error.
      kind = Kind.TIMEOUT;
    } else if (isDenied(error)) {
      kind = Kind.REFUSED;
    } else if ((state.startsWith("22") || state.startsWith("21")) && !hasPosition(error)) {
      // A bad literal has a position in the text, and fails whatever the rows.
      kind = Kind.RUNTIME_ERROR;
    }
    return new QueryFailure(kind, message(error));
  }

  static HarnessFault fault(SQLException error) {
    return new HarnessFault("PostgreSQL failed: " + message(error), error);
  }

  static String message(SQLException error) {
    ServerErrorMessage details =
        error instanceof PSQLException e ? e.getServerErrorMessage() : null;
    String message = String.valueOf(details == null ? error.getMessage() : details.getMessage());
    return Ascii.truncate(message, MAX_MESSAGE_LENGTH, "...");
  }

  private static boolean hasPosition(SQLException error) {
    ServerErrorMessage details =
        error instanceof PSQLException e ? e.getServerErrorMessage() : null;
    return details != null && details.getPosition() > 0;
  }
}
