package dev.queryarena.benchmarks.grading;

import dev.queryarena.benchmarks.jmh.ForkEngines;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Grader;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.graders.rewrite.RewriteGrader;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Whole grades a second, as a step in training gets them: parsing, the gate, the hidden suite, the
 * workload and the rules.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
// As the launcher runs a grader. With the default inlining, the JIT takes twice as long to settle.
@Fork(jvmArgsAppend = {"-XX:MaxInlineLevel=3", "-XX:FreqInlineSize=50", "-XX:InlineSmallCode=400"})
public class GraderBenchmark {
  @Param({"H2", "POSTGRES"})
  public EngineKind engine;

  @Param({"mix", "starter"})
  public String tasks;

  private SubmissionStream submissions;
  private Engine running;
  private Grader grader;

  @Setup
  public void prepareTasks() throws IOException {
    running = ForkEngines.open(engine);
    grader = new RewriteGrader(running, RewriteGrader.Depth.FAST);
    submissions = tasks.equals("mix") ? SubmissionStream.mix() : SubmissionStream.starter();
    submissions.tasks().forEach(task -> grader.grade(task, task.slowQuery()));
  }

  @Benchmark
  public Grade grade() {
    SubmissionStream.Answer next = submissions.next();
    Grade grade = grader.grade(next.task(), next.sql());
    if ((grade.verdict() == Verdict.CORRECT) != next.right()) {
      throw new IllegalStateException(
          next.sql() + " is " + grade.verdict() + ": " + grade.message());
    }
    return grade;
  }

  @TearDown
  public void closeEngine() {
    running.close();
  }
}
