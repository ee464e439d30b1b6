package dev.queryarena.graders.search.generate;

import dev.queryarena.graders.search.generate.Domain.Family;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.value.Interval;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The values from which one database is drawn. Each column gets only a few, so that duplicates,
 * ties and matches are common.
 */
final class ValuePool {
  /** What the values are like where no goal asks for others. */
  enum Tone {
    /** No NULLs and no awkward values. */
    PLAIN,
    /** Some of every kind, in shares left to chance. */
    MIXED,
    /** Values that ABS, ROUND, TRIM and LOWER all change. */
    RAGGED,
    /** Plain values, but numbers so large that the last digit of a factor counts. */
    LARGE,
    /** Plain values, with NaN and infinities among them. */
    NON_FINITE
  }

  private static final List<String> NUMERALS = List.of("1", "2", "10", "9", "0", "02", "-1");
  private static final List<ChronoUnit> PERIODS =
      List.of(ChronoUnit.HALF_DAYS, ChronoUnit.WEEKS, ChronoUnit.MONTHS, ChronoUnit.YEARS);
  private static final List<String> DATES = List.of("2024-01-01", "2024-01-02", "2023-12-31");

  private final Vocabulary words;
  private final RandomChoices random;
  private final Tone tone;
  private final int width;
  private final double nullShare;
  private final double constantShare;
  private final double awkwardShare;
  private final double extremeShare;

  /** If there are any, all text is one of these, which give the same string in either order. */
  private final List<String> fragments;

  private final Map<TableColumn, List<Object>> drawn = new HashMap<>();

  private final IdentityHashMap<Domain, @Nullable Object> unread = new IdentityHashMap<>();

  ValuePool(Vocabulary words, RandomChoices random, Tone tone) {
    boolean plain = tone != Tone.MIXED;
    this.tone = tone;
    this.words = words;
    this.random = random;
    this.width = plain ? random.oneOf(3, 8) : random.oneOf(1, 2, 2, 3, 3, 5, 8);
    this.nullShare = plain ? 0 : random.percent(0, 8, 20, 45);
    this.constantShare = random.percent(10, 35, 60);
    this.awkwardShare = plain ? 0 : random.percent(0, 0, 25, 60, 85);
    this.extremeShare = !plain && random.chance(0.06) ? 0.3 : 0;
    List<String> separators = List.copyOf(words.separators);
    this.fragments =
        plain || separators.isEmpty() || random.chance(0.75)
            ? List.of()
            : List.of("a", "a" + random.pick(separators) + "a");
  }

  @Nullable Object draw(Variable variable) {
    if (variable.isBlank() || (variable.nullable && random.chance(nullShare))) {
      return null;
    }
    return variable.read
        ? drawValue(variable)
        : unread.computeIfAbsent(variable.domain, ValuePool::simplest);
  }

  /** Null only if the domain is empty. */
  @Nullable Object drawValue(Variable variable) {
    List<Object> earlier = drawn.computeIfAbsent(variable.place, place -> new ArrayList<>());
    int index = random.nextInt(width);
    Object value = index < earlier.size() ? variable.domain.fit(earlier.get(index)) : null;
    if (value == null) {
      value = earlier.isEmpty() ? null : periodsFrom(random.pick(earlier), variable.domain);
      value = value == null ? invent(variable) : value;
      if (value != null && earlier.size() < width) {
        earlier.add(value);
      }
    }
    return value;
  }

  /** A value that the column need not have had before. */
  @Nullable Object invent(Variable variable) {
    Domain domain = variable.domain;
    for (int attempt = 0; attempt < 4; attempt++) {
      Object value = domain.fit(candidate(variable));
      if (value != null) {
        return value;
      }
    }
    if (!domain.isOrdered()) {
      return simplest(domain);
    }
    BigDecimal above = domain.unit().multiply(BigDecimal.valueOf(random.nextInt(4)));
    return clamped(domain, domain.min().add(above).max(domain.min()));
  }

  /** Now and then a moment that shares its hour on a dial, its weekday or its date with another. */
  private @Nullable Object periodsFrom(Object other, Domain domain) {
    if (tone != Tone.MIXED || !random.chance(0.15)) {
      return null;
    }
    LocalDateTime moment =
        other instanceof LocalDate day
            ? day.atStartOfDay()
            : other instanceof LocalDateTime at ? at : null;
    return moment == null
        ? null
        : domain.fit(moment.plus(random.oneOf(1, -1), random.pick(PERIODS)));
  }

  private @Nullable Object candidate(Variable variable) {
    Domain domain = variable.domain;
    List<?> spellings =
        domain.family() == Family.TEXT && domain.members().isEmpty()
            ? spellings(variable.place)
            : List.of();
    if (!spellings.isEmpty()) {
      return random.pick(spellings);
    }
    List<Object> constants = words.constants(variable.place);
    Type type = domain.type().type();
    if (!constants.isEmpty()
        && (type.isArray() || StructuredValues.isJson(type))
        && random.chance(0.85)) {
      StructuredValues built = new StructuredValues(constants, random);
      return type.isArray()
          ? built.array()
          : built.document(List.copyOf(words.jsonPaths.get(variable.place)));
    }
    List<?> special =
        tone == Tone.NON_FINITE
            ? StockValues.nonFinite(domain)
            : domain.family() == Family.TIMESTAMP ? words.zoneMoments : List.of();
    if (!special.isEmpty() && random.nextBoolean()) {
      return random.pick(special);
    }
    if (tone == Tone.LARGE && domain.type().type().isNumeric()) {
      return (long) random.nextInt(200, 1000);
    }
    if (tone == Tone.RAGGED && random.chance(0.9)) {
      List<?> ragged = StockValues.ragged(domain);
      return ragged.isEmpty() ? null : random.pick(ragged);
    }
    if (random.chance(constantShare)) {
      if (constants.isEmpty() && random.chance(0.3)) {
        constants = List.copyOf(words.constants.values());
      }
      if (!constants.isEmpty()) {
        return near(random.pick(constants), domain);
      }
    }
    List<?> stock = StockValues.ordinary(domain);
    if (random.chance(extremeShare)) {
      stock = StockValues.extreme(domain);
    } else if (random.chance(awkwardShare)) {
      stock = StockValues.awkward(domain);
    } else if (domain.family() != Family.CODED && domain.members().isEmpty()) {
      stock = stock.subList(0, Math.min(stock.size(), width + 1));
    }
    return stock.isEmpty() ? null : random.pick(stock);
  }

  /** A text column that a query casts must hold what the cast accepts. */
  private List<String> spellings(TableColumn place) {
    for (Type type : words.parsedAs.get(place)) {
      if (type.isNumeric()
          || (type.category() == Type.Category.DATETIME && !type.equals(Type.TIME))) {
        return type.isNumeric() ? NUMERALS : DATES;
      }
    }
    return fragments;
  }

  private @Nullable Object near(Object constant, Domain domain) {
    if (!domain.isOrdered()) {
      if (!(constant instanceof String text) || random.chance(0.6)) {
        return constant instanceof Interval ? null : constant;
      }
      return random.nextBoolean()
          ? PatternExamples.like(text, random)
          : random.pick(TextMoves.nearMisses(text));
    }
    boolean isCalendar = domain.family() == Family.DATE || domain.family() == Family.TIMESTAMP;
    if (isCalendar && constant instanceof Number number) {
      int year = number.intValue();
      return year > 1800 && year < 2200
          ? random.pick(List.of(LocalDate.of(year, 1, 1), LocalDate.of(year, 12, 31)))
          : null;
    }
    BigDecimal position = domain.position(constant);
    if (position == null || (isCalendar && !(constant instanceof Temporal))) {
      return null;
    }
    BigDecimal distance = random.nextBoolean() ? domain.step() : domain.unit();
    return position.add(distance.multiply(BigDecimal.valueOf(random.oneOf(0, 0, 0, 1, -1))));
  }

  private static @Nullable Object simplest(Domain domain) {
    for (Object value : StockValues.ordinary(domain)) {
      Object fitted = domain.fit(value);
      if (fitted != null) {
        return fitted;
      }
    }
    return domain.isOrdered() ? clamped(domain, domain.min()) : null;
  }

  /** The position, or the end of the axis that lies nearer to everyday values. */
  private static @Nullable Object clamped(Domain domain, BigDecimal position) {
    BigDecimal everyday = domain.position(StockValues.ordinary(domain).get(0));
    boolean endsBelow = everyday != null && domain.max().compareTo(everyday) <= 0;
    return domain.at(endsBelow ? domain.max() : position.min(domain.max()));
  }
}
