package dev.queryarena.sql.eval;

import static dev.queryarena.sql.value.Interval.DAY;
import static dev.queryarena.sql.value.Interval.HOUR;
import static dev.queryarena.sql.value.Interval.MINUTE;
import static dev.queryarena.sql.value.Interval.SECOND;

import dev.queryarena.sql.value.CannotTell;
import dev.queryarena.sql.value.Interval;
import dev.queryarena.sql.value.TimeField;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The fields of dates, times and intervals: EXTRACT, date_trunc and to_char. */
final class TimeParts {
  private static final Pattern FORMAT_PART =
      Pattern.compile(
          "YYYY|yyyy|IYYY|HH24|hh24|DDD|DD(?!D)|dd(?!d)|MM|mm|MI|mi|SS(?!S)|ss(?!s)|IW|Q"
              + "|YY(?!Y)|Month|Mon|[-/:., _]");

  private TimeParts() {}

  static BigDecimal extract(String unit, Object value) {
    TimeField field = field(unit);
    if (field == TimeField.EPOCH) {
      long micros =
          value instanceof Interval span
              ? span.span() + span.months() / 12 * (5 * DAY + DAY / 4)
              : TimeFunctions.micros(value);
      return value instanceof LocalDate
          ? BigDecimal.valueOf(micros / SECOND)
          : BigDecimal.valueOf(micros, 6);
    } else if (!isOfClock(unit)) {
      CannotTell.unless(!(value instanceof LocalTime), "a field that a time lacks");
      return BigDecimal.valueOf(
          value instanceof Interval span
              ? ofInterval(field, span)
              : ofDate(field, TimeFunctions.moment(value).toLocalDate()));
    }
    CannotTell.unless(!(value instanceof LocalDate), "a field that a date lacks");
    long micros =
        value instanceof Interval span
            ? span.micros()
            : Math.floorMod(TimeFunctions.micros(value), DAY);
    return switch (field) {
      case HOUR -> BigDecimal.valueOf(micros / HOUR);
      case MINUTE -> BigDecimal.valueOf(micros / MINUTE % 60);
      case SECOND -> BigDecimal.valueOf(micros % MINUTE, 6);
      default -> BigDecimal.valueOf(micros % MINUTE, field == TimeField.MILLISECOND ? 3 : 0);
    };
  }

  /** date_part, which adds up a fraction in floating point, each field in its own way. */
  static double approximate(String unit, Object value) {
    BigDecimal exact = extract(unit, value instanceof LocalDate date ? date.atStartOfDay() : value);
    CannotTell.unless(exact.stripTrailingZeros().scale() <= 0, "a fraction in date_part");
    return exact.doubleValue();
  }

  static boolean isOfClock(String unit) {
    return field(unit).compareTo(TimeField.DAY) < 0;
  }

  static LocalDateTime truncate(String unit, LocalDateTime moment) {
    LocalDate day = moment.toLocalDate();
    return switch (field(unit)) {
      case YEAR -> day.withDayOfYear(1).atStartOfDay();
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay();
      case MONTH -> day.withDayOfMonth(1).atStartOfDay();
      case WEEK -> day.with(DayOfWeek.MONDAY).atStartOfDay();
      case DAY -> day.atStartOfDay();
      case HOUR -> moment.truncatedTo(ChronoUnit.HOURS);
      case MINUTE -> moment.truncatedTo(ChronoUnit.MINUTES);
      case SECOND -> moment.truncatedTo(ChronoUnit.SECONDS);
      default -> throw new CannotTell("a rare unit of time");
    };
  }

  static @Nullable String format(Arguments a) {
    String format = a.text(1);
    StringBuilder out = new StringBuilder();
    Matcher part = FORMAT_PART.matcher(format);
    for (int at = 0; at < format.length(); at = part.end()) {
      CannotTell.unless(part.region(at, format.length()).lookingAt(), "a rare format of a date");
      out.append(formatted(part.group(), a.moment(0)));
    }
    return format.isEmpty() ? null : out.toString();
  }

  private static String formatted(String part, LocalDateTime moment) {
    String month = TextFunctions.capital(moment.getMonth().name());
    return switch (part) {
      case "YYYY", "yyyy" -> digits("year", moment, 4);
      case "YY" -> digits("year", moment, 4).substring(2);
      case "IYYY" -> digits("isoyear", moment, 4);
      case "Q" -> digits("quarter", moment, 1);
      case "MM", "mm" -> digits("month", moment, 2);
      case "Month" -> TextFunctions.padded(month, 9, " ", false);
      case "Mon" -> month.substring(0, 3);
      case "IW" -> digits("week", moment, 2);
      case "DDD" -> digits("doy", moment, 3);
      case "DD", "dd" -> digits("day", moment, 2);
      case "HH24", "hh24" -> digits("hour", moment, 2);
      case "MI", "mi" -> digits("minute", moment, 2);
      case "SS", "ss" -> digits("second", moment, 2);
      default -> part;
    };
  }

  private static String digits(String unit, LocalDateTime moment, int count) {
    return TextFunctions.padded(String.valueOf(extract(unit, moment).intValue()), count, "0", true);
  }

  private static TimeField field(String unit) {
    return TimeField.named(unit).orElseThrow(() -> new CannotTell("a rare unit of time"));
  }

  private static long ofInterval(TimeField field, Interval span) {
    return switch (field) {
      case YEAR -> span.months() / 12;
      case MONTH -> span.months() % 12;
      case DAY -> span.days();
      default -> throw new CannotTell("a rare unit of time");
    };
  }

  private static long ofDate(TimeField field, LocalDate date) {
    return switch (field) {
      case MILLENNIUM -> (date.getYear() + 999) / 1000;
      case CENTURY -> (date.getYear() + 99) / 100;
      case DECADE -> date.getYear() / 10;
      case YEAR -> date.getYear();
      case ISOYEAR -> date.get(IsoFields.WEEK_BASED_YEAR);
      case QUARTER -> date.get(IsoFields.QUARTER_OF_YEAR);
      case MONTH -> date.getMonthValue();
      case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DOY -> date.getDayOfYear();
      case DOW -> date.getDayOfWeek().getValue() % 7;
      case ISODOW -> date.getDayOfWeek().getValue();
      default -> date.getDayOfMonth();
    };
  }
}
