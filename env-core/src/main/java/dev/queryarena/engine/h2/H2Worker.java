package dev.queryarena.engine.h2;

import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.h2.H2Message.Mode;
import dev.queryarena.engine.h2.H2Message.Reply;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The child process that runs untrusted SQL on H2. It answers requests on its standard streams and
 * ends with its input. Its class path is what {@link H2Process} lists.
 */
final class H2Worker {
  private static final long STACK_BYTES = 16 << 20;

  private final OutputStream replies = new FileOutputStream(FileDescriptor.out);
  private final H2Watchdog watchdog =
      new H2Watchdog(() -> H2Watchdog.processorMillis(ProcessHandle.current()), this::endWith);
  private final Map<Integer, H2LoadedSchema> schemas = new HashMap<>();
  private final Map<Integer, SwapContents> snapshots = new HashMap<>();

  public static void main(String[] args) throws Exception {
    System.setOut(System.err);
    H2Worker worker = new H2Worker();
    try {
      H2Determinism.install();
      H2WorkCounter.install();
      H2SharedQueries.install();
    } catch (LinkageError e) {
      // The parent listens only once it has asked.
      H2Message.receive(new DataInputStream(System.in));
      worker.endWith(new H2Message().put(Reply.WRONG_H2).put(String.valueOf(e.getMessage())));
    }
    Thread server = new Thread(null, worker::serve, "h2-worker", STACK_BYTES);
    server.start();
    worker.watchdog.watch(server);
    Runtime.getRuntime().halt(1);
  }

  private void endWith(H2Message reply) {
    try {
      reply.send(replies);
    } catch (IOException parentIsGone) {
      // There is nobody to tell.
    }
    Runtime.getRuntime().halt(0);
  }

  private void serve() {
    try (var in =
        new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)))) {
      H2LoadedSchema.warmUp();
      while (true) {
        answer(H2Message.receive(in)).send(replies);
      }
    } catch (IOException parentIsGone) {
      Runtime.getRuntime().halt(0);
    }
  }

  private H2Message answer(H2Message request) {
    try {
      return run(request);
    } catch (SQLException e) {
      watchdog.end();
      return new H2Message().put(Reply.BAD_SCHEMA).put(H2Failures.message(e));
    }
  }

  private H2Message run(H2Message request) throws SQLException {
    Mode mode = request.getEnum(Mode.values());
    H2LoadedSchema loaded = loadedSchema(request);
    List<@Nullable SwapContents> databases = new ArrayList<>();
    List<List<List<@Nullable Object>>> rowsToReplay = List.of();
    for (int left = request.getInt(); left > 0; left--) {
      int id = request.getInt();
      boolean rowsFollow = request.getInt() == 1;
      if (mode == Mode.REPLAY) {
        rowsToReplay = tables(request, loaded);
      } else if (rowsFollow) {
        snapshots.put(id, loaded.convert(request::getRows));
      }
      databases.add(snapshots.get(id));
    }
    List<String> queries = request.getTexts();
    long workLimit = request.getLong();
    long millis = request.getLong();

    H2Message reply = new H2Message().put(Reply.DONE);
    if (!queries.isEmpty()) {
      // The schema's own expressions are untrusted too.
      watchdog.begin(0, millis);
    }
    QueryFailure badData = mode == Mode.REPLAY ? loaded.insert(rowsToReplay, workLimit) : null;
    for (int q = 0; q < queries.size(); q++) {
      watchdog.begin(q, millis);
      try (H2LoadedSchema.Runner runner = loaded.runner(mode, queries.get(q), workLimit)) {
        putResults(
            reply,
            databases.size(),
            i -> badData == null ? runner.run(databases.get(i)) : new Measurement(badData, 0));
      } catch (OutOfMemoryError e) {
        watchdog.abandon("the query needs more memory than it may have");
      }
    }
    watchdog.end();
    loaded.endTransaction();
    forget(request);
    return reply;
  }

  private static void putResults(H2Message reply, int count, IntFunction<Measurement> run) {
    int start = reply.size();
    boolean columnsSent = false;
    Measurement lasting = null;
    for (int i = 0; i < count; i++) {
      Measurement measurement = lasting == null ? run.apply(i) : lasting;
      int before = reply.size();
      reply.putMeasurement(measurement, !columnsSent);
      if (measurement.outcome() instanceof ResultTable table
          && (table.rows().size() > Limits.RESULT_ROWS
              || reply.size() - start > Limits.RESULT_BYTES)) {
        measurement = new Measurement(QueryFailure.resultTooLarge(), measurement.work());
        reply.truncate(before);
        reply.putMeasurement(measurement, false);
      }
      if (measurement.outcome() instanceof QueryFailure failure) {
        lasting = failure.isLasting() ? measurement : null;
      } else {
        columnsSent = true;
      }
    }
  }

  private H2LoadedSchema loadedSchema(H2Message request) throws SQLException {
    int id = request.getInt();
    if (request.getInt() > 0) {
      schemas.put(
          id,
          new H2LoadedSchema(
              request.getTexts(),
              request.getTexts(),
              request.getTexts(),
              request.getTexts(),
              request.getTexts()));
    }
    return Objects.requireNonNull(schemas.get(id));
  }

  private static List<List<List<@Nullable Object>>> tables(
      H2Message request, H2LoadedSchema loaded) {
    List<List<List<@Nullable Object>>> tables = new ArrayList<>();
    for (int i = 0; i < loaded.tableCount(); i++) {
      tables.add(request.getRows());
    }
    return tables;
  }

  private void forget(H2Message request) {
    for (int left = request.getInt(); left > 0; left--) {
      int id = request.getInt();
      snapshots.remove(id);
      H2LoadedSchema loaded = schemas.remove(id);
      if (loaded != null) {
        loaded.close();
      }
    }
  }
}
