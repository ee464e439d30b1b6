package dev.queryarena.advisor.index;

import dev.queryarena.advisor.live.LiveDatabase;
import dev.queryarena.advisor.live.LiveSession;

/**
 * Real indexes in a transaction that is rolled back. Each blocks its table's writers until then.
 */
public final class TrialBuilds extends IndexLab {
  private final LiveSession session;

  public TrialBuilds(LiveDatabase database) {
    this.session = database.trial();
  }

  @Override
  public LiveSession session() {
    return session;
  }

  /** DROP INDEX would block readers too, so an index is removed by going back to a savepoint. */
  @Override
  boolean isStack() {
    return true;
  }

  @Override
  Built add(IndexSpec index) {
    session.build(index.blockingDdl());
    return describe(index);
  }

  @Override
  void remove(IndexSpec index) {
    session.undoBuild();
  }

  @Override
  public void close() {
    session.close();
  }
}
