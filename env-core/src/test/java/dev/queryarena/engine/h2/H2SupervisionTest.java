package dev.queryarena.engine.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.queryarena.engine.EngineContract;
import dev.queryarena.engine.Measurement;
import dev.queryarena.engine.ResultTable;
import dev.queryarena.engine.h2.H2Message.Mode;
import dev.queryarena.sql.Query;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.h2.index.Cursor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class H2SupervisionTest {
  private final List<H2Message> lastWords = new ArrayList<>();
  private long nowMillis;
  private Runnable whileTheClockIsRead = () -> {};
  private final H2Watchdog watchdog =
      new H2Watchdog(
          () -> {
            whileTheClockIsRead.run();
            return nowMillis;
          },
          lastWords::add);

  @Test
  void aLateQueryThatEndsInTheLastMomentDoesNotCostTheNextItsTime() {
    watchdog.begin(0, 100);
    watchdog.poll();
    nowMillis = 101;
    whileTheClockIsRead = () -> watchdog.begin(1, 100);
    watchdog.poll();
    assertThat(lastWords).isEmpty();

    whileTheClockIsRead = () -> {};
    watchdog.poll();
    nowMillis = 201;
    watchdog.poll();
    assertThat(lastWords).isEmpty();
    nowMillis = 202;
    watchdog.poll();
    assertThat(lastWords).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"exec sleep 60", "while :; do :; done"})
  void aWorkerThatStandsStillOrSpinsIsKilledOnlyWhileItOwesAnAnswer(String script)
      throws Exception {
    Process worker = new ProcessBuilder("sh", "-c", script).start();
    try {
      H2Overseer overseer = H2Overseer.start(worker, Duration.ofMillis(50));
      assertThat(worker.waitFor(200, TimeUnit.MILLISECONDS)).isFalse();
      overseer.begin(50);
      worker.waitFor();
      assertThat(overseer.gaveUp()).isTrue();
    } finally {
      worker.destroyForcibly();
    }
  }

  @Test
  void aSuspendedWorkerIsReplacedAndTheQueryKeepsItsResult() throws Exception {
    List<ProcessHandle> others = ProcessHandle.current().children().toList();
    try (H2Session session = new H2Session(Duration.ofSeconds(1))) {
      ProcessHandle worker =
          ProcessHandle.current()
              .children()
              .filter(child -> !others.contains(child))
              .findFirst()
              .orElseThrow();
      assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + worker.pid()).start().waitFor())
          .isZero();
      List<List<Measurement>> answers =
          session.ask(
              Mode.RUN,
              List.of(EngineContract.league(3)),
              List.of(Query.parse("SELECT count(*) FROM teams")),
              1000);
      assertThat(((ResultTable) answers.get(0).get(0).outcome()).rows())
          .containsExactly(List.of(3L));
      assertThat(worker.isAlive()).isFalse();
    }
  }

  @Test
  void anEditThatDoesNotMatchIsRefused() {
    H2Bytecode.Editor findsNothing = (method, next, edited) -> next;
    assertThatThrownBy(() -> H2Bytecode.edit(Cursor.class, "IndexCursor", 1, findsNothing))
        .hasMessage("its class IndexCursor has 0 places to edit, not 1");
    assertThatThrownBy(() -> H2Bytecode.edit(Cursor.class, "RenamedCursor", 1, findsNothing))
        .hasMessage("it has no class RenamedCursor");
  }
}
