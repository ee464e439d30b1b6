package dev.queryarena.ddl;

import static dev.queryarena.sql.syntax.SqlText.identifier;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.analysis.Effects;
import dev.queryarena.sql.analysis.Strictness;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.model.Call;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Conversions;
import dev.queryarena.sql.model.Expression;
import dev.queryarena.sql.print.SqlPrinter;
import dev.queryarena.sql.syntax.QueryLimits;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.TermParser;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the functions whose value is one expression over their parameters. */
final class FunctionBodies {
  private FunctionBodies() {}

  /** The functions that may be called. {@code schemaWith} gives the schema with some functions. */
  static List<FunctionDef> of(SchemaDraft draft, Function<List<FunctionDef>, Schema> schemaWith) {
    List<FunctionDef> functions = new ArrayList<>();
    List<String> bodies = new ArrayList<>();
    for (FunctionDraft function : draft.all(FunctionDraft.class)) {
      for (FunctionDef signature : function.signatures(draft)) {
        functions.add(signature);
        bodies.add(body(function, signature));
      }
    }
    // A body is done once those that it calls are, so recursive ones never are.
    for (boolean progress = true; progress; ) {
      List<FunctionDef> before = List.copyOf(functions);
      Schema schema = schemaWith.apply(before);
      for (int i = 0; i < functions.size(); i++) {
        if (functions.get(i).body() == null && !bodies.get(i).isEmpty()) {
          functions.set(i, withBody(functions.get(i), bodies.get(i), schema));
        }
      }
      progress = !functions.equals(before);
    }
    // A call of an overload that is left out must not go to another.
    Set<String> incomplete =
        functions.stream().filter(f -> f.body() == null).map(FunctionDef::name).collect(toSet());
    return functions.stream().filter(function -> !incomplete.contains(function.name())).toList();
  }

  private static FunctionDef withBody(FunctionDef function, String text, Schema schema) {
    List<ColumnDef> parameters =
        Streams.zip(
                function.parameterNames().stream(),
                function.parameters().stream(),
                (name, type) -> new ColumnDef(name, ColumnType.of(type), true))
            .toList();
    try {
      Expression value =
          Conversions.convert(
              Rewording.expression(text, schema, function.name(), parameters), function.result());
      String body = SqlPrinter.print(value);
      if (body.length() <= QueryLimits.QUERY_CHARACTERS
          && !Effects.readsClock(value)
          && value.all(Call.class).stream()
              .noneMatch(call -> call.routine().has(Routine.Trait.USER_DEFINED))) {
        return new FunctionDef(
            function.name(),
            function.parameterNames(),
            function.parameters(),
            function.result(),
            function.strict() && !passesOnNulls(value, parameters),
            body);
      }
      return function;
    } catch (SqlError e) {
      return function;
    }
  }

  /** Whether STRICT adds nothing to the body, so that its calls need no test for NULL. */
  private static boolean passesOnNulls(Expression body, List<ColumnDef> parameters) {
    return parameters.stream()
        .allMatch(
            parameter ->
                Strictness.propagates(
                    body,
                    part ->
                        part instanceof Column column && column.name().equals(parameter.name())));
  }

  /** Empty if it is no single expression. */
  private static String body(FunctionDraft function, FunctionDef signature) {
    int given = signature.parameters().size();
    if (given < function.inputs.size()) {
      return IntStream.range(0, function.inputs.size())
          .mapToObj(i -> i < given ? "$" + (i + 1) : function.inputs.get(i).fallback())
          .collect(joining(", ", identifier(signature.name()) + "(", ")"));
    }
    try {
      return switch (function.language) {
        case "sql" -> returned(function.body);
        case "plpgsql" ->
            Phrases.words(function.body).contains("declare") ? "" : branches(function.body);
        default -> "";
      };
    } catch (SqlError e) {
      return "";
    }
  }

  private static String returned(String statement) {
    Tokens in = Tokens.of(statement);
    if (!Phrases.accept(in, "select", "return")) {
      throw in.unexpected();
    }
    int start = in.mark();
    TermParser.term(in);
    String expression = in.since(start);
    if (in.accept("as")) {
      in.label();
    }
    Phrases.accept(in, "; end", ";");
    if (!in.atEnd()) {
      throw in.unexpected();
    }
    return expression;
  }

  private static String branches(String body) {
    List<Procedure.Action> actions = Procedure.actions(new Script.Part(body, 1));
    if (actions.size() == 1 && actions.get(0).guards().isEmpty()) {
      return returned(actions.get(0).statement().text());
    }
    // A guard that is not known has no text, so that the whole does not bind.
    return actions.stream()
        .map(
            action ->
                action.guards().stream()
                        .map(guard -> " AND " + guard.sql())
                        .collect(joining("", " WHEN TRUE", " THEN "))
                    + returned(action.statement().text()))
        .collect(joining("", "CASE", " END"));
  }
}
