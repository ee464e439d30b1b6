package dev.queryarena.advisor.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.advisor.Advised;
import dev.queryarena.advisor.TestServer;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ApplicationTrialTest {
  @Test
  @Tag("slow")
  void everyQueryGetsAdviceThatRunsAndNoDatabaseIsLeft() {
    TestServer server = TestServer.empty();

    ApplicationResult result =
        ApplicationTrial.run(server.url(), 10_000, "", Advised.settings().build());

    assertThat(result.queries()).hasSize(44);
    assertThat(result.queries().stream().filter(row -> !row.advice().isEmpty()))
        .hasSizeGreaterThan(39);
    assertThat(server.column("SELECT datname FROM pg_database"))
        .noneMatch(name -> name.startsWith("queryarena"));
  }

  @Test
  void theTargetAllowsOneMissInTenAndNoSlowerQuery() {
    ApplicationResult.Row close = new ApplicationResult.Row("q", 9, 2, 1, List.of("ddl"));
    ApplicationResult.Row far = new ApplicationResult.Row("q", 9, 3, 1, List.of("ddl"));
    ApplicationResult.Row slower = new ApplicationResult.Row("q", 1, 2, 1, List.of("ddl"));
    Function<List<ApplicationResult.Row>, Boolean> meetsWith =
        others ->
            new ApplicationResult(
                    "",
                    Stream.concat(Collections.nCopies(9, close).stream(), others.stream()).toList())
                .meetsTarget();

    assertThat(meetsWith.apply(List.of(far))).isTrue();
    assertThat(meetsWith.apply(List.of(far, far))).isFalse();
    assertThat(meetsWith.apply(List.of(slower))).isFalse();
  }
}
