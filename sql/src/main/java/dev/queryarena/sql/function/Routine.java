package dev.queryarena.sql.function;

import dev.queryarena.schema.ColumnDef;
import dev.queryarena.schema.Type;
import java.util.List;
import java.util.Set;

/**
 * A function, operator, aggregate or window function, with the types of one call: nothing in it is
 * polymorphic, and it has one parameter for each argument.
 *
 * @param name as PostgreSQL's catalog has it: LIKE is {@code ~~}, and TRIM is {@code btrim}
 * @param fields the columns of its result, if that is a record
 * @param extension what must be installed to call it; empty for PostgreSQL's own and the user's
 */
public record Routine(
    String name,
    Notation notation,
    List<Type> parameters,
    Type result,
    List<ColumnDef> fields,
    Set<Trait> traits,
    String extension) {
  /** How a call is written. */
  public enum Notation {
    FUNCTION,
    /** With one operand or two. */
    OPERATOR,
    /** COALESCE, NULLIF, GREATEST, LEAST, GROUPING and ROW, which only look like functions. */
    CONSTRUCT,
    /** CURRENT_DATE and its kin, with the digits of a second as their argument, if any. */
    KEYWORD,
    /** {@code ARRAY[a, b]}. */
    ARRAY,
    /** An array or jsonb, then an index for each dimension. */
    SUBSCRIPT,
    /** An array, then a lower and an upper bound for each dimension. */
    SLICE,
    /** The field of a record that the routine's name names. */
    FIELD,
    /** A value under the collation that the routine's name names. */
    COLLATE,
    /** IS JSON; the routine's name is what follows these words. */
    JSON_TEST
  }

  /** What is known of a routine besides its types. */
  public enum Trait {
    AGGREGATE,
    /** An aggregate whose last parameters are for the keys of WITHIN GROUP. */
    WITHIN_GROUP,
    WINDOW,
    /** It returns any number of rows. */
    SET,
    /** Its last parameter may repeat. */
    VARIADIC,
    /** In this call, one array stands for the repeated arguments. */
    SPREAD,
    /** A NULL argument gives NULL, or no row. */
    STRICT,
    /** It gives no NULL unless it is given one or, as an aggregate, no row. */
    NULL_ONLY_FROM_NULL,
    /** It gives no NULL at all. */
    NEVER_NULL,
    /** An aggregate to which a value's second occurrence makes no difference. */
    IGNORES_DUPLICATES,
    /** Its result may depend on a setting, such as the time zone. */
    STABLE,
    /** Its result depends on when the query runs. */
    CLOCK,
    /** It raises no error, whatever the values. */
    TOTAL,
    /** Its result may depend on the order of rows that its ORDER BY leaves tied. */
    ORDER_SENSITIVE,
    /** A call takes as long as some dozens of plain operators. */
    COSTLY,
    /** Its result has no fixed size, but is about as large as its arguments together at most. */
    BOUNDED,
    /** The schema declares it. */
    USER_DEFINED
  }

  public Routine {
    parameters = List.copyOf(parameters);
    fields = List.copyOf(fields);
    traits = Set.copyOf(traits);
  }

  /** One that is part of SQL's syntax, and so in no catalog. */
  public static Routine syntactic(
      String name, Notation notation, List<Type> parameters, Type result, Trait... traits) {
    return new Routine(name, notation, parameters, result, List.of(), Set.of(traits), "");
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether it is PostgreSQL's function, operator or construct of this name. */
  public boolean is(String builtInName) {
    return name.equals(builtInName)
        && notation != Notation.FIELD
        && notation != Notation.COLLATE
        && !has(Trait.USER_DEFINED);
  }

  public Routine withFields(List<ColumnDef> declared) {
    return new Routine(name, notation, parameters, result, declared, traits, extension);
  }
}
