package dev.queryarena.learning;

import ai.djl.ndarray.NDManager;
import com.google.auto.service.AutoService;
import com.google.common.collect.Iterables;
import dev.queryarena.agents.policy.Checkpoint;
import dev.queryarena.commands.train.Evaluation;
import dev.queryarena.commands.train.Trainer;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.reports.leaderboard.RunViews;
import dev.queryarena.reports.run.InputDigest;
import dev.queryarena.reports.run.RunInfo;
import dev.queryarena.reports.run.RunWriter;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Runs {@code train}, and writes what it learned as a run. */
@AutoService(Trainer.class)
public final class DeepTrainer implements Trainer {
  @Override
  public Map<String, String> settings(Recipe recipe) {
    Preset preset = new Preset(recipe);
    // Reading a record checks it, so a mistake shows before any data or PyTorch is loaded.
    preset.as(Settings.class);
    List<Class<? extends Record>> own =
        switch (recipe.algorithm()) {
          case DQN -> List.of(OffPolicyLearner.Schedule.class, Dqn.Options.class);
          case PPO -> List.of(Ppo.Options.class);
          case SAC ->
              List.of(
                  OffPolicyLearner.Schedule.class,
                  ActorCriticLearner.Actor.class,
                  Sac.Options.class);
          case TD3 ->
              List.of(
                  OffPolicyLearner.Schedule.class,
                  ActorCriticLearner.Actor.class,
                  Td3.Options.class);
          case SEARCH -> List.of(CostLearner.Options.class);
        };
    own.forEach(preset::as);
    return preset.text();
  }

  @Override
  public Result train(Job job, Consumer<Evaluation> listener) throws IOException {
    Preset preset = new Preset(job.recipe());
    RunInfo info = describe(job, preset);
    StateFile state = new StateFile(job.folder(), info.input());
    boolean replace = job.existing() == RunWriter.Existing.REPLACE;
    if (!replace) {
      state.protectStrayPolicy();
    }
    RunWriter.Existing existing =
        replace ? RunWriter.Existing.REPLACE : RunWriter.Existing.KEEP_ACROSS_VERSIONS;
    try (NDManager manager = Torch.newManager()) {
      Training training = new Training(manager, job, preset);
      try (RunWriter writer = RunWriter.open(job.folder(), info, existing)) {
        if (replace) {
          state.delete();
        }
        LearningCurve curve = training.run(state, listener);
        training.validate(Checkpoint.read(job.folder())).forEach(writer::append);
        String title =
            "%s on %s, %s, seed %d"
                .formatted(
                    job.name(),
                    job.course().dataset().name(),
                    job.course().mode().label(),
                    job.seed());
        writer.curves(List.of(curve.chart("Learning curve of " + title)));
        String caveat =
            "The checkpoint of %s was chosen on the validation split, so its results there are optimistic.";
        RunViews.write(writer.finish(List.of(caveat.formatted(title))));
        return new Result(curve.last(), curve.best(preset.as(Settings.class).selectBy()));
      }
    }
  }

  private static RunInfo describe(Job job, Preset preset) {
    Course course = job.course();
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("algorithm", job.recipe().algorithm().toString());
    settings.put("dataset", course.dataset().name());
    settings.put("mode", course.mode().label());
    settings.putAll(preset.text());
    InputDigest digest = new InputDigest().add(settings).add(job.seed()).add(job.name());
    for (JoinQuery query : Iterables.concat(course.training(), course.validation())) {
      double allRows =
          IntStream.range(0, query.graph().connectedCount()).mapToDouble(query.sizes()::at).sum();
      digest.add(query.id()).add(allRows);
    }
    return RunInfo.starting(
        "train",
        digest.finish(),
        new RunInfo.Setup(List.of(job.seed()), Map.of(), settings, Map.of()));
  }
}
