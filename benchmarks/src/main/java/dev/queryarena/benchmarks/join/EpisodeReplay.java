package dev.queryarena.benchmarks.join;

import dev.queryarena.InputException;
import dev.queryarena.agents.join.Sight;
import dev.queryarena.datasets.join.JoinDataset;
import dev.queryarena.datasets.join.JoinDatasets;
import dev.queryarena.datasets.records.RecordFile;
import dev.queryarena.datasets.records.UserRecord;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.run.JoinAttempt;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** Plays recorded episodes through the environment and scores the plans that they build. */
public final class EpisodeReplay {
  /** What became of one record. */
  public sealed interface Result {}

  /** A legal and complete episode. */
  public record Scored(JoinAttempt attempt, EpisodeTrace trace) implements Result {}

  /**
   * A record that could not be played.
   *
   * @param source its file and line
   */
  public record Rejected(String source, @Nullable String queryId, String error) implements Result {}

  private record Game(JoinDataset dataset, JoinMode mode) {}

  private final @Nullable String defaultDataset;
  private final Map<String, JoinDataset> datasets = new HashMap<>();
  private final Map<Game, JoinScorer> contests = new HashMap<>();

  /** The default is for episodes that name no dataset. */
  public EpisodeReplay(@Nullable String defaultDataset) {
    this.defaultDataset = defaultDataset;
  }

  /**
   * Hands over a result for each record, in order. An episode with no agent takes the file's name.
   */
  public void replay(Path file, Consumer<Result> results) {
    String agent = FilenameUtils.getBaseName(file.toString().replaceFirst("\\.gz$", ""));
    RecordFile.read(
        file,
        RecordedEpisode.REQUIRED,
        RecordedEpisode.OPTIONAL,
        record -> results.accept(replay(record, agent)));
  }

  private Result replay(UserRecord record, String defaultAgent) {
    String queryId = null;
    try {
      queryId = record.text("query_id");
      return play(RecordedEpisode.of(record, defaultDataset, defaultAgent));
    } catch (InputException e) {
      return new Rejected(record.source(), queryId, String.valueOf(e.getMessage()));
    }
  }

  private Scored play(RecordedEpisode episode) {
    JoinDataset dataset = datasets.computeIfAbsent(episode.dataset(), JoinDatasets::load);
    JoinQuery query = dataset.query(episode.queryId());
    JoinGame game = JoinGame.create(List.of(query), episode.mode());
    game.reset(0);
    EpisodeTrace trace = EpisodeTrace.play(game, episode.actions(query));
    JoinScorer contest =
        contests.computeIfAbsent(
            new Game(dataset, episode.mode()), key -> new JoinScorer(key.dataset(), key.mode()));
    return new Scored(contest.score(episode.agent(), Sight.UNDISCLOSED, query, game.plan()), trace);
  }
}
