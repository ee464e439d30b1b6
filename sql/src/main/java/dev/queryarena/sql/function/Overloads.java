package dev.queryarena.sql.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.queryarena.schema.Type;
import dev.queryarena.schema.Type.Category;
import dev.queryarena.sql.function.Catalog.Resolution;
import dev.queryarena.sql.function.Routine.Notation;
import dev.queryarena.sql.function.Routine.Trait;
import dev.queryarena.sql.syntax.Precedence;
import dev.queryarena.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Chooses among the routines of one name, by the steps that PostgreSQL's manual gives under "Type
 * Conversion".
 */
final class Overloads {
  private final String name;
  private final List<Type> arguments;
  private final List<String> names;
  private final boolean spread;
  private final boolean operator;

  /** A signature, with the slot and the declared type for each argument. */
  private record Candidate(Signature signature, List<Integer> positions, List<Type> types) {}

  Overloads(String name, List<Type> arguments, List<String> names, boolean spread) {
    this.name = name;
    this.arguments = arguments;
    this.names = names;
    this.spread = spread;
    this.operator = "+-*/<>=~!@#%^&|`?".indexOf(name.charAt(0)) >= 0;
  }

  Resolution choose(List<Signature> signatures) {
    List<Candidate> candidates = new ArrayList<>();
    for (Signature signature : signatures) {
      List<Integer> positions = signature.positions(arguments.size(), names, spread);
      if (positions != null) {
        List<Type> types = positions.stream().map(i -> signature.typeAt(i, spread)).toList();
        if (takes(types, arguments)
            && candidates.stream().noneMatch(other -> other.types().equals(types))) {
          candidates.add(new Candidate(signature, positions, types));
        }
      }
    }
    List<Type> known = arguments.stream().filter(type -> !type.isUnknown()).distinct().toList();
    List<Type> alike =
        known.size() == 1 ? Collections.nCopies(arguments.size(), known.get(0)) : arguments;
    for (Candidate candidate : candidates) {
      if (candidate.types().equals(operator ? alike : arguments)) {
        return instantiate(candidate);
      }
    }
    if (candidates.isEmpty()) {
      return unknownTo(known, alike);
    }
    candidates = most(candidates, Type::equals);
    candidates =
        most(
            candidates,
            (declared, actual) ->
                declared.equals(actual)
                    || (declared.isPreferred() && declared.category() == actual.category()));
    candidates = byCategoryOfUnknowns(candidates);
    if (candidates.size() > 1) {
      candidates =
          candidates.stream().filter(candidate -> takes(candidate.types(), alike)).toList();
    }
    if (candidates.size() != 1) {
      throw SqlError.invalid(describe() + " is not unique: add a cast");
    }
    return instantiate(candidates.get(0));
  }

  /** An extension's type has routines that the catalog lacks, but comparisons can be assumed. */
  private Resolution unknownTo(List<Type> known, List<Type> alike) {
    if (known.stream().noneMatch(Type::isOpaque)) {
      throw SqlError.invalid(describe() + " does not exist");
    } else if (known.size() == 1
        && alike.size() == 2
        && Precedence.of(name) == Precedence.COMPARISON) {
      return new Resolution(
          Routine.syntactic(
              name, Notation.OPERATOR, alike, Type.BOOLEAN, Trait.STRICT, Trait.TOTAL),
          List.of(0, 1),
          List.of());
    }
    throw SqlError.refused(describe() + " is not among the accepted functions and operators");
  }

  private static boolean takes(List<Type> declared, List<Type> actual) {
    for (int i = 0; i < declared.size(); i++) {
      if (!Polymorphism.isPolymorphic(declared.get(i))
          && !Casts.isImplicit(actual.get(i), declared.get(i))) {
        return false;
      }
    }
    return new Polymorphism(declared, actual).isConsistent();
  }

  /** Those with the most arguments that suit them. */
  private List<Candidate> most(List<Candidate> candidates, BiPredicate<Type, Type> suits) {
    List<Long> scores =
        candidates.stream()
            .map(
                candidate ->
                    IntStream.range(0, arguments.size())
                        .filter(i -> suits.test(candidate.types().get(i), arguments.get(i)))
                        .count())
            .toList();
    long best = Collections.max(scores);
    return IntStream.range(0, candidates.size())
        .filter(i -> scores.get(i) == best)
        .mapToObj(candidates::get)
        .toList();
  }

  /** A quoted constant is a string if any candidate takes one, and of a preferred type. */
  private List<Candidate> byCategoryOfUnknowns(List<Candidate> candidates) {
    List<Candidate> kept = new ArrayList<>(candidates);
    for (int i = 0; i < arguments.size(); i++) {
      if (!arguments.get(i).isUnknown()) {
        continue;
      }
      int position = i;
      List<Type> taken =
          candidates.stream().map(candidate -> candidate.types().get(position)).toList();
      Category category =
          taken.stream().anyMatch(Type::isString) ? Category.STRING : taken.get(0).category();
      if (category != Category.STRING
          && taken.stream().anyMatch(type -> type.category() != category)) {
        return candidates;
      }
      boolean preferred =
          taken.stream().anyMatch(type -> type.category() == category && type.isPreferred());
      kept.removeIf(
          candidate ->
              candidate.types().get(position).category() != category
                  || (preferred && !candidate.types().get(position).isPreferred()));
    }
    return kept.isEmpty() ? candidates : kept;
  }

  private Resolution instantiate(Candidate chosen) {
    Signature signature = chosen.signature();
    Polymorphism polymorphism = new Polymorphism(chosen.types(), arguments);
    List<Type> parameters = new ArrayList<>();
    List<Integer> sources = new ArrayList<>();
    List<String> defaults = new ArrayList<>();
    for (int slot = 0; slot < Math.max(signature.slots().size(), arguments.size()); slot++) {
      int source = slot < signature.slots().size() ? chosen.positions().indexOf(slot) : slot;
      sources.add(source);
      if (source < 0) {
        defaults.add(requireNonNull(signature.slots().get(slot).fallback()));
      }
      parameters.add(
          source < 0
              ? signature.slots().get(slot).type()
              : polymorphism.instantiate(chosen.types().get(source), arguments.get(source)));
    }
    Set<Trait> traits = new HashSet<>(signature.traits());
    if (spread) {
      if (!parameters.get(parameters.size() - 1).isArray()) {
        throw SqlError.invalid("VARIADIC argument must be an array");
      }
      traits.add(Trait.SPREAD);
    }
    Type result = polymorphism.instantiate(signature.result(), Type.UNKNOWN);
    return new Resolution(
        new Routine(
            name,
            operator ? Notation.OPERATOR : Notation.FUNCTION,
            parameters,
            result,
            signature.fields(),
            traits,
            signature.extension()),
        sources,
        defaults);
  }

  private String describe() {
    if (!operator) {
      return arguments.stream()
          .map(Type::sql)
          .collect(joining(", ", "function " + name + "(", ")"));
    }
    return "operator "
        + (arguments.size() == 2 ? arguments.get(0) + " " : "")
        + name
        + " "
        + arguments.get(arguments.size() - 1);
  }
}
