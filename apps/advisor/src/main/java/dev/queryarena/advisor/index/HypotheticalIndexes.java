package dev.queryarena.advisor.index;

import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** HypoPG's indexes, which the planner sees and no query can use. Plan here, but run nothing. */
public final class HypotheticalIndexes extends IndexLab {
  private static final Set<String> METHODS = Set.of(IndexSpec.BTREE, "brin", "hash");

  private record Created(long id, String name, long bytes) {}

  private final LiveSession session;
  private final String schema;
  private final Map<IndexSpec, Long> ids = new HashMap<>();

  /** The schema is where the extension is installed. */
  public HypotheticalIndexes(LiveDatabase database, String schema) {
    this.session = database.read();
    this.schema = schema;
    try {
      session.enableHypoPg(schema);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public LiveSession session() {
    return session;
  }

  @Override
  public boolean isFree() {
    return true;
  }

  @Override
  public boolean supports(IndexSpec index) {
    return METHODS.contains(index.method());
  }

  @Override
  Built add(IndexSpec index) {
    Created created =
        session
            .lookup(
                """
                SELECT indexrelid, indexname, %1$s.hypopg_relation_size(indexrelid)
                FROM %1$s.hypopg_create_index(?)"""
                    .formatted(schema),
                row -> new Created(row.getLong(1), row.getString(2), row.getLong(3)),
                index.blockingDdl())
            .get(0);
    ids.put(index, created.id());
    return new Built(Set.of(created.name()), created.bytes());
  }

  @Override
  void remove(IndexSpec index) {
    session.lookup(
        "SELECT " + schema + ".hypopg_drop_index(?::oid)",
        row -> row.getBoolean(1),
        Objects.requireNonNull(ids.remove(index)));
  }

  @Override
  public void close() {
    session.close();
  }
}
