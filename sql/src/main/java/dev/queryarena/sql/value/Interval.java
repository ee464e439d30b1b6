package dev.queryarena.sql.value;

import com.google.common.base.Ascii;
import dev.queryarena.sql.value.SqlFailure.State;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A length of time. To compare two, a month has 30 days and a day 24 hours. Values near the limits
 * of PostgreSQL's type throw {@link CannotTell}.
 */
public record Interval(long months, long days, long micros) implements Comparable<Interval> {
  public static final long SECOND = 1_000_000;
  public static final long MINUTE = 60 * SECOND;
  public static final long HOUR = 60 * MINUTE;
  public static final long DAY = 24 * HOUR;
  public static final Interval ZERO = new Interval(0, 0, 0);

  private static final long MAX_DAYS = 10_000_000;
  private static final Pattern PART =
      Pattern.compile(
          "(?:(?<count>[-+]?\\d{1,9}(?:\\.\\d{1,6})?)(?: *(?<unit>[a-z]+)|$)"
              + "|(?<hours>[-+]?\\d{1,9}):(?<minutes>[0-5]\\d)"
              + "(?::(?<seconds>[0-5]\\d(?:\\.\\d{1,6})?))?)(?: +|$)");

  public Interval {
    CannotTell.unless(
        Math.abs(months * 30.0) + Math.abs((double) days) + Math.abs(micros / DAY) < MAX_DAYS,
        "a huge interval");
  }

  /** Reads counts with their units and a time of day, as in {@code 1 mon -2 days 03:00}. */
  public static Interval parse(String text) {
    String plain = Ascii.toLowerCase(text).replaceAll("^ +| +$", "");
    State.INVALID_DATETIME_FORMAT.raiseIf(
        !plain.startsWith("p")
            && !plain.contains("infinity")
            && plain.chars().noneMatch(Character::isDigit));
    State.INVALID_DATETIME_FORMAT.raiseIf(plain.matches("\\d+-\\d+-\\d+"));
    Interval sum = ZERO;
    Set<TimeField> given = EnumSet.noneOf(TimeField.class);
    Matcher part = PART.matcher(plain);
    for (int at = 0; at < plain.length(); at = part.end()) {
      CannotTell.unless(part.region(at, plain.length()).lookingAt(), "a rare form of interval");
      String count = part.group("count");
      String unit = part.group("unit");
      if (count == null) {
        // It would replace the fraction of a day that follows it.
        CannotTell.unless(
            part.end() == plain.length() && given.stream().allMatch(Interval::isCalendar),
            "a rare form of interval");
        sum = sum.plus(clock(part));
      } else {
        CannotTell.unless(!"ago".equals(unit), "a rare form of interval");
        TimeField field =
            TimeField.named(unit == null ? "second" : unit)
                .orElseThrow(() -> new SqlFailure(State.INVALID_DATETIME_FORMAT));
        CannotTell.unless(
            given.add(field)
                && (field.compareTo(TimeField.SECOND) >= 0 || part.group().equals(plain)),
            "a rare form of interval");
        sum = sum.plus(of(new BigDecimal(count), field));
      }
    }
    return sum;
  }

  public Interval plus(Interval other) {
    return new Interval(months + other.months, days + other.days, micros + other.micros);
  }

  public Interval negated() {
    return new Interval(-months, -days, -micros);
  }

  /** The length by which it is compared, in microseconds. */
  public long span() {
    return (months * 30 + days) * DAY + micros;
  }

  @Override
  public int compareTo(Interval other) {
    return Long.compare(span(), other.span());
  }

  /** As PostgreSQL writes it. */
  @Override
  public String toString() {
    List<String> parts = new ArrayList<>();
    long[] counts = {months / 12, months % 12, days};
    String[] units = {" year", " mon", " day"};
    String plus = "";
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] != 0) {
        parts.add((counts[i] > 0 ? plus : "") + counts[i] + units[i] + (counts[i] == 1 ? "" : "s"));
        plus = counts[i] < 0 ? "+" : "";
      }
    }
    if (micros != 0 || parts.isEmpty()) {
      long time = Math.abs(micros);
      String clock =
          String.format(
              Locale.ROOT,
              "%02d:%02d:%02d.%06d",
              time / HOUR,
              time / MINUTE % 60,
              time / SECOND % 60,
              time % SECOND);
      parts.add((micros < 0 ? "-" : plus) + clock.replaceFirst("\\.?0*$", ""));
    }
    return String.join(" ", parts);
  }

  private static boolean isCalendar(TimeField field) {
    return field.compareTo(TimeField.DAY) >= 0;
  }

  private static Interval clock(Matcher part) {
    String hours = part.group("hours");
    String seconds = part.group("seconds");
    Interval time =
        of(new BigDecimal(hours).abs(), TimeField.HOUR)
            .plus(of(new BigDecimal(part.group("minutes")), TimeField.MINUTE))
            .plus(of(new BigDecimal(seconds == null ? "0" : seconds), TimeField.SECOND));
    return hours.startsWith("-") ? time.negated() : time;
  }

  private static Interval of(BigDecimal count, TimeField field) {
    return switch (field) {
      case MICROSECOND -> new Interval(0, 0, times(count, 1));
      case MILLISECOND -> new Interval(0, 0, times(count, 1000));
      case SECOND -> new Interval(0, 0, times(count, SECOND));
      case MINUTE -> new Interval(0, 0, times(count, MINUTE));
      case HOUR -> new Interval(0, 0, times(count, HOUR));
      case DAY -> new Interval(0, count.longValue(), times(count.remainder(BigDecimal.ONE), DAY));
      case WEEK -> new Interval(0, times(count, 7), 0);
      case MONTH -> new Interval(times(count, 1), 0, 0);
      case YEAR -> new Interval(times(count, 12), 0, 0);
      case DECADE, CENTURY, MILLENNIUM -> throw new CannotTell("a rare form of interval");
      default -> throw new SqlFailure(State.INVALID_DATETIME_FORMAT);
    };
  }

  private static long times(BigDecimal count, long factor) {
    BigDecimal product = count.multiply(BigDecimal.valueOf(factor)).stripTrailingZeros();
    CannotTell.unless(
        product.scale() <= 0 && product.toBigInteger().bitLength() < 63, "a rare form of interval");
    return product.longValue();
  }
}
