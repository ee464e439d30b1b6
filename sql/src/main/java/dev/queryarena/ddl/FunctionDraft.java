package dev.queryarena.ddl;

import static dev.queryarena.ddl.Phrases.accept;
import static dev.queryarena.ddl.Phrases.sees;

import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.SqlError;
import dev.queryarena.sql.syntax.Token.Kind;
import dev.queryarena.sql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function or procedure. Its body stays text until the end, as it does in PostgreSQL. */
final class FunctionDraft extends Declared {
  /** The words that go on a type's name, so that the word before them names no parameter. */
  private static final Set<String> TYPE_TAILS =
      Set.of("precision", "varying", "with", "without", "array", "default");

  /**
   * A parameter.
   *
   * @param type null for one that no call here can have, such as a polymorphic or an OUT one
   * @param fallback the text of its default; empty if it has none
   */
  record Input(String name, TypeDraft.@Nullable Usage type, String fallback) {}

  final List<Input> inputs;
  TypeDraft.@Nullable Usage result;
  boolean strict;
  String language = "sql";
  String body = "";

  /** Reads its name and parameters. */
  FunctionDraft(Name name, Tokens in, SchemaDraft schema) {
    super(schema.qualify(name), schema.line(in));
    inputs = in.at("(") ? Phrases.items(in, input -> input(in, schema)) : List.of();
  }

  /** Reads what follows CREATE FUNCTION. */
  static void create(Tokens in, SchemaDraft schema) {
    FunctionDraft written = new FunctionDraft(Name.read(in), in, schema);
    FunctionDraft function =
        schema.named(written.name, FunctionDraft.class).stream()
            .filter(other -> other.takes(written.inputs, schema))
            .findFirst()
            .orElse(written);
    function.strict = false;
    function.language = "sql";
    function.options(in, schema);
    if (!schema.has(function)) {
      schema.add(function);
    }
  }

  /** The functions that the name and any parameters that come next stand for. */
  static List<FunctionDraft> meant(Tokens in, SchemaDraft schema) {
    Name name = Name.read(in);
    boolean any = !in.at("(");
    List<Input> inputs = new FunctionDraft(name, in, schema).inputs;
    FunctionDraft first = schema.find(name, FunctionDraft.class);
    return first == null
        ? List.of()
        : schema.named(first.name, FunctionDraft.class).stream()
            .filter(function -> any || function.takes(inputs, schema))
            .toList();
  }

  void options(Tokens in, SchemaDraft schema) {
    while (!in.atEnd()) {
      if (accept(in, "strict", "returns null on null input", "called on null input")) {
        strict = !in.peek(-4).is("called") || in.peek(-1).is("strict");
      } else if (in.accept("returns")) {
        result = sees(in, "setof", "table") ? null : type(in, schema);
      } else if (in.accept("language")) {
        language = in.next().text();
      } else if (in.accept("as")) {
        body = in.take(Kind.STRING);
      } else if (in.at("return") || in.accept("begin", "atomic")) {
        body = Phrases.until(in);
      } else {
        // A time zone of its own would change what its body means.
        language = sees(in, "set timezone", "set time zone") ? "" : language;
        Phrases.skip(in);
      }
    }
  }

  private static Input input(Tokens in, SchemaDraft schema) {
    boolean plain = !accept(in, "out", "inout", "variadic");
    in.accept("in");
    boolean named = in.peek(1).isName() && !TYPE_TAILS.contains(in.peek(1).word());
    String name = named ? in.label() : "";
    TypeDraft.Usage type = type(in, schema);
    plain &= !in.at("%");
    Phrases.until(in, "default", "=", ",", ")");
    return new Input(name, plain ? type : null, accept(in, "default", "=") ? Phrases.item(in) : "");
  }

  /** A type that the script does not define keeps only this function from being called. */
  private static TypeDraft.@Nullable Usage type(Tokens in, SchemaDraft schema) {
    int start = in.mark();
    try {
      return new TypeReader(schema, false).read(in);
    } catch (SqlError e) {
      in.reset(start);
      return null;
    }
  }

  private boolean takes(List<Input> others, SchemaDraft schema) {
    return others.size() == inputs.size()
        && IntStream.range(0, inputs.size())
            .allMatch(
                i ->
                    Objects.equals(
                        unsized(inputs.get(i).type(), schema),
                        unsized(others.get(i).type(), schema)));
  }

  private static @Nullable Type unsized(TypeDraft.@Nullable Usage usage, SchemaDraft schema) {
    return usage == null ? null : usage.resolve(schema).type();
  }

  /** Those of its parameters, then that of its result; none unless all are known. */
  List<TypeDraft.Usage> types() {
    List<TypeDraft.Usage> types = new ArrayList<>();
    inputs.stream().map(Input::type).filter(Objects::nonNull).forEach(types::add);
    if (result == null || types.size() < inputs.size()) {
      return List.of();
    }
    types.add(result);
    return types;
  }

  /** One for each number of arguments that a call may have, the greatest first. None has a body. */
  List<FunctionDef> signatures(SchemaDraft schema) {
    List<Type> types = types().stream().map(type -> type.resolve(schema).type()).toList();
    List<String> names =
        IntStream.range(0, inputs.size())
            .mapToObj(i -> inputs.get(i).name().isEmpty() ? "$" + (i + 1) : inputs.get(i).name())
            .toList();
    List<FunctionDef> signatures = new ArrayList<>();
    for (int count = types.size() - 1; count >= 0; count--) {
      signatures.add(
          new FunctionDef(
              schema.storedName(this),
              names.subList(0, count),
              types.subList(0, count),
              types.get(inputs.size()),
              strict,
              null));
      if (count == 0 || inputs.get(count - 1).fallback().isEmpty()) {
        break;
      }
    }
    return signatures;
  }
}
