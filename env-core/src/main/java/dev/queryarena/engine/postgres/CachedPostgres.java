package dev.queryarena.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import com.google.common.io.Closer;
import com.google.common.primitives.Longs;
import dev.queryarena.HarnessFault;
import dev.queryarena.engine.ConnectionUrl;
import dev.queryarena.engine.ReadableDatabase;
import dev.queryarena.engine.support.Jdbc;
import dev.queryarena.io.AtomicFiles;
import dev.queryarena.io.UserCache;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.TableDef;
import dev.queryarena.sql.syntax.SqlText;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Tables that take long to load, kept in the user's cache as the files of an embedded server. A
 * load that was cut short is begun again, and one command at a time uses a database.
 */
public final class CachedPostgres {
  private CachedPostgres() {}

  /**
   * Starts the server, and first loads it if need be.
   *
   * @param name tells these rows from any others of the same schema
   * @param version the embedded server's, since another cannot read its files
   */
  public static ReadableDatabase open(
      String name,
      String version,
      Schema schema,
      Function<TableDef, Iterable<List<@Nullable Object>>> rows,
      PrintWriter err) {
    PostgresDdl ddl = new PostgresDdl(schema);
    String digest =
        Hashing.sha256()
            .hashString(version + ddl.indexedTables(), UTF_8)
            .toString()
            .substring(0, 8);
    Closer held = Closer.create();
    try {
      Path folder =
          Files.createDirectories(UserCache.writable("databases").resolve(name + "-" + digest));
      FileChannel lock =
          held.register(
              FileChannel.open(
                  folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE));
      if (lock.tryLock() == null) {
        err.println("Waiting for another command that uses " + folder);
        lock.lock();
      }
      Path data = folder.resolve("data");
      clearLeftovers(data);
      // This file is written last, so it also says that the load is complete.
      Path secret = folder.resolve("password");
      boolean loaded = Files.exists(secret) && Files.exists(data.resolve("PG_VERSION"));
      if (!loaded) {
        Files.deleteIfExists(secret);
        FileUtils.deleteDirectory(data.toFile());
      }
      Files.setPosixFilePermissions(
          Files.createDirectories(data), PosixFilePermissions.fromString("rwx------"));
      String password = loaded ? Files.readString(secret) : UUID.randomUUID().toString();
      err.println(
          loaded ? "Using the cached database " + folder : "Loading " + name + " into " + folder);
      PostgresServer server = PostgresServer.lasting(data, password);
      held.register(server::close);
      if (!loaded) {
        load(server.url(), schema, rows, err);
        AtomicFiles.write(secret, password);
      }
      return new ReadOnlyPostgres(
          PostgresScratch.withSettings(server.url()),
          query -> query.engineText(schema),
          () -> IOUtils.closeQuietly(held));
    } catch (IOException | SQLException | RuntimeException e) {
      IOUtils.closeQuietly(held);
      Throwables.throwIfUnchecked(e);
      throw new HarnessFault("cannot keep " + name + " in the cache: " + e.getMessage(), e);
    }
  }

  private static void load(
      ConnectionUrl url,
      Schema schema,
      Function<TableDef, Iterable<List<@Nullable Object>>> rows,
      PrintWriter err)
      throws SQLException {
    PostgresDdl ddl = new PostgresDdl(schema);
    try (Connection connection = url.connect()) {
      Jdbc.execute(connection, ddl.tables());
      for (TableDef table : schema.tables()) {
        err.println("  " + table.name());
        String name = SqlText.identifier(table.name());
        // An unlogged table would be emptied when the server next starts.
        Jdbc.execute(
            connection,
            List.of("BEGIN", "ALTER TABLE " + name + " SET LOGGED", "TRUNCATE ONLY " + name));
        BulkLoad.copy(connection, table, rows.apply(table), true);
        Jdbc.execute(connection, "COMMIT");
      }
      err.println("  indexes and statistics");
      Jdbc.execute(connection, ddl.indexes());
      Jdbc.execute(connection, "VACUUM ANALYZE");
      Jdbc.execute(connection, "CHECKPOINT");
    }
  }

  /** A server outlives its command if its reaper is killed too. Neither lock is then of any use. */
  private static void clearLeftovers(Path data) throws IOException {
    Path pidFile = data.resolve("postmaster.pid");
    if (Files.exists(pidFile)) {
      Files.readAllLines(pidFile).stream()
          .limit(1)
          .flatMap(line -> Stream.ofNullable(Longs.tryParse(line)))
          .flatMap(pid -> ProcessHandle.of(pid).stream())
          .filter(process -> process.info().commandLine().orElse("").contains(data.toString()))
          .filter(ProcessHandle::destroy)
          .forEach(
              process -> process.onExit().completeOnTimeout(process, 1, TimeUnit.MINUTES).join());
    }
    Files.deleteIfExists(data.resolve("epg-lock"));
  }
}
