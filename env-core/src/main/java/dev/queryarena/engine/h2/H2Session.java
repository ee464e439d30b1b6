package dev.queryarena.engine.h2;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.engine.Limits;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.QueryFailure;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.h2.H2Message.Mode;
import dev.queryarena.engine.h2.H2Message.Reply;
import dev.queryarena.engine.support.SessionPool;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.Query;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h2.engine.Constants;
import org.jspecify.annotations.Nullable;

/** Asks one worker process to run queries, and replaces it when a query has killed it. */
final class H2Session implements SessionPool.Session {
  /** Far more than a worker needs to start and to create a schema. */
  private static final long SET_UP_MILLIS = 60_000;

  private static final long CELLS_PER_MILLI = 10;

  private final Duration patience;
  private volatile H2Process process;
  private volatile boolean closed;

  H2Session() {
    this(Duration.ofSeconds(15));
  }

  /** A worker that stands still for so long in the middle of a request is replaced. */
  H2Session(Duration patience) {
    this.patience = patience;
    this.process = new H2Process(0, patience);
  }

  /** Returns, for each query, its measurement on each snapshot. */
  List<List<Measurement>> ask(
      Mode mode, List<Snapshot> snapshots, List<Query> asked, long workLimit) {
    Schema schema = snapshots.get(0).schema();
    List<H2Query> queries = asked.stream().map(query -> H2Query.of(query, schema)).toList();
    Map<H2Query, @Nullable QueryFailure> failed = new HashMap<>();
    queries.forEach(query -> failed.put(query, query.obstacle()));
    boolean mayRetry = true;
    while (true) {
      List<H2Query> runnable = queries.stream().filter(query -> failed.get(query) == null).toList();
      if (runnable.isEmpty() && !queries.isEmpty()) {
        return read(new H2Message(), mode, snapshots, queries, failed);
      }
      try {
        H2Message reply = exchange(mode, snapshots, runnable, workLimit);
        Reply status = reply.getEnum(Reply.values());
        if (status == Reply.DONE) {
          return read(reply, mode, snapshots, queries, failed);
        }
        replaceProcess(0);
        if (status == Reply.BAD_SCHEMA) {
          throw new InputException(
              "H2 cannot create this schema, so use --engine postgres: " + reply.getText());
        }
        if (status == Reply.WRONG_H2) {
          throw new HarnessFault(
              "work cannot be counted on H2 %s, as %s. Use the H2 that QueryArena depends on."
                  .formatted(Constants.VERSION, reply.getText()));
        }
        H2Query culprit = runnable.get(reply.getInt());
        failed.put(culprit, new QueryFailure(QueryFailure.Kind.TIMEOUT, reply.getText()));
      } catch (IOException e) {
        // Something other than a query ended the worker, so a new one deserves a try.
        replaceProcess(0);
        if (!mayRetry) {
          throw new HarnessFault("the H2 worker process " + e.getMessage(), e);
        }
        mayRetry = false;
      }
    }
  }

  private H2Message exchange(
      Mode mode, List<Snapshot> snapshots, List<H2Query> queries, long workLimit)
      throws IOException {
    long cells = snapshots.stream().mapToLong(H2Process::cells).sum();
    if (!process.canHold(cells)) {
      replaceProcess(cells);
    }
    Schema schema = snapshots.get(0).schema();
    // Writing DDL can fail, so it comes before the worker's record of what it holds is changed.
    List<List<String>> definition = process.holds(schema) ? List.of() : definition(schema);
    H2Message request = new H2Message().put(mode);
    request.put(process.schemaId(schema)).put(definition.size());
    definition.forEach(request::putTexts);
    request.put(snapshots.size());
    for (Snapshot snapshot : snapshots) {
      putSnapshot(request, snapshot, mode);
    }
    request.putTexts(queries.stream().map(H2Query::sql).toList());
    long millis = Limits.timeFor(workLimit).toMillis() + 5L * snapshots.size();
    request.put(workLimit).put(millis);
    List<Integer> forgotten = process.forgetOldest();
    request.put(forgotten.size());
    forgotten.forEach(id -> request.put((long) id));
    return process.exchange(
        request, SET_UP_MILLIS + cells / CELLS_PER_MILLI + millis * (queries.size() + 1));
  }

  private static List<List<String>> definition(Schema schema) {
    H2Ddl ddl = new H2Ddl(schema);
    return List.of(
        schema.tables().stream().map(TableDef::name).toList(),
        ddl.swapTables(),
        ddl.tables(),
        ddl.views(),
        ddl.violationQueries());
  }

  private void putSnapshot(H2Message request, Snapshot snapshot, Mode mode) {
    boolean sendRows = mode == Mode.REPLAY || !process.holds(snapshot, mode);
    request.put(mode == Mode.REPLAY ? 0 : process.snapshotId(snapshot, mode)).put(sendRows ? 1 : 0);
    if (sendRows) {
      for (TableDef table : snapshot.schema().tables()) {
        request.putRows(snapshot.rows(table), table.columns().size());
      }
    }
  }

  private static List<List<Measurement>> read(
      H2Message reply,
      Mode mode,
      List<Snapshot> snapshots,
      List<H2Query> queries,
      Map<H2Query, @Nullable QueryFailure> failed) {
    List<List<Measurement>> byQuery = new ArrayList<>();
    for (H2Query query : queries) {
      QueryFailure known = failed.get(query);
      if (known != null) {
        byQuery.add(Collections.nCopies(snapshots.size(), new Measurement(known, 0)));
        continue;
      }
      List<ResultTable.Column> columns = new ArrayList<>();
      List<Measurement> measurements = new ArrayList<>(snapshots.size());
      for (int i = 0; i < snapshots.size(); i++) {
        Measurement ofH2 = reply.getMeasurement(columns);
        boolean plan = mode == Mode.EXPLAIN && ofH2.outcome() instanceof ResultTable;
        measurements.add(plan ? ofH2 : new Measurement(query.outcome(ofH2.outcome()), ofH2.work()));
      }
      byQuery.add(measurements);
    }
    return byQuery;
  }

  private synchronized void replaceProcess(long cells) {
    process.kill();
    if (closed) {
      throw new HarnessFault("the engine has been closed");
    }
    process = new H2Process(cells, patience);
  }

  @Override
  public synchronized void close() {
    closed = true;
    process.kill();
  }
}
