package dev.queryarena.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.cli.Browser;
import dev.queryarena.env.rewrite.Difficulty;
import dev.queryarena.env.rewrite.Grade;
import dev.queryarena.env.rewrite.Verdict;
import dev.queryarena.io.Json;
import dev.queryarena.reports.leaderboard.RunViews;
import dev.queryarena.reports.run.JoinAttempt;
import dev.queryarena.reports.run.Latency;
import dev.queryarena.reports.run.RewriteAttempt;
import dev.queryarena.reports.run.RunFile;
import dev.queryarena.reports.run.RunInfo;
import dev.queryarena.reports.run.RunWriter;
import dev.queryarena.reports.run.Timing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.support.ui.Select;

class LeaderboardPageTest {
  private static final String HOSTILE = "<script>document.title='owned'</script>";
  private static final String AGENTS = "#rewrites .view > div:not(#pair) tbody td:nth-child(2)";
  private static final String TRANSCRIPT =
      """
      [{"role": "user", "content": "Folded away."},
       {"role": "assistant", "content": null,
        "tool_calls": [{"function": {"name": "check", "arguments": "<b>bold</b>"}}]},
       {"role": "tool", "content": "No difference."}, null, {"odd": 7}]""";
  private static final int TASKS = 400;

  @TempDir static Path folder;
  private static Browser browser;

  @BeforeAll
  static void writeRun() throws IOException {
    browser = new Browser();
    RunInfo info = RunInfo.starting("replay", "input", RunInfo.Setup.NONE);
    try (RunWriter run = RunWriter.open(folder, info, RunWriter.Existing.KEEP)) {
      for (int task = 0; task < TASKS; task++) {
        RewriteAttempt careful = rewrite("careful", task, Verdict.CORRECT, 0.9);
        run.append(
            task > 0
                ? careful
                : careful.timed(
                    careful.grade(),
                    new Latency(
                        "tasks",
                        Latency.Status.TIMED,
                        80,
                        20,
                        4,
                        3.5,
                        4.5,
                        false,
                        List.of(80.0),
                        List.of(20.0),
                        "Seq Scan <b>",
                        "Index Scan")));
        run.append(rewrite(HOSTILE, task, Verdict.WRONG, 0.1));
      }
      run.append(join("greedy", 4, "((a join c) join b)"));
      run.append(join("lucky", 1, "((a join b) join c)"));
      run.timings(
          List.of(
              timing("h2", Timing.Status.TIMEOUT),
              timing("postgres", Timing.Status.OK, 2.0, 2.0, 2.0)));
      RunViews.write(run.finish(List.of()));
    }
  }

  @AfterAll
  static void quit() {
    if (browser != null) {
      browser.close();
    }
  }

  @BeforeEach
  void open() {
    browser.emulate(1280, 900, false);
    browser.open(RunFile.PAGE.in(folder));
    browser.find("body[data-ready]");
  }

  @AfterEach
  void nothingFailedOrLoaded() {
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void ranksSortsAndKeepsNamesAsText() {
    assertThat(browser.texts(AGENTS)).containsExactly("careful", HOSTILE);
    assertThat(browser.script("return document.title").toString()).startsWith("QueryArena");

    browser.find("#rewrites th:nth-child(3) button").click();

    assertThat(browser.texts(AGENTS)).containsExactly(HOSTILE, "careful");
  }

  @Test
  void theWorkRatioStandsBesideKeepingTheBetter() {
    assertThat(browser.texts("#rewrites th")).containsSequence("Work ratio", "Keep better");
    assertThat(browser.texts("#rewrites tbody tr:first-child td"))
        .containsSequence("0.500×", "2.00×");
  }

  @Test
  void aFilterIsPartOfTheAddress() {
    new Select(browser.find("select[name=difficulty]")).selectByValue("hard");
    browser.open(browser.script("return location.href").toString());

    assertThat(browser.find("#rewrites .filters").getText()).contains("Tasks: 100");
  }

  @Test
  void aScoreLeadsToItsSqlAndCounterexample() {
    browser.find("#rewrites tbody tr:nth-child(2) td:nth-child(3) button").click();
    browser.waitUntil(
        () -> browser.find("#attempts [role=status]").getText().startsWith("400 of 800"));
    browser.find("#attempts input").sendKeys("task399");
    browser.find("#attempts tbody button").click();
    String address = browser.find("dialog[open] .actions a").getDomProperty("href");
    open();
    browser.open(address);

    assertThat(browser.find("dialog[open]").getText())
        .contains(HOSTILE, "SELECT 'slow 399'", "SELECT '</pre> 399'", "INSERT INTO t VALUES (399)")
        .containsSubsequence("Transcript", "check <b>bold</b>", "No difference.", "\"odd\": 7")
        .doesNotContain("Folded away.");

    browser.find("dialog .actions button").click();
    browser.waitUntil(
        () -> !browser.script("return location.href").toString().contains("attempt="));
  }

  @Test
  void leadsWithTheFindings() {
    assertThat(browser.texts(".finding strong")).containsExactly("careful leads", "lucky leads");
    assertThat(browser.find(".finding").getText())
        .contains("0.900 over 400 tasks", "0.800 more than " + HOSTILE, "+0.800 to +0.800");
  }

  @Test
  void setsTwoAgentsSideBySideInEitherOrder() {
    assertThat(browser.find("#pair [role=status]").getText())
        .contains("+0.800", "more on 400 tasks");

    new Select(browser.find("select[name=first]")).selectByValue(HOSTILE);

    assertThat(browser.find("#pair [role=status]").getText())
        .contains("careful is ahead", "−0.800", "less on 400");
    assertThat(browser.texts("#pair tbody tr:first-child td")).endsWith("0.100", "0.900", "−0.800");
  }

  @Test
  void eachTableLinksToAFileOfTheRun() {
    assertThat(browser.findAll(".files a"))
        .hasSizeGreaterThanOrEqualTo(browser.findAll("main table").size())
        .allSatisfy(link -> assertThat(folder.resolve(link.getDomAttribute("href"))).exists());
  }

  @Test
  void aJoinFigureLeadsToThePlanBesideTheOptimalOne() {
    browser.find("#joins tbody tr:nth-child(2) td:nth-child(3) button").click();
    browser.waitUntil(() -> browser.find("#attempts [role=status]").getText().startsWith("1 of 2"));
    browser.find("#attempts tbody button").click();

    assertThat(browser.find("dialog[open]").getText()).contains("greedy", "4.00× the optimum");
    assertThat(browser.findAll("dialog .differs"))
        .map(join -> join.getDomAttribute("title"))
        .containsExactly("a, c", "a, b");
  }

  @Test
  void aPointOfBeforeAndAfterLeadsToBothPlans() {
    assertThat(browser.texts("#latency tbody tr:nth-child(2) td"))
        .startsWith("careful", "4.00×", "20.0");

    browser.find("#latency circle").click();

    assertThat(browser.find("dialog[open]").getText())
        .contains("80.0 ms before", "Seq Scan <b>", "Index Scan");
  }

  @Test
  void aTimeoutIsShownAsOne() {
    assertThat(browser.find("#timings tbody tr").getText()).contains("timeout", "2.00 ms");
  }

  @Test
  void fitsAPhoneAndFollowsDarkMode() {
    String background = "return getComputedStyle(document.body).backgroundColor";
    Object light = browser.script(background);

    browser.emulate(360, 740, true);
    browser.open(RunFile.PAGE.in(folder));
    browser.find("body[data-ready]");

    assertThat(browser.scrollsSideways()).isFalse();
    assertThat(browser.script(background)).isNotEqualTo(light);
  }

  private static RewriteAttempt rewrite(String agent, int task, Verdict verdict, double total) {
    String inserts = verdict == Verdict.WRONG ? "INSERT INTO t VALUES (" + task + ")" : null;
    // A quarter of the original's work on even tasks, and sixteen times as much on odd ones.
    Grade.Work work = new Grade.Work(task % 2 == 0 ? 25 : 1600, 100, 25);
    Grade grade = new Grade(verdict, total, 1, 1, 1, "Why.", inserts, null, work, List.of(), false);
    return new RewriteAttempt(
        agent,
        "task" + task,
        0,
        "h2",
        task % 4 == 0 ? Difficulty.HARD : Difficulty.EASY,
        grade,
        "SELECT '</pre> " + task + "'",
        "SELECT 'slow " + task + "'",
        task == TASKS - 1 ? Json.parse(TRANSCRIPT, JsonNode.class) : null);
  }

  private static JoinAttempt join(String agent, double multiple, String plan) {
    return new JoinAttempt(
        agent,
        "the graph",
        false,
        "job",
        "1a",
        "1",
        "test",
        false,
        false,
        10 * multiple,
        10,
        multiple,
        multiple,
        plan,
        "((a join b) join c)",
        false,
        false);
  }

  private static Timing timing(String engine, Timing.Status status, Double... forks) {
    Timing.Conditions conditions = new Timing.Conditions("machine", "1", "data", "method");
    return new Timing(
        "suite",
        "q",
        "",
        engine,
        status,
        "ms/op",
        List.of(forks),
        conditions,
        null,
        "SELECT 1",
        null);
  }
}
