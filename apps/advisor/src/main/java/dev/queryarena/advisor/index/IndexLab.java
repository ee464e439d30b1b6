package dev.queryarena.advisor.index;

import dev.queryarena.advisor.live.DatabaseFailure;
import dev.queryarena.advisor.live.LiveSession;
import dev.queryarena.advisor.plan.Plan;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A view of the database with indexes that it does not have. It holds the connection's session. */
public abstract class IndexLab implements AutoCloseable {
  /**
   * An index that is in place.
   *
   * @param planNames what plans call it: one name for each partition, or HypoPG's own
   */
  record Built(Set<String> planNames, long bytes) {}

  private final Map<IndexSpec, Built> built = new LinkedHashMap<>();

  IndexLab() {}

  /** Where queries see the indexes. */
  public abstract LiveSession session();

  abstract Built add(IndexSpec index);

  abstract void remove(IndexSpec index);

  /** Whether removing an index takes those that were added after it along. */
  boolean isStack() {
    return false;
  }

  /** Whether trying an index costs next to nothing. */
  public boolean isFree() {
    return false;
  }

  /** Whether it can try an index of this kind at all. */
  public boolean supports(IndexSpec index) {
    return true;
  }

  /**
   * Makes these the only extra indexes.
   *
   * @throws DatabaseFailure at the first that cannot be built
   */
  public final void use(List<IndexSpec> wanted) {
    List<IndexSpec> present = present();
    for (int i = present.size() - 1; i >= 0; i--) {
      boolean buried = isStack() && !wanted.containsAll(present.subList(0, i));
      if (buried || !wanted.contains(present.get(i))) {
        remove(present.get(i));
        built.remove(present.get(i));
      }
    }
    for (IndexSpec index : wanted) {
      if (!built.containsKey(index)) {
        built.put(index, add(index));
      }
    }
  }

  public final List<IndexSpec> present() {
    return List.copyOf(built.keySet());
  }

  public final long bytes(IndexSpec index) {
    Built entry = built.get(index);
    return entry == null ? 0 : entry.bytes();
  }

  public final List<IndexSpec> usedBy(Plan plan) {
    Set<String> names = plan.indexNames();
    return built.entrySet().stream()
        .filter(entry -> !Collections.disjoint(entry.getValue().planNames(), names))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The plan with each of the lab's indexes under the name that the advice gives it. */
  public final Plan withAdvisedNames(Plan plan) {
    Map<String, String> names = new HashMap<>();
    built.forEach((index, as) -> as.planNames().forEach(name -> names.put(name, index.name())));
    return plan.renamingIndexes(name -> names.getOrDefault(name, name));
  }

  /** Looks up an index that really exists, with those of its partitions. */
  final Built describe(IndexSpec index) {
    return session()
        .lookup(
            """
            SELECT array_agg(relname::text), sum(pg_relation_size(oid)) FROM pg_class
            WHERE oid = ANY (ARRAY(SELECT relid FROM pg_partition_tree(?::regclass)) || ?::regclass)
            """,
            row ->
                new Built(
                    Set.copyOf(List.of((String[]) row.getArray(1).getArray())), row.getLong(2)),
            index.qualifiedName(),
            index.qualifiedName())
        .get(0);
  }

  @Override
  public abstract void close();
}
