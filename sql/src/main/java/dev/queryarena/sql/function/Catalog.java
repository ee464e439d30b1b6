package dev.queryarena.sql.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.io.Resources;
import dev.queryarena.schema.FunctionDef;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The functions, operators and casts that a query may use: PostgreSQL's own that have no side
 * effect, read no state and give the same value on every run. What is not here cannot be bound, and
 * so cannot run.
 *
 * <p>{@code catalog.tsv} has a line for each, with its name, parameters, result, traits and
 * extension. It is the output of {@code catalog.sql}, and a test holds it to that. Thread-safe.
 */
public final class Catalog {
  private static final ImmutableListMultimap<String, String> LINES = read();
  private static final Map<String, List<Signature>> SIGNATURES = new ConcurrentHashMap<>();

  /** Calls with few arguments, all of PostgreSQL's own types; there are only so many. */
  private static final Map<Key, Routine> RESOLVED = new ConcurrentHashMap<>();

  private record Key(String name, List<Type> arguments) {}

  /**
   * The routine that a call means, and what fills each of its parameters.
   *
   * @param sources for each parameter, the index of its argument, or -1 where it has its default
   * @param defaults the texts of those defaults, in order
   */
  public record Resolution(Routine routine, List<Integer> sources, List<String> defaults) {}

  private Catalog() {}

  public static boolean has(String name) {
    return LINES.containsKey(name);
  }

  /**
   * The function or operator of PostgreSQL's that it chooses for arguments of these types.
   *
   * @throws SqlError if there is none, or no single best
   */
  public static Routine resolve(String name, List<Type> arguments) {
    Key key = new Key(name, arguments);
    Routine routine = RESOLVED.get(key);
    if (routine == null) {
      routine = resolve(name, arguments, List.of(), false, List.of()).routine();
      if (arguments.size() <= 3 && arguments.stream().allMatch(Type::isBuiltIn)) {
        RESOLVED.put(new Key(name, List.copyOf(arguments)), routine);
      }
    }
    return routine;
  }

  /**
   * Resolves a call in any notation.
   *
   * @param names those of the last arguments
   * @param spread the last argument is marked VARIADIC
   * @param own the schema's functions, which PostgreSQL's hide where their types are the same
   */
  public static Resolution resolve(
      String name,
      List<Type> arguments,
      List<String> names,
      boolean spread,
      List<FunctionDef> own) {
    List<Signature> candidates = new ArrayList<>(signatures(name));
    own.stream()
        .filter(function -> function.name().equals(name))
        .map(Signature::of)
        .forEach(candidates::add);
    return new Overloads(name, arguments, names, spread).choose(candidates);
  }

  /** Whether some routine of this name takes arguments that a call may leave out. */
  public static boolean hasDefaults(String name) {
    return signatures(name).stream()
        .anyMatch(
            signature -> signature.slots().stream().anyMatch(slot -> slot.fallback() != null));
  }

  private static List<Signature> signatures(String name) {
    return has(name)
        ? SIGNATURES.computeIfAbsent(
            name, known -> lines(known).stream().map(Signature::parse).toList())
        : List.of();
  }

  static List<List<String>> lines(String name) {
    return LINES.get(name).stream().map(Splitter.on('\t')::splitToList).toList();
  }

  private static ImmutableListMultimap<String, String> read() {
    ImmutableListMultimap.Builder<String, String> lines = ImmutableListMultimap.builder();
    try {
      for (String line :
          Resources.readLines(Resources.getResource(Catalog.class, "catalog.tsv"), UTF_8)) {
        lines.put(line.substring(0, line.indexOf('\t')), line);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines.build();
  }
}
