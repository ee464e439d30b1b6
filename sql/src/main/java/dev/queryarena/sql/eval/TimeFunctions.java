package dev.queryarena.sql.eval;

import static dev.queryarena.sql.value.Interval.DAY;
import static dev.queryarena.sql.value.Interval.HOUR;
import static dev.queryarena.sql.value.Interval.MINUTE;
import static dev.queryarena.sql.value.Interval.SECOND;
import static dev.queryarena.sql.value.SqlFailure.State.DIVISION_BY_ZERO;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.MICROS;

import dev.queryarena.schema.ColumnType.Kind;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.function.Routine;
import dev.queryarena.sql.function.TextInput;
import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.zone.ZoneRulesProvider;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic on dates, times and intervals, for the years 1 to 9999 and a session in UTC. */
final class TimeFunctions {
  /** The past of other zones is still corrected now and then, so two copies of it may differ. */
  static final Set<String> SETTLED_ZONES =
      Set.of(
          "UTC",
          "GMT",
          "Etc/UTC",
          "America/New_York",
          "America/Chicago",
          "America/Denver",
          "America/Los_Angeles",
          "America/Toronto",
          "America/Sao_Paulo",
          "Europe/London",
          "Europe/Paris",
          "Europe/Berlin",
          "Europe/Madrid",
          "Asia/Kolkata",
          "Asia/Tokyo",
          "Australia/Sydney");

  private TimeFunctions() {}

  /** For a call whose argument for a zone, if it has one, is this constant. */
  static void requireSettledZone(Routine routine, @Nullable Object zone) {
    boolean zoned =
        routine.is("timezone") || (routine.is("date_trunc") && routine.parameters().size() > 2);
    CannotTell.unless(
        !zoned || (zone != null && SETTLED_ZONES.contains(zone)), "the rules of a time zone");
  }

  static @Nullable Implementation of(Routine routine) {
    List<Type> types = routine.parameters();
    boolean zoned = routine.result().kind() == Kind.TIMESTAMPTZ;
    return switch (routine.name()) {
      case "+" -> a -> add(a.get(0), a.get(1));
      case "-" -> a -> a.count() == 1 ? a.interval(0).negated() : subtract(a.get(0), a.get(1));
      case "*" -> {
        int span = types.indexOf(Type.INTERVAL);
        yield a -> scaled(a.interval(span), part -> part * a.real(1 - span));
      }
      case "/" -> a -> divide(a.interval(0), a.real(1));
      case "age" -> types.size() == 1 ? null : a -> age(a.moment(0), a.moment(1));
      case "isfinite" -> a -> true;
      case "extract" -> a -> TimeParts.extract(a.text(0), a.get(1));
      case "date_part" -> a -> TimeParts.approximate(a.text(0), a.get(1));
      case "date_trunc" -> types.contains(Type.INTERVAL) ? null : TimeFunctions::truncate;
      case "to_char" -> types.contains(Type.INTERVAL) ? null : a -> TimeParts.format(a);
      case "to_date" -> TimeFunctions::toDate;
      case "make_date" -> TimeFunctions::makeDate;
      case "make_interval" -> TimeFunctions::makeInterval;
      case "timezone" ->
          !types.get(0).equals(Type.TEXT)
              ? null
              : a -> zoned ? fromZone(a.moment(1), a.text(0)) : toZone(a.moment(1), a.text(0));
      default -> null;
    };
  }

  /** A timestamp, or a date's midnight. */
  static LocalDateTime moment(Object value) {
    return value instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) value;
  }

  /** Since midnight for a time, and otherwise since 1970. */
  static long micros(Object value) {
    if (value instanceof LocalTime time) {
      return time.getLong(ChronoField.MICRO_OF_DAY);
    }
    LocalDateTime moment = moment(value);
    return moment.toEpochSecond(UTC) * SECOND + moment.get(ChronoField.MICRO_OF_SECOND);
  }

  static <T> T checked(T value) {
    if (value instanceof Temporal time && time.isSupported(ChronoField.YEAR)) {
      int year = time.get(ChronoField.YEAR);
      CannotTell.unless(year >= 1 && year <= 9999, "a distant date");
    }
    return value;
  }

  static Object add(Object a, Object b) {
    if (b instanceof LocalDate || (a instanceof Interval && !(b instanceof Interval))) {
      return add(b, a);
    } else if (b instanceof Long days) {
      return checked(((LocalDate) a).plusDays(days));
    } else if (b instanceof LocalTime time) {
      return ((LocalDate) a).atTime(time);
    }
    Interval span = (Interval) b;
    if (a instanceof Interval other) {
      return other.plus(span);
    } else if (a instanceof LocalTime time) {
      return time.plus(span.micros(), MICROS);
    }
    LocalDateTime day = checked(checked(moment(a).plusMonths(span.months())).plusDays(span.days()));
    return checked(day.plus(span.micros(), MICROS));
  }

  static Interval divide(Interval span, double divisor) {
    DIVISION_BY_ZERO.raiseIf(divisor == 0);
    return scaled(span, part -> part / divisor);
  }

  private static Object subtract(Object a, Object b) {
    if (b instanceof Long days) {
      return add(a, -days);
    } else if (b instanceof Interval span) {
      return add(a, span.negated());
    } else if (b instanceof LocalDate date) {
      return ChronoUnit.DAYS.between(date, (LocalDate) a);
    }
    long gap = micros(a) - micros(b);
    return new Interval(0, gap / DAY, gap % DAY);
  }

  /** Fractions of months and days spill downwards, as in PostgreSQL's {@code interval_mul}. */
  private static Interval scaled(Interval span, DoubleUnaryOperator scale) {
    double months = scale.applyAsDouble((double) span.months());
    double days = scale.applyAsDouble((double) span.days());
    double micros = scale.applyAsDouble((double) span.micros());
    CannotTell.unless(
        Math.abs(months) + Math.abs(days) + Math.abs(micros) / DAY < 1e7, "a huge interval");
    double spareDays = toMicros(months % 1 * 30);
    double seconds = toMicros((days % 1 + spareDays - (long) spareDays) * 86_400);
    long wholeDays = (long) (seconds / 86_400);
    return new Interval(
        (long) months,
        (long) days + wholeDays + (long) spareDays,
        (long) Math.rint(micros + (seconds - wholeDays * 86_400.0) * SECOND));
  }

  private static double toMicros(double value) {
    return Math.rint(value * SECOND) / SECOND;
  }

  /** Field by field; days are borrowed from the month of the earlier moment. */
  static Interval age(LocalDateTime later, LocalDateTime earlier) {
    if (later.isBefore(earlier)) {
      return age(/* later= */ earlier, /* earlier= */ later).negated();
    }
    long micros = micros(later.toLocalTime()) - micros(earlier.toLocalTime());
    long days = later.getDayOfMonth() - earlier.getDayOfMonth() + Math.floorDiv(micros, DAY);
    long months =
        later.getLong(ChronoField.PROLEPTIC_MONTH) - earlier.getLong(ChronoField.PROLEPTIC_MONTH);
    return days < 0
        ? new Interval(
            months - 1, days + earlier.toLocalDate().lengthOfMonth(), Math.floorMod(micros, DAY))
        : new Interval(months, days, Math.floorMod(micros, DAY));
  }

  private static LocalDateTime truncate(Arguments a) {
    if (a.count() == 2) {
      return TimeParts.truncate(a.text(0), a.moment(1));
    }
    LocalDateTime local = toZone(a.moment(1), a.text(2));
    LocalDateTime start = TimeParts.truncate(a.text(0), local);
    // Below a day, the moment keeps its offset.
    return TimeParts.isOfClock(a.text(0))
        ? a.moment(1).minus(MICROS.between(start, local), MICROS)
        : fromZone(start, a.text(2));
  }

  private static Object toDate(Arguments a) {
    CannotTell.unless(
        a.text(1).equalsIgnoreCase("YYYY-MM-DD")
            && a.text(0).matches("[1-9]\\d{3}(-(?!00)\\d\\d){2}"),
        "a rare format of a date");
    return TextInput.value(Type.DATE, a.text(0));
  }

  private static Object makeDate(Arguments a) {
    CannotTell.unless(a.whole(0) >= 1000, "a distant date");
    return TextInput.value(Type.DATE, a.whole(0) + "-" + a.whole(1) + "-" + a.whole(2));
  }

  private static Interval makeInterval(Arguments a) {
    CannotTell.unless(Math.abs(a.real(6)) < 1e9, "a huge interval");
    return new Interval(
        a.whole(0) * 12 + a.whole(1),
        a.whole(2) * 7 + a.whole(3),
        a.whole(4) * HOUR + a.whole(5) * MINUTE + (long) Math.rint(a.real(6) * SECOND));
  }

  private static LocalDateTime toZone(LocalDateTime instant, String name) {
    return LocalDateTime.ofInstant(instant.toInstant(UTC), zone(name, instant));
  }

  /** A time that the clocks skip or repeat is taken for the later of its two readings. */
  private static LocalDateTime fromZone(LocalDateTime local, String name) {
    return LocalDateTime.ofInstant(
        local.atZone(zone(name, local)).withLaterOffsetAtOverlap().toInstant(), UTC);
  }

  /**
   * Java and the server each have their own copy of the zones' rules. These are built differently
   * for the distant past, and one may lack a change since the year in which Java's was published.
   */
  private static ZoneId zone(String name, LocalDateTime when) {
    if (name.equalsIgnoreCase("UTC") || name.equalsIgnoreCase("GMT")) {
      return UTC;
    }
    CannotTell.unless(
        name.contains("/")
            && !name.startsWith("SystemV")
            && ZoneRulesProvider.getAvailableZoneIds().contains(name)
            && when.getYear() >= 1980
            && when.getYear() < Zones.PUBLISHED,
        "the rules of a time zone");
    return ZoneId.of(name);
  }

  /** Reading the rules takes a while, and few queries need them. */
  private static final class Zones {
    static final int PUBLISHED =
        Integer.parseInt(ZoneRulesProvider.getVersions("UTC").lastKey().substring(0, 4));
  }
}
