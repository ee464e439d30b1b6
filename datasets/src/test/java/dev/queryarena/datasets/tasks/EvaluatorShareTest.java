package dev.queryarena.datasets.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.queryarena.datasets.pairs.Pair;
import dev.queryarena.datasets.pairs.PairFile;
import dev.queryarena.ddl.SchemaReader;
import dev.queryarena.env.rewrite.RewriteTask;
import dev.queryarena.graders.search.generate.Constraints;
import dev.queryarena.graders.search.generate.DatabaseGenerator;
import dev.queryarena.graders.search.generate.QuerySurvey;
import dev.queryarena.schema.Schema;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.Query;
import dev.queryarena.sql.eval.Answer;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.testing.Prerequisites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each run that the evaluator cannot tell costs a round trip to PostgreSQL. */
@Tag("slow")
class EvaluatorShareTest {
  private final Map<String, Schema> schemas = new HashMap<>();
  private final List<Answer> answers = new ArrayList<>();

  @Test
  void itTellsMostRunsOfTheLibrary() {
    TaskLibrary library = TaskLibrary.builtIn().everything();
    for (String id : library.taskIds()) {
      RewriteTask task = library.task(id, 0);
      run(
          task.schemaDdl(),
          Stream.of(task.slowQuery(), task.referenceQuery()).filter(Objects::nonNull).toList());
    }
    assertThat(share()).isGreaterThan(0.95);
  }

  @Test
  void itTellsMostRunsOfThePublicPairs() {
    for (Pair pair : PairFile.read(Prerequisites.sharedData("public-pairs.jsonl"))) {
      run(pair.ddl(), List.of(pair.left(), pair.right()));
    }
    assertThat(share()).isGreaterThan(0.95);
  }

  private void run(String ddl, List<String> texts) {
    Schema schema = schemas.computeIfAbsent(ddl, SchemaReader::read);
    List<Query> queries = texts.stream().map(Query::parse).toList();
    Constraints constraints = new Constraints(schema);
    DatabaseGenerator generator =
        new DatabaseGenerator(
            constraints,
            queries.stream().map(query -> new QuerySurvey(constraints, query)).toList());
    List<Snapshot> databases = IntStream.range(0, 10).mapToObj(generator::database).toList();
    for (Query query : queries) {
      Evaluator.Program program = Evaluator.exact(schema).compile(query.model(schema));
      databases.forEach(database -> answers.add(program.run(database)));
    }
  }

  private double share() {
    return 1
        - (double) answers.stream().filter(Answer.Unknown.class::isInstance).count()
            / answers.size();
  }
}
