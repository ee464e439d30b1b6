package dev.queryarena.agents.play;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import dev.queryarena.InputException;
import dev.queryarena.agents.play.Episode.Slot;
import dev.queryarena.env.Reset;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.RewriteEnvironment;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.env.rewrite.TaskSource;
import dev.queryarena.env.rewrite.Workbench;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * One agent's run over many tasks.
 *
 * @param settings what its results depend on, apart from the tasks
 * @param turns the most steps in an episode
 * @param toolCalls the most in an episode
 */
public record Campaign(
    String agent,
    Map<String, String> settings,
    Player player,
    TaskSource tasks,
    Grader grader,
    Workbench workbench,
    int turns,
    int toolCalls) {

  /** Hears of a run's progress, from several threads. */
  public interface Listener {
    void starting(int resumed, int remaining);

    void played(Episode episode);

    /** Says whether the run can go on without that episode. */
    boolean tolerates(Slot slot, RuntimeException failure);
  }

  /**
   * Plays those of the slots that the journal lacks, so many at a time. After a failure that the
   * listener does not tolerate, it starts no more, keeps those under way, and throws that failure.
   *
   * @return the episodes of the slots, old and new, in the slots' order
   */
  public List<Episode> run(List<Slot> slots, Journal journal, int concurrency, Listener listener) {
    Map<Slot, Episode> done = new ConcurrentHashMap<>();
    Set<Slot> wanted = Set.copyOf(slots);
    for (Episode episode : journal.earlier()) {
      requireSameRun(episode, wanted.contains(episode.slot()), journal);
      done.put(episode.slot(), wanted.contains(episode.slot()) ? upToDate(episode) : episode);
    }
    Queue<Slot> waiting = new ConcurrentLinkedQueue<>();
    slots.stream().filter(slot -> !done.containsKey(slot)).forEach(waiting::add);
    listener.starting(slots.size() - waiting.size(), waiting.size());
    Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
    Runnable worker =
        () -> {
          for (Slot slot = waiting.poll();
              slot != null && failures.isEmpty();
              slot = waiting.poll()) {
            try {
              Episode episode = play(slot);
              journal.append(episode);
              done.put(slot, episode);
              listener.played(episode);
            } catch (RuntimeException failure) {
              if (!listener.tolerates(slot, failure)) {
                failures.add(failure);
              }
            }
          }
        };
    runTogether(worker, Math.min(concurrency, slots.size()));
    if (!failures.isEmpty()) {
      throw failures.remove();
    }
    return slots.stream().flatMap(slot -> Optional.ofNullable(done.get(slot)).stream()).toList();
  }

  private static void runTogether(Runnable worker, int copies) {
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      Stream.generate(() -> CompletableFuture.runAsync(worker, threads))
          .limit(copies)
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdown();
    }
  }

  private Episode play(Slot slot) {
    RewriteTask task = tasks.task(slot.taskId(), slot.seed());
    // This comes first, so that a faulty task costs no tokens.
    double unchanged = grader.grade(task, task.slowQuery()).total();
    RewriteEnvironment game = new RewriteEnvironment(tasks, grader, turns, workbench, toolCalls);
    game.reset(new Reset(slot.taskId(), slot.seed()));
    Player.Answer answer = player.play(game);
    return new Episode(
        Episode.FORMAT_VERSION,
        agent,
        slot.taskId(),
        slot.seed(),
        slot.sample(),
        answer.sql(),
        task.difficulty(),
        Grader.VERSION,
        answer.grade().verdict(),
        answer.grade().taskUngradable(),
        answer.grade().total(),
        unchanged,
        answer.inputTokens(),
        answer.outputTokens(),
        answer.cutOff(),
        answer.replies(),
        answer.transcript(),
        answer.rules(),
        digest(task),
        new TreeMap<>(settings));
  }

  /** An answer may have cost tokens, so one that another version has graded is graded again. */
  private Episode upToDate(Episode episode) {
    if (episode.graderVersion() == Grader.VERSION) {
      return episode;
    }
    RewriteTask task = tasks.task(episode.taskId(), episode.seed());
    return episode.regraded(
        grader.grade(task, episode.rewrittenQuery()), grader.grade(task, task.slowQuery()));
  }

  private void requireSameRun(Episode episode, boolean isWanted, Journal journal) {
    MapDifference<String, String> difference = Maps.difference(episode.settings(), settings);
    List<String> changed = new ArrayList<>(new TreeSet<>(difference.entriesDiffering().keySet()));
    changed.addAll(difference.entriesOnlyOnLeft().keySet());
    changed.addAll(difference.entriesOnlyOnRight().keySet());
    if (changed.isEmpty() && !episode.agent().equals(agent)) {
      changed.add("name");
    }
    if (isWanted
        && !episode.taskDigest().equals(digest(tasks.task(episode.taskId(), episode.seed())))) {
      changed.add("version of task " + episode.taskId());
    }
    if (!changed.isEmpty()) {
      throw new InputException(
          "%s holds a run with another %s; choose another --out, or delete it"
              .formatted(journal.file(), String.join(", ", changed)));
    }
  }

  private static String digest(RewriteTask task) {
    String text = task.schemaDdl() + "\0" + task.slowQuery();
    return Hashing.farmHashFingerprint64().hashString(text, UTF_8).toString();
  }
}
