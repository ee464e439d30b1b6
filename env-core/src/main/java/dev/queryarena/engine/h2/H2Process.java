package dev.queryarena.engine.h2;

import dev.queryarena.HarnessFault;
import dev.queryarena.engine.h2.H2Message.Mode;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.schema.TableDef;
import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A running {@link H2Worker}, with a record of the schemas and snapshots that it holds. */
final class H2Process {
  private static final int QUERY_HEAP_MEGABYTES = 256;
  private static final long BYTES_PER_CELL = 120;
  private static final long DEFAULT_CELLS = 1_500_000;
  private static final long LARGEST_TWIN_CELLS = 3_000_000;

  private final Process process;
  private final DataInputStream replies;
  private final H2Overseer overseer;
  private final long cellCapacity;
  private final Held<Schema> schemas = new Held<>(schema -> 1, 24);

  // Apart, so that a search's stream of small databases never pushes out a workload.
  private final Held<Snapshot> smallDatabases = new Held<>(rows -> 50 + cells(rows), 400_000);
  private final Held<Snapshot> workloads;
  private int lastId;

  /** Starts a worker whose heap has room for a database of so many values, and for its twin. */
  H2Process(long cells, Duration patience) {
    cellCapacity = Math.max(DEFAULT_CELLS, cells + Math.min(cells + 100, LARGEST_TWIN_CELLS));
    workloads = new Held<>(rows -> 50 + cells(rows), cellCapacity);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xmx" + (QUERY_HEAP_MEGABYTES + ((cellCapacity * BYTES_PER_CELL) >> 20)) + "m");
    command.add("-Xss8m");
    // Standard output carries the replies, so the JVM must not log there.
    command.addAll(List.of("-Xms64m", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable"));
    if (System.getProperty("java.vm.info", "").contains("emulated-client")) {
      // This JVM was told that it is short-lived, so its workers are too.
      command.add("-XX:TieredStopAtLevel=1");
    }
    command.addAll(List.of("-Duser.timezone=UTC", "-Duser.language=en", "-Duser.country=US"));
    command.addAll(List.of("-cp", classPath(), H2Worker.class.getName()));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS"));
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new HarnessFault("cannot start a process for H2: " + e.getMessage(), e);
    }
    replies = new DataInputStream(process.getInputStream());
    overseer = H2Overseer.start(process, patience);
  }

  private static String classPath() {
    return Stream.of(
            H2Worker.class,
            ColumnType.class,
            org.h2.Driver.class,
            org.objectweb.asm.Opcodes.class,
            com.google.common.base.Ascii.class,
            com.google.common.util.concurrent.internal.InternalFutureFailureAccess.class,
            com.fasterxml.jackson.core.JsonFactory.class)
        .map(H2Process::location)
        .distinct()
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** Not by the code source, which JPype's loader for paths with accents leaves empty. */
  private static String location(Class<?> type) {
    String file = "/" + type.getName().replace('.', '/') + ".class";
    String url = String.valueOf(type.getResource(file));
    String root =
        url.startsWith("jar:")
            ? url.substring("jar:".length(), url.lastIndexOf("!/"))
            : url.substring(0, url.lastIndexOf(file));
    try {
      return Path.of(new URI(root)).toString();
    } catch (URISyntaxException e) {
      throw new HarnessFault("cannot find the jar of " + type, e);
    }
  }

  static long cells(Snapshot snapshot) {
    long cells = 0;
    for (TableDef table : snapshot.schema().tables()) {
      cells += (long) snapshot.rows(table).size() * (table.columns().size() + 1);
    }
    return cells;
  }

  boolean canHold(long cells) {
    return cells <= cellCapacity;
  }

  boolean holds(Schema schema) {
    return schemas.ids.containsKey(schema);
  }

  int schemaId(Schema schema) {
    return schemas.id(schema);
  }

  boolean holds(Snapshot snapshot, Mode mode) {
    return shelf(mode).ids.containsKey(snapshot);
  }

  int snapshotId(Snapshot snapshot, Mode mode) {
    return shelf(mode).id(snapshot);
  }

  private Held<Snapshot> shelf(Mode mode) {
    return mode == Mode.RUN ? smallDatabases : workloads;
  }

  /** The ids that the worker should drop once it has answered. */
  List<Integer> forgetOldest() {
    List<Integer> forgotten = new ArrayList<>();
    schemas.trim(forgotten);
    smallDatabases.trim(forgotten);
    workloads.trim(forgotten);
    return forgotten;
  }

  /** Fails if the worker ends, stops, or uses up so much processor time before it answers. */
  H2Message exchange(H2Message request, long limitMillis) throws IOException {
    overseer.begin(limitMillis);
    try {
      request.send(process.getOutputStream());
      return H2Message.receive(replies);
    } catch (IOException e) {
      throw new IOException(overseer.gaveUp() ? "stopped answering" : "ended unexpectedly", e);
    } finally {
      overseer.end();
    }
  }

  void kill() {
    process.destroyForcibly().onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
  }

  /** Ids in order of last use. */
  private final class Held<K> {
    final Map<K, Integer> ids = new LinkedHashMap<>(16, 0.75f, true);
    private final ToLongFunction<K> weigher;
    private final long maxWeight;
    private long weight;

    Held(ToLongFunction<K> weigher, long maxWeight) {
      this.weigher = weigher;
      this.maxWeight = maxWeight;
    }

    int id(K key) {
      return ids.computeIfAbsent(
          key,
          added -> {
            weight += weigher.applyAsLong(added);
            return ++lastId;
          });
    }

    void trim(List<Integer> forgotten) {
      Iterator<Map.Entry<K, Integer>> oldestFirst = ids.entrySet().iterator();
      while (weight > maxWeight && ids.size() > 1) {
        Map.Entry<K, Integer> oldest = oldestFirst.next();
        weight -= weigher.applyAsLong(oldest.getKey());
        forgotten.add(oldest.getValue());
        oldestFirst.remove();
      }
    }
  }
}
