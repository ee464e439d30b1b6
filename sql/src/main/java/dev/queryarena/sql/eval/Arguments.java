package dev.queryarena.sql.eval;

import static java.util.Objects.requireNonNull;

import dev.queryarena.sql.value.Interval;
import dev.queryarena.sql.value.Jsonb;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a routine is called with, read as the types of its parameters. */
record Arguments(List<@Nullable Object> values) {
  int count() {
    return values.size();
  }

  boolean hasNull() {
    for (Object value : values) {
      if (value == null) {
        return true;
      }
    }
    return false;
  }

  @Nullable Object orNull(int index) {
    return values.get(index);
  }

  Object get(int index) {
    return requireNonNull(values.get(index));
  }

  long whole(int index) {
    return (Long) get(index);
  }

  double real(int index) {
    return (Double) get(index);
  }

  BigDecimal decimal(int index) {
    return (BigDecimal) get(index);
  }

  String text(int index) {
    return (String) get(index);
  }

  /** A date is read as its midnight. */
  LocalDateTime moment(int index) {
    return TimeFunctions.moment(get(index));
  }

  Interval interval(int index) {
    return (Interval) get(index);
  }

  Jsonb json(int index) {
    return (Jsonb) get(index);
  }

  /** NULL is read as an empty array. */
  List<?> array(int index) {
    return values.get(index) instanceof List<?> elements ? elements : List.of();
  }
}
