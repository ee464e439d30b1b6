package dev.queryarena.sql.bind;

import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.syntax.Name;
import dev.queryarena.sql.syntax.Term;
import dev.queryarena.sql.syntax.Term.Choice;
import dev.queryarena.sql.syntax.Term.Construct;
import dev.queryarena.sql.syntax.Term.Conversion;
import dev.queryarena.sql.syntax.Term.Form;
import dev.queryarena.sql.syntax.Term.Invocation;
import dev.queryarena.sql.syntax.Term.Nested;
import dev.queryarena.sql.syntax.Term.Star;
import dev.queryarena.sql.syntax.Term.Use;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The name that PostgreSQL gives an output without an AS. */
final class OutputNames {
  private OutputNames() {}

  static String of(Term term, Binding binding) {
    String name = firm(term, binding);
    if (name != null) {
      return name;
    } else if (term instanceof Construct construct && passesNameOn(construct)) {
      return of(construct.parts().get(0), binding);
    }
    return term instanceof Conversion cast
        ? cast.type().name().last()
        : term instanceof Choice ? "case" : Column.UNNAMED;
  }

  /** A name that lasts through a cast or an ELSE. */
  private static @Nullable String firm(Term term, Binding binding) {
    if (term instanceof Name name) {
      return name.last();
    } else if (term instanceof Star star && star.table() != null) {
      return star.table().last();
    } else if (term instanceof Invocation call) {
      return call.name().last();
    } else if (term instanceof Conversion cast) {
      return firm(cast.operand(), binding);
    } else if (term instanceof Choice choice && choice.otherwise() != null) {
      return firm(choice.otherwise(), binding);
    } else if (term instanceof Nested nested) {
      return nested.use() == Use.VALUE
          ? binding.subqueryNames.get(nested)
          : nested.use().name().toLowerCase(Locale.ROOT);
    } else if (term instanceof Construct construct) {
      return switch (construct.form()) {
        case ARRAY, COALESCE, NULLIF, GREATEST, LEAST, GROUPING ->
            construct.form().name().toLowerCase(Locale.ROOT);
        case ROW, LIST -> "row";
        case CLOCK, FIELD -> construct.detail();
        default -> passesNameOn(construct) ? firm(construct.parts().get(0), binding) : null;
      };
    }
    return null;
  }

  private static boolean passesNameOn(Construct construct) {
    return construct.form() == Form.COLLATE
        || construct.form() == Form.SUBSCRIPT
        || construct.form() == Form.SLICE;
  }
}
