package dev.queryarena.advisor.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.queryarena.InputException;
import dev.queryarena.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanReaderTest {
  private static final String PLAN = "{\"Plan\": {\"Node Type\": \"Result\", \"Total Cost\": 2}}";

  @Test
  void readsEveryReferencePlanAndAccountsForItsTime() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.list(Prerequisites.sharedData("plans"))) {
      files = all.filter(file -> file.toString().matches(".*\\.(json|txt)")).toList();
    }
    assertThat(files).hasSize(47);
    for (Path file : files) {
      Plan plan = PlanReader.read(file);
      assertThat(Analysis.of(plan).summary()).as("%s", file).doesNotContain("NaN");
      if (plan.timed() && plan.root().inclusiveMs() > 1) {
        assertThat(plan.nodes().stream().mapToDouble(plan::exclusive).sum())
            .as("%s", file)
            .isCloseTo(plan.root().inclusiveMs(), withinPercentage(10));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s",
        "[%s]",
        "shop=# explain (format json) select 1;\r\n QUERY PLAN\r\n---\r\n [  +\r\n %s+\r\n ]\r\n(1 row)",
        "2026-01-01 [77] LOG:  duration: 1.0 ms  plan:\n\t%s\n2026-01-01 [77] LOG: more",
        "[{\"QUERY PLAN\": [%s]}]"
      })
  void findsThePlanInWhatClientsSave(String wrapping) {
    assertThat(PlanReader.parse(wrapping.formatted(PLAN), "saved").cost()).isEqualTo(2);
  }

  @Test
  void namesTheLineWhereAPlanBreaksOff() {
    assertThatThrownBy(() -> PlanReader.parse("QUERY PLAN\n[\n{\"Plan\": {\n\"Node", "p.json"))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("p.json:4: the plan is not valid JSON");
  }

  @Test
  void saysWhatToSaveWhenGivenAQuery() {
    assertThatThrownBy(() -> PlanReader.parse("Update t set a = 1;", "p.txt"))
        .hasMessageStartingWith("p.txt: no plan here; save the output of EXPLAIN");
  }
}
