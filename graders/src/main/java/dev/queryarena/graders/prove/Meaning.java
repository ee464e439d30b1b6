package dev.queryarena.graders.prove;

import static dev.queryarena.graders.prove.Expr.NULL;
import static dev.queryarena.graders.prove.Expr.ZERO;
import static dev.queryarena.graders.prove.Logic.choose;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value of a query.
 *
 * @param form what tells it from the values that are equal to it, where it is not NULL: a number's
 *     digits after the point, or an interval's spelling. Null if the engine may choose among
 *     several, as for the key of a group. A function that can see forms has them as arguments.
 */
record Meaning(Expr term, @Nullable Expr form) {
  /** A value whose type has one form for each value. */
  static Meaning plain(Expr term) {
    return new Meaning(term, ZERO);
  }

  /** The form of whichever of these values the engine picks. */
  static @Nullable Expr commonForm(List<Meaning> values) {
    Set<@Nullable Expr> forms = new HashSet<>();
    values.stream().filter(value -> !value.term.equals(NULL)).forEach(v -> forms.add(v.form));
    Expr form = forms.isEmpty() ? ZERO : forms.iterator().next();
    return forms.size() <= 1 && form != null && form.newest == 0 ? form : null;
  }

  static Meaning of(Expr condition, Meaning then, Meaning otherwise) {
    Expr term = choose(condition, then.term, otherwise.term);
    if (then.term.equals(NULL) || otherwise.term.equals(NULL)) {
      return new Meaning(term, then.term.equals(NULL) ? otherwise.form : then.form);
    }
    return new Meaning(
        term,
        then.form == null || otherwise.form == null
            ? null
            : choose(condition, then.form, otherwise.form));
  }

  Expr knownForm() {
    if (form == null) {
      throw new Unprovable("it matters which of some equal values the engine picks");
    }
    return form;
  }

  Meaning renamed(Renaming renaming) {
    return new Meaning(renaming.apply(term), form == null ? null : renaming.apply(form));
  }
}
