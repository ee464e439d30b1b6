package dev.queryarena.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.cli.Browser;
import dev.queryarena.cli.Cli;
import dev.queryarena.cli.Main;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.io.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.WebElement;

/** The real command in a process of its own, used by a browser and by the load generator. */
@Timeout(600)
final class ServeCommandTest {
  private static final String TOKEN = "s3cret";

  private static Process server;
  private static URI url;

  @BeforeAll
  static void serve() throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve",
            "--port",
            "0",
            "--engine",
            "h2",
            "--workers",
            "1",
            "--json");
    command.environment().put("QUERYARENA_TOKEN", TOKEN);
    server = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    url =
        URI.create(Json.MAPPER.readTree(server.inputReader(UTF_8).readLine()).get("url").asText());
  }

  @AfterAll
  static void stopLeavingNoProcessBehind() {
    List<ProcessHandle> engines = server.descendants().toList();
    server.destroy();
    server.onExit().join();
    assertThat(engines).isNotEmpty().noneMatch(ProcessHandle::isAlive);
  }

  private static void fill(Browser browser, String css, String text) {
    browser.script(
        "arguments[0].CodeMirror.setValue(arguments[1])", browser.find(css + " .CodeMirror"), text);
  }

  private static String textIn(Browser browser, String css) {
    return browser
        .script("return arguments[0].CodeMirror.getValue()", browser.find(css + " .CodeMirror"))
        .toString();
  }

  private static String verdictAfter(Browser browser, String button, String panel) {
    browser.find(button).click();
    return browser.find(panel + " .verdict strong").getText();
  }

  @Test
  void playgroundGradesChecksAndDocumentsItself() {
    try (Browser browser = new Browser()) {
      browser.open(url.toString());
      WebElement token = browser.find("#token");
      browser.waitUntil(token::isDisplayed);
      token.sendKeys(TOKEN + "\n");
      browser.waitUntil(() -> browser.find("#slow-query").getText().contains("customers"));
      assertThat(browser.errors()).allMatch(error -> error.contains("401"));
      assertThat(browser.find("#tables th").getText()).contains("id", "primary key");
      assertThat(browser.find("#tables td").getText()).isNotBlank();

      fill(browser, "#sql", "\n  SELECT email,\n  nickname FROM customers");
      assertThat(verdictAfter(browser, "#submit", "#grade")).isEqualTo("Invalid");
      assertThat(browser.texts("#sql .error-place")).containsExactly("nickname");

      fill(
          browser,
          "#sql",
          TaskLibrary.builtIn().task("easy_select_optimization", 0).referenceQuery());
      assertThat(verdictAfter(browser, "#submit", "#grade")).isEqualTo("Correct");
      assertThat(browser.texts(".score .reasons")).hasSize(3).noneMatch(String::isBlank);
      assertThat(browser.find(".work").getText()).contains("Slow query", "Your rewrite");

      fill(browser, "#sql", "SELECT first_name, '<img src=x> ' AS last_name, email FROM customers");
      assertThat(verdictAfter(browser, "#submit", "#grade")).isEqualTo("Wrong");
      assertThat(browser.texts("#grade .database figcaption"))
          .anyMatch(caption -> caption.startsWith("customers"));
      assertThat(browser.texts("#grade .results td"))
          .anyMatch(cell -> cell.startsWith("<img src=x>"));
      assertThat(browser.findAll("#grade .results tr.differs .space")).isNotEmpty();

      browser.find("#explain").click();
      browser.find("#grade .plan");
      assertThat(browser.texts("#grade .plan"))
          .hasSize(2)
          .doesNotHaveDuplicates()
          .allMatch(plan -> plan.contains("customers"));
      browser.emulate(375, 700, true);
      assertThat(browser.scrollsSideways()).isFalse();

      browser.find("#check-tab").click();
      assertThat(verdictAfter(browser, "#compare", "#comparison")).isEqualTo("Different");
      assertThat(browser.texts("#comparison .database td")).contains("NULL");
      String example = textIn(browser, "#ddl");
      fill(browser, "#ddl", "SET lock_timeout = 0;\nCREATE TABEL teams ();");
      assertThat(verdictAfter(browser, "#compare", "#comparison")).isEqualTo("Error");
      assertThat(browser.find("#ddl .error-note").getText()).containsIgnoringCase("TABEL");

      String pasted = "SET lock_timeout = 0; CREATE TYPE mood AS ENUM ('é');\n" + example;
      fill(browser, "#ddl", pasted);
      browser.script("document.body.id = 'old'; location.reload()");
      browser.find("body:not(#old) #tables td");
      assertThat(textIn(browser, "#ddl")).isEqualTo(pasted);
      assertThat(verdictAfter(browser, "#compare", "#comparison")).isEqualTo("Different");

      // A colleague has the token and the link, and none of the drafts.
      String link = browser.script("return location.href").toString();
      browser.open(url + "/docs");
      browser.script("sessionStorage.clear(); sessionStorage.token = arguments[0]", TOKEN);
      browser.open(link);
      assertThat(browser.find("#comparison .verdict strong").getText()).isEqualTo("Different");
      assertThat(textIn(browser, "#ddl")).isEqualTo(pasted);

      browser.open(url + "/docs");
      browser.find(".opblock");
      assertThat(browser.texts(".opblock-summary-path").toString()).contains("reset", "grade");
      assertThat(browser.errors()).isEmpty();
    }
  }

  @Test
  void loadReportsItsRounds() throws IOException {
    Cli load =
        Cli.run(
            "load",
            "joins",
            "--url",
            url,
            "--token",
            TOKEN,
            "--seconds",
            1,
            "--rounds",
            1,
            "--warm-up",
            0,
            "--json");

    assertThat(load.status()).as(load.err()).isZero();
    assertThat(load.jsonLines())
        .singleElement()
        .satisfies(round -> assertThat(round.get("steps").asInt()).isGreaterThanOrEqualTo(16));
    assertThat(
            Cli.run(
                    "load",
                    "joins",
                    "--url",
                    url,
                    "--token",
                    TOKEN,
                    "--dataset",
                    "nope",
                    "--warm-up",
                    0)
                .status())
        .isEqualTo(1);
    assertThat(Cli.run("load", "joins", "--url", url, "--token", "wrong").err())
        .contains("401", "--token");
  }

  @Test
  void saysThatThePortIsTaken() {
    Cli second = Cli.run("serve", "--port", url.getPort());

    assertThat(second.status()).isEqualTo(3);
    assertThat(second.err()).contains("cannot listen on 127.0.0.1:" + url.getPort(), "--port");
  }

  @ParameterizedTest
  @CsvSource({
    "serve --port 70000, --port must be",
    "serve --workers 0, --workers must be",
    "serve --allow-origin *, --allow-origin takes",
    "load joins --clients 0, --clients must be",
    "load joins --url http://arena.invalid, only to this machine"
  })
  void refusesBadOptions(String command, String message) {
    Cli run = Cli.run((Object[]) command.split(" "));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }
}
