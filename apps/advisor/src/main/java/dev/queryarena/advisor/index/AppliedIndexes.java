package dev.queryarena.advisor.index;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;
import dev.queryarena.HarnessFault;
import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.sql.syntax.SqlText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Indexes that are built concurrently and stay. It never drops one that it did not create. */
public final class AppliedIndexes extends IndexLab {
  private record Leaf(String schema, String table) {}

  private final LiveDatabase database;
  private @Nullable LiveSession session;

  public AppliedIndexes(LiveDatabase database) {
    this.database = database;
  }

  @Override
  public LiveSession session() {
    if (session == null) {
      session = database.read();
    }
    return session;
  }

  /**
   * A partitioned table's index cannot be built concurrently. Each partition's can, and the
   * parent's then adopts them, holding its lock only for a moment.
   */
  @Override
  Built add(IndexSpec index) {
    List<String> started = new ArrayList<>();
    try {
      for (Leaf leaf : leaves(index)) {
        String name = SqlText.identifier(nameOn(leaf, index));
        String qualified = SqlText.identifier(leaf.schema()) + "." + name;
        if (!exists(qualified)) {
          started.add(qualified);
        }
        close();
        database.commitConcurrently(
            "CREATE INDEX CONCURRENTLY %s ON %s.%s %s"
                .formatted(
                    name,
                    SqlText.identifier(leaf.schema()),
                    SqlText.identifier(leaf.table()),
                    index.definition()));
      }
      if (index.table().partitioned()) {
        close();
        database.commitBlocking(index.blockingDdl());
      }
    } catch (DatabaseFailure e) {
      started.forEach(this::dropLeftover);
      throw e;
    }
    return describe(index);
  }

  /** A concurrent build that fails leaves an invalid index, which still slows every write. */
  private void dropLeftover(String index) {
    try {
      if (exists(index)) {
        close();
        database.commitConcurrently("DROP INDEX CONCURRENTLY " + index);
      }
    } catch (DatabaseFailure e) {
      throw new HarnessFault(
          "a build failed, and its leftover could not be removed (%s). Run: DROP INDEX CONCURRENTLY %s"
              .formatted(e.getMessage(), index),
          e);
    }
  }

  private boolean exists(String qualifiedName) {
    return session()
        .lookup("SELECT to_regclass(?) IS NOT NULL", row -> row.getBoolean(1), qualifiedName)
        .get(0);
  }

  private List<Leaf> leaves(IndexSpec index) {
    if (!index.table().partitioned()) {
      return List.of(new Leaf(index.table().schema(), index.table().name()));
    }
    return session()
        .lookup(
            """
            SELECT n.nspname, c.relname FROM pg_partition_tree(?::regclass) t
            JOIN pg_class c ON c.oid = t.relid JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind = 'r'""",
            row -> new Leaf(row.getString(1), row.getString(2)),
            index.table().qualifiedName());
  }

  private static String nameOn(Leaf leaf, IndexSpec index) {
    if (!index.table().partitioned()) {
      return index.name();
    }
    String checksum = Hashing.crc32().hashString(leaf + index.name(), StandardCharsets.UTF_8) + "";
    return Ascii.truncate(index.name(), 54, "") + "_" + checksum;
  }

  @Override
  void remove(IndexSpec index) {
    close();
    if (index.table().partitioned()) {
      database.commitBlocking(index.undo());
    } else {
      database.commitConcurrently(index.undo());
    }
  }

  /** Ends the session, whose snapshot a concurrent build would wait for. The indexes stay. */
  @Override
  public void close() {
    if (session != null) {
      session.close();
      session = null;
    }
  }
}
