package dev.queryarena.agents.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.queryarena.datasets.tasks.Split;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.engine.Engine;
import dev.queryarena.engine.Engines;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.search.Budget;
import dev.queryarena.graders.search.CheckResult;
import dev.queryarena.graders.search.CounterexampleSearch;
import dev.queryarena.io.Json;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.QueryGate;
import dev.queryarena.sql.QueryRejected;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.testing.Prerequisites;
import dev.queryarena.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Searches each rewrite of many queries for a counterexample, on PostgreSQL. */
@Tag("slow")
class RuleSoundnessTest {
  private static final Engine POSTGRES = Shared.postgres(Engines::postgres);
  private static final Budget QUICK = Budget.DEFAULT.times(0.04);

  private final List<String> faults = new ArrayList<>();
  private final List<String> checked = new ArrayList<>();
  private final List<String> unchecked = new ArrayList<>();

  @Test
  void onItsOwnCases() {
    RuleCase.all().forEach(example -> check(RuleCase.SCHEMA, example.query().text()));

    assertSound(100);
    assertThat(unchecked).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"public, 500", "hard, 5", "field, 1"})
  void onTheQueriesOfPairs(String file, int fewest) throws IOException {
    Map<String, Set<String>> queries = new LinkedHashMap<>();
    for (String line : Files.readAllLines(Prerequisites.sharedData(file + "-pairs.jsonl"))) {
      JsonNode pair = Json.MAPPER.readTree(line);
      queries
          .computeIfAbsent(pair.get("ddl").asText(), ddl -> new LinkedHashSet<>())
          .addAll(List.of(pair.get("left").asText(), pair.get("right").asText()));
    }
    queries.forEach(
        (ddl, texts) -> {
          Schema schema = SchemaReader.read(ddl);
          texts.forEach(sql -> check(schema, sql));
        });

    assertSound(fewest);
  }

  @Test
  void onTpch() {
    TaskLibrary tpch = TaskLibrary.builtIn().split(Split.TPCH);
    for (String id : tpch.drawnIds()) {
      RewriteTask task = tpch.task(id, 0);
      check(SchemaReader.read(task.schemaDdl()), task.slowQuery());
    }

    assertSound(20);
  }

  private void check(Schema schema, String sql) {
    Query original;
    try {
      original = QueryGate.admit(sql, schema);
    } catch (QueryRejected notAQuery) {
      return;
    }
    // From the models, since the public list would leave out a rewrite that does not bind.
    for (RuleRewriter.Candidate candidate : RuleRewriter.explore(original.model(schema))) {
      if (!candidate.rules().isEmpty()) {
        String rewritten =
            SqlPrinter.print(Presentation.of(candidate.query().root()), schema.origins());
        CheckResult result =
            new CounterexampleSearch(POSTGRES)
                .searchOnly(schema, original, QueryGate.admit(rewritten, schema), QUICK);
        if (result instanceof CheckResult.NoDifference same) {
          // Empty against empty is no evidence.
          (same.alwaysEmpty() ? unchecked : checked).add(rewritten);
        } else if (!(result instanceof CheckResult.Failed failed && failed.original())) {
          faults.add("%s\n%s\n%s\n%s".formatted(sql, candidate.rules(), rewritten, result));
        }
      }
    }
  }

  private void assertSound(int fewestRewrites) {
    assertThat(faults).isEmpty();
    assertThat(checked).hasSizeGreaterThanOrEqualTo(fewestRewrites);
  }
}
