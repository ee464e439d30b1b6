package dev.queryarena.graders.search.generate;

import com.google.common.collect.Multiset;
import dev.queryarena.graders.search.generate.Aim.Mode;
import dev.queryarena.graders.search.generate.Goal.Priority;
import dev.queryarena.graders.search.generate.RowCopier.Handle;
import dev.queryarena.graders.search.generate.ValuePool.Tone;
import dev.queryarena.schema.Snapshot;
import dev.queryarena.sql.eval.Answer;
import dev.queryarena.sql.eval.Evaluator;
import dev.queryarena.sql.model.Limit;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.With;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Endless series of valid databases that are likely to tell some queries apart. The same schema,
 * queries and index give the same database. Thread-safe.
 */
public final class DatabaseGenerator {
  /** The most rows that are planted, unless the aim is a larger threshold. */
  private static final int CAPACITY = 400;

  private static final int MAX_CAPACITY = 3 * QuerySurvey.MAX_THRESHOLD;

  /** A draft with more rows than this gets no further plantings. */
  private static final int CROWDED = 60;

  /** Most differences show on the small databases before this one. */
  private static final int FIRST_ROOMY = 60;

  /** So many of a series have NaN and infinities, most of which only an engine can run. */
  private static final int NON_FINITE = 12;

  private static final int AIMED_DATABASES = 24;
  private static final int MAX_AIMS_PER_DATABASE = 12;
  private static final int MAX_COSTLY_AIMS = 6;
  private static final int MAX_CROSSINGS = 12;
  private static final long STEPS_OF_A_CROSSING = 2_000_000;
  private static final int TRIES_OF_A_CHANGE = 3;

  /**
   * How often the boundary of a sum or average is tried again, since the solver often misses it.
   */
  private static final int RETRIES = 4;

  private static final int MAX_RETRIES = 16;
  private static final List<Mode> MODES = List.of(Mode.values());

  private final Constraints constraints;
  private final List<QuerySurvey> surveys;

  private final Set<TableColumn> read = new HashSet<>();
  private final List<QuerySurvey.Edge> edges = new ArrayList<>();
  private final Vocabulary vocabulary = new Vocabulary();
  private final List<Target> targets = new ArrayList<>();

  /** The targets that some query lacks, where queries most likely part ways. */
  private final List<Target> disputed = new ArrayList<>();

  public DatabaseGenerator(Constraints constraints, List<QuerySurvey> surveys) {
    this.constraints = constraints;
    this.surveys = List.copyOf(surveys);
    List<Multiset<String>> signatures = surveys.stream().map(QuerySurvey::signatures).toList();
    for (QuerySurvey survey : surveys) {
      vocabulary.addAll(survey.vocabulary);
      read.addAll(survey.read);
      edges.addAll(survey.edges);
      for (Target target : survey.targets) {
        targets.add(target);
        if (signatures.stream().map(each -> each.count(target.signature())).distinct().count()
            > 1) {
          disputed.add(target);
        }
      }
    }
  }

  /** A mixed series, simple databases first, for a search. */
  public Snapshot database(int index) {
    if (index == 1) {
      return Snapshot.empty(constraints.schema());
    }
    int turn = index / 6;
    return switch (index % 6) {
      case 0, 3 -> aimed(index, aim(disputed.isEmpty() ? targets : disputed, index / 3));
      case 2 -> aimed(index, aim(targets, turn));
      case 4 -> turn % 2 == 1 && turn < 2 * NON_FINITE ? nonFinite(index) : scattered(index);
      default -> crowded(index, 1 + turn % 3);
    };
  }

  /** A database of plain values from which one of the queries should make a row. */
  public Snapshot witness(int seed) {
    return witness(seed, Tone.PLAIN);
  }

  private Snapshot witness(int seed, Tone tone) {
    return build(seed, CAPACITY + 3 * rowsNeeded(), tone, draft -> plant(draft, null, 0));
  }

  /** Like {@link #witness(int)}, of values that any tidying of the result would change. */
  public Snapshot ragged(int seed) {
    return witness(seed, Tone.RAGGED);
  }

  /** Like {@link #witness(int)}, with NaN and infinities wherever a column can hold them. */
  public Snapshot nonFinite(int seed) {
    return witness(seed, Tone.NON_FINITE);
  }

  /** The largest group or offset without which a query returns nothing. */
  public int rowsNeeded() {
    return targets.stream()
        .flatMap(target -> target.thresholds().stream())
        .mapToInt(threshold -> (int) threshold.needed())
        .max()
        .orElse(0);
  }

  /** A series in which each database has many aims, for a small suite. */
  public Snapshot dense(int index) {
    return index % 8 == 7 ? scattered(-index) : crowded(-index, 2 + index % 3);
  }

  /** Databases that aim at every condition and limit, other than a costly LIMIT at the very end. */
  public List<Snapshot> aimedAtAll() {
    List<Target> chosen = new ArrayList<>();
    Set<String> known = new HashSet<>();
    for (QuerySurvey survey : surveys) {
      // A query may repeat a condition in a subquery or a branch, and lose either copy.
      survey.targets.stream()
          // A window's average is easier to hit than that of a correlated subquery.
          .filter(t -> t.blended() || !known.contains(t.signature()))
          .filter(t -> !(t.isCostly() && t.isFinalLimit()))
          .forEach(chosen::add);
      known.addAll(survey.signatures());
    }
    return aimedAt(chosen, 1);
  }

  /**
   * Databases that aim at what the last query brings, and at what it has lost.
   *
   * @param known the queries whose targets need no more databases, the original first
   */
  public List<Snapshot> aimedAtChanges(List<QuerySurvey> known) {
    return aimedAt(changes(known).filter(target -> !target.isLarge()).toList(), TRIES_OF_A_CHANGE);
  }

  /** The same for thresholds of many hundred rows. Each is made when it is asked for. */
  public List<Supplier<Snapshot>> largeAimedAtChanges(List<QuerySurvey> known) {
    return crossings(changes(known).filter(Target::isLarge).toList(), 0);
  }

  private Stream<Target> changes(List<QuerySurvey> known) {
    return Changes.of(surveys.get(surveys.size() - 1), known);
  }

  /** As long as there are few aims, each gets so many databases. */
  private List<Snapshot> aimedAt(List<Target> chosen, int tries) {
    List<Aim> cheap = new ArrayList<>();
    for (Target target : chosen) {
      if (!target.isCostly()) {
        MODES.forEach(mode -> cheap.add(new Aim(target, mode)));
      }
    }
    int count = Math.min(tries * cheap.size(), AIMED_DATABASES);
    List<Snapshot> databases = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      List<Aim> aims = new ArrayList<>();
      for (int j = i % cheap.size();
          j < cheap.size() && aims.size() < MAX_AIMS_PER_DATABASE;
          j += count) {
        aims.add(cheap.get(j));
      }
      databases.add(build(i, CAPACITY, Tone.PLAIN, d -> aims.forEach(aim -> plantTwice(d, aim))));
    }
    if (cheap.size() > MODES.size()) {
      // Some mistakes show only when rows from both sides of several conditions meet.
      databases.add(
          build(
              count,
              CAPACITY,
              Tone.PLAIN,
              d -> cheap.stream().limit(MAX_AIMS_PER_DATABASE).forEach(aim -> plant(d, aim, 0))));
    }
    List<Aim> elusive =
        cheap.stream().filter(aim -> aim.target().blended() && aim.mode().tight).toList();
    for (int i = 0; i < Math.min(RETRIES * elusive.size(), MAX_RETRIES); i++) {
      Aim aim = elusive.get(i % elusive.size());
      Tone tone = i / elusive.size() % 2 == 0 ? Tone.PLAIN : Tone.LARGE;
      databases.add(build(databases.size(), CAPACITY, tone, d -> plant(d, aim, 0)));
    }
    crossings(chosen, databases.size()).forEach(each -> databases.add(each.get()));
    return databases;
  }

  private List<Supplier<Snapshot>> crossings(List<Target> chosen, int firstSeed) {
    List<Supplier<Snapshot>> databases = new ArrayList<>();
    for (Target target : chosen) {
      for (Mode mode : List.of(Mode.JUST_FAILS, Mode.JUST_HOLDS, Mode.FAILS)) {
        int seed = firstSeed + databases.size();
        if (target.isCostly() && databases.size() < MAX_COSTLY_AIMS) {
          databases.add(() -> crossing(seed, new Aim(target, mode)));
        }
      }
    }
    return databases;
  }

  /**
   * Copies may get in each other's way, so a result that falls short of its LIMIT is tried again.
   */
  private Snapshot crossing(int seed, Aim aim) {
    Target target = aim.target();
    int tries = target.isFinalLimit() && aim.mode() == Mode.JUST_FAILS ? MAX_CROSSINGS : 1;
    for (int attempt = 1; ; attempt++) {
      boolean apart = attempt % 2 == 0;
      Snapshot database =
          build(
              seed + 1000 * (attempt - 1),
              capacity(aim),
              Tone.PLAIN,
              draft -> {
                draft.copiesApart = apart;
                plant(draft, aim, 0);
              });
      if (attempt == tries || !fallsShort(target, database)) {
        return database;
      }
    }
  }

  private boolean fallsShort(Target limit, Snapshot database) {
    Evaluator evaluator = SearchForm.evaluator(constraints.schema()).withSteps(STEPS_OF_A_CROSSING);
    return evaluator.compile(unlimited(limit.survey().model)).run(database)
            instanceof Answer.Rows all
        && all.rows().size() <= limit.largestThreshold();
  }

  private static Relation unlimited(Relation query) {
    if (query instanceof With with) {
      return new With(with.ctes(), unlimited(with.body()));
    }
    return query instanceof Select select ? select.withLimit(Limit.NONE) : query;
  }

  /** Every target in the first mode, then every target in the next. */
  private static @Nullable Aim aim(List<Target> choices, int turn) {
    if (choices.isEmpty()) {
      return null;
    }
    Target target = choices.get(turn % choices.size());
    int round = turn / choices.size();
    boolean isSpent = target.isCostly() && round > 2 * MODES.size();
    return isSpent ? null : new Aim(target, MODES.get(round % MODES.size()));
  }

  private Snapshot aimed(int seed, @Nullable Aim aim) {
    int capacity = capacity(aim);
    return build(
        seed,
        capacity,
        seed < 6 || capacity > CAPACITY ? Tone.PLAIN : Tone.MIXED,
        draft -> {
          plant(draft, aim, 0);
          if (seed == 0 || draft.random.chance(0.4)) {
            plant(draft, null, draft.random.percent(0, 50, 100));
          }
          if (draft.random.chance(0.3)) {
            echo(draft);
          }
        });
  }

  private Snapshot crowded(int seed, int plantings) {
    return build(
        seed,
        CAPACITY,
        Tone.MIXED,
        draft -> {
          RandomChoices random = draft.random;
          plant(draft, null, random.percent(0, 0, 30));
          for (int i = 1; i < plantings && draft.rows.size() < CROWDED; i++) {
            plant(draft, anyCheapAim(random), random.percent(0, 0, 30, 60));
          }
          for (int i = random.nextInt(3); i > 0; i--) {
            echo(draft);
          }
          if (random.chance(0.4)) {
            loosenCell(draft);
          }
          if (random.chance(0.4)) {
            scatter(draft, 2);
          }
        });
  }

  private Snapshot scattered(int seed) {
    return build(
        seed,
        CAPACITY,
        Tone.MIXED,
        draft -> scatter(draft, draft.roomy ? 30 : draft.random.oneOf(2, 3, 5, 8)));
  }

  /** A database that crosses a huge threshold with so many repetitions of a planted row. */
  Optional<Series> series(int seed, Aim aim, long repetitions, long shown) {
    DraftDatabase draft = new DraftDatabase(constraints, read, CAPACITY, new RandomChoices(seed));
    plant(draft, aim, 0);
    return Series.of(draft, complete(draft, Tone.PLAIN), repetitions, shown);
  }

  private Snapshot build(int seed, int capacity, Tone tone, Consumer<DraftDatabase> filler) {
    RandomChoices random = new RandomChoices(seed);
    DraftDatabase draft = new DraftDatabase(constraints, read, capacity, random);
    draft.roomy = seed >= FIRST_ROOMY && random.chance(0.15);
    draft.patient = seed < FIRST_ROOMY || draft.roomy;
    filler.accept(draft);
    return complete(draft, tone == Tone.MIXED && random.chance(0.15) ? Tone.PLAIN : tone);
  }

  private Snapshot complete(DraftDatabase draft, Tone tone) {
    return new DraftCompletion(draft, new ValuePool(vocabulary, draft.random, tone)).finish(edges);
  }

  private void plant(DraftDatabase draft, @Nullable Aim aim, double reuse) {
    QuerySurvey survey = aim == null ? draft.random.pick(surveys) : aim.target().survey();
    new RowPlanter(draft, survey, aim, reuse).plant(survey.root, true);
  }

  /** One planting may go astray, at an outer join for one, and a fast suite gets no second try. */
  private void plantTwice(DraftDatabase draft, Aim aim) {
    plant(draft, aim, 0);
    if (aim.target().thresholds().isEmpty() && draft.rows.size() < CROWDED / 4) {
      plant(draft, aim, 0);
    }
  }

  private @Nullable Aim anyCheapAim(RandomChoices random) {
    if (targets.isEmpty() || random.chance(0.25)) {
      return null;
    }
    Target target = random.pick(disputed.isEmpty() || random.nextBoolean() ? targets : disputed);
    return target.isCostly() ? null : new Aim(target, random.pick(MODES));
  }

  private int capacity(@Nullable Aim aim) {
    int threshold = aim == null ? 0 : (int) aim.target().largestThreshold();
    return threshold <= Target.COSTLY_THRESHOLD
        ? CAPACITY
        : CAPACITY + Math.min(12 * threshold, MAX_CAPACITY);
  }

  /** Copies a row, so that a join fans out; sometimes the copy just misses one condition. */
  private static void echo(DraftDatabase draft) {
    RandomChoices random = draft.random;
    if (draft.rows.isEmpty() || draft.rows.size() > CROWDED) {
      return;
    }
    int goals = draft.goals.size();
    Handle handle = new Handle(random.pick(draft.rows), List.of());
    new RowCopier(draft, DraftDatabase.Mark.START, List.of())
        .multiply(List.of(handle), List.of(), random.oneOf(1, 1, 2));
    if (draft.goals.size() > goals && random.chance(0.4)) {
      int index = random.nextInt(goals, draft.goals.size());
      Goal goal = draft.goals.get(index);
      draft.goals.set(index, new Goal(goal.condition(), !goal.truth(), Priority.PATH, true));
    }
  }

  /** Frees one cell from its join and its goals. */
  private void loosenCell(DraftDatabase draft) {
    if (!draft.rows.isEmpty()) {
      DraftRow row = draft.random.pick(draft.rows);
      List<TableColumn> places = new ArrayList<>();
      for (int column = 0; column < row.cells.length; column++) {
        places.add(new TableColumn(row.table, column));
      }
      places.retainAll(read);
      if (!places.isEmpty()) {
        TableColumn place = draft.random.pick(places);
        row.cells[place.column()] = draft.newVariable(place);
      }
    }
  }

  /** Adds rows that are steered by nothing but their pool. */
  private void scatter(DraftDatabase draft, int mostPerTable) {
    for (int table : surveys.stream().flatMap(s -> s.tables.stream()).distinct().toList()) {
      for (int i = draft.random.nextInt(mostPerTable + 1); i > 0; i--) {
        draft.addRow(table, List.of());
      }
    }
  }
}
