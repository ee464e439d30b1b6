package dev.queryarena.engine.postgres;

import com.google.common.base.Ascii;
import dev.queryarena.HarnessFault;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.QueryFailure.Kind;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Says whose fault an error of PostgreSQL is, by its SQLSTATE. */
final class PostgresFailures {
  private static final int MAX_MESSAGE_LENGTH = 300;

  /** Out of memory, and over temp_file_limit. */
  private static final Set<String> EXHAUSTED = Set.of("53200", "53400");

  /** Connections, deadlocks, resources, shutdowns, the operating system. */
  private static final Set<String> FAULT_CLASSES = Set.of("08", "40", "53", "57", "58");

  private PostgresFailures() {}

  /** The engine's own limit. A query that anyone else cancels has met a fault. */
  static SQLException outOfTime() {
    return new SQLTimeoutException("it ran out of time");
  }

  static boolean isOutOfTime(SQLException error) {
    return error instanceof SQLTimeoutException;
  }

  static boolean isCancelled(SQLException error) {
    return "57014".equals(error.getSQLState());
  }

  static boolean isOutOfMemory(SQLException error) {
    return "53200".equals(error.getSQLState());
  }

  static boolean isFault(SQLException error) {
    String state = error.getSQLState();
    if (isOutOfTime(error) || isResultTooLarge(error)) {
      return false;
    }
    // The driver has a state for running out of the JVM's memory too.
    boolean exhausted = state != null && EXHAUSTED.contains(state) && details(error) != null;
    return state == null || (FAULT_CLASSES.contains(state.substring(0, 2)) && !exhausted);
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
    if (isOutOfTime(error)) {
      return QueryFailure.outOfTime();
    }
    if (isOutOfMemory(error)) {
      return new QueryFailure(Kind.TIMEOUT, "the query ran out of memory");
    }
    Kind kind = Kind.INVALID;
    if (EXHAUSTED.contains(state) || state.startsWith("54") || state.startsWith("XX")) {
      // An allocation past a gigabyte is reported as an internal error.
      kind = Kind.TIMEOUT;
    } else if (isDenied(error)) {
      kind = Kind.REFUSED;
    } else if ((state.startsWith("22") || state.startsWith("21")) && !hasPosition(error)) {
      // A bad literal has a position in the text, and fails whatever the rows.
      return new QueryFailure(Kind.RUNTIME_ERROR, message(error), state);
    }
    return new QueryFailure(kind, message(error));
  }

  static HarnessFault fault(SQLException error) {
    return new HarnessFault("PostgreSQL failed: " + message(error), error);
  }

  static String message(SQLException error) {
    ServerErrorMessage details = details(error);
    String message = String.valueOf(details == null ? error.getMessage() : details.getMessage());
    return Ascii.truncate(message, MAX_MESSAGE_LENGTH, "...");
  }

  private static boolean hasPosition(SQLException error) {
    ServerErrorMessage details = details(error);
    return details != null && details.getPosition() > 0;
  }

  private static @Nullable ServerErrorMessage details(SQLException error) {
    return error instanceof PSQLException e ? e.getServerErrorMessage() : null;
  }
}
