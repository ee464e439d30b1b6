package dev.queryarena.env.join;

import dev.queryarena.InputException;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * JoinGym's game on primitives, for training loops: {@link #reset} and {@link #step} allocate
 * nothing, and update one observation and one mask in place. Not thread-safe, but games can share
 * their queries. {@link JoinEnvironment} is the same game with immutable observations.
 *
 * <p>The observation has three parts: 1 at each of the query's join columns; the state of the plan,
 * again by column; and the selectivity of each slot's filters.
 */
public abstract sealed class JoinGame permits LeftDeepGame, BushyGame {
  /** JoinGym stops charging for a join at this multiple of the reference cost. */
  private static final double COST_CAP = 100;

  private final QueryTable table;
  private final JoinMode mode;
  private final JoinOptions options;
  private final boolean componentCosts;

  /** It stays blank if there is a screen, and then siblings share it. */
  private final float[] observation;

  private final @Nullable FloatBuffer screen;

  final boolean[] mask;

  /** Where the plan's state begins in the observation. */
  final int stateOffset;

  /** The first {@code legalCount} are the actions that the mask allows. */
  final int[] legal;

  int legalCount;

  /** The inputs of each join so far, as sets: left, right, left, right. */
  private final int[] joinInputs = new int[2 * JoinGraph.MAX_RELATIONS];

  private SplittableRandom random = new SplittableRandom();
  private int queryIndex;
  private JoinGraph graph;
  private double[] connectedRows;
  private boolean started;
  private int joinCount;
  private double referenceCost;
  private double costPerJoin;
  private double lastCardinality;
  private double cumulativeCardinality;

  JoinGame(List<JoinQuery> queries, JoinMode mode, JoinOptions options) {
    this(new QueryTable(queries, options), mode, options, null);
  }

  JoinGame(JoinGame sibling, @Nullable FloatBuffer screen) {
    this(sibling.table, sibling.mode, sibling.options, screen);
  }

  private JoinGame(
      QueryTable table, JoinMode mode, JoinOptions options, @Nullable FloatBuffer screen) {
    this.screen = screen;
    this.table = table;
    this.mode = mode;
    this.options = options;
    componentCosts = options.optimum().isPresent();
    graph = table.graphs[0];
    connectedRows = table.connectedRows[0];
    observation = screen == null ? table.blankObservation.clone() : table.blankObservation;
    int most = table.mostRelations;
    legal = new int[mode.bushy() ? most * (most - 1) / 2 : most];
    mask = new boolean[table.schema.actionCount(mode)];
    stateOffset = table.schema.columnCount();
  }

  public static JoinGame create(List<JoinQuery> queries, JoinMode mode) {
    return create(queries, mode, JoinOptions.UPSTREAM);
  }

  public static JoinGame create(List<JoinQuery> queries, JoinMode mode, JoinOptions options) {
    return mode.bushy()
        ? new BushyGame(queries, mode, options)
        : new LeftDeepGame(queries, mode, options);
  }

  /**
   * A new game with the same queries and rules, for the same thread. It shares this one's tables,
   * so a batch of thousands stays small.
   *
   * @param screen if given, observations are written there and not to {@link #observation}
   */
  public abstract JoinGame sibling(@Nullable FloatBuffer screen);

  /** The relations that a legal action would put in one tree. */
  abstract int joinedBy(int action);

  /** Sets up the legal actions of a new episode; the mask and the plan's state are clear. */
  abstract void begin(int queryIndex);

  /** Plays a legal action and returns its reward. */
  abstract double play(int action);

  /** Fixes the sequence of queries that {@link #reset()} draws. */
  public final void seed(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Starts an episode on a query drawn uniformly. */
  public final void reset() {
    reset(random.nextInt(table.graphs.length));
  }

  /** Starts an episode on the query at this place in the game's list. */
  public final void reset(int queryIndex) {
    referenceCost = table.referenceCost(queryIndex);
    this.queryIndex = queryIndex;
    graph = table.graphs[queryIndex];
    connectedRows = table.connectedRows[queryIndex];
    costPerJoin = referenceCost / (graph.size() - 1);
    started = true;
    joinCount = 0;
    lastCardinality = 0;
    cumulativeCardinality = 0;
    for (int i = 0; i < legalCount; i++) {
      mask[legal[i]] = false;
    }
    describeQuery();
    begin(queryIndex);
  }

  private void describeQuery() {
    if (screen == null) {
      Arrays.fill(observation, 0);
    } else {
      screen.put(0, observation);
    }
    for (int column : graph.columns().numbers) {
      show(column, 1);
    }
    for (int relation = 0; relation < graph.size(); relation++) {
      show(2 * stateOffset + graph.slot(relation), table.input(queryIndex, relation));
    }
  }

  final void show(int place, float value) {
    if (screen == null) {
      observation[place] = value;
    } else {
      screen.put(place, value);
    }
  }

  final JoinGraph graph() {
    return graph;
  }

  /**
   * Plays an action and returns its reward.
   *
   * @throws InputException if the mask forbids it; the episode is then as it was
   */
  public final double step(int action) {
    check(action);
    return play(action);
  }

  /** Throws what {@link #step} would, but plays nothing. */
  public final void check(int action) {
    if (action < 0 || action >= mask.length || !mask[action]) {
      throw refusal(action);
    }
  }

  /**
   * Reads the count that a legal action will need. A step mostly waits for that to come from
   * memory, so a batch that first asks for all its games' counts waits for several at once.
   */
  public final double preload(int action) {
    int set = joinedBy(action);
    return graph.isConnected(set) ? connectedRows[graph.indexOf(set)] : 0;
  }

  private InputException refusal(int action) {
    if (!started) {
      return new InputException("no episode is under way; call reset first");
    }
    if (terminated()) {
      return new InputException("the episode is over; call reset to start another");
    }
    return new InputException(
        "action " + action + " is not legal; the legal actions are " + legalActions());
  }

  /**
   * Records a join, whose rows become {@link #lastCardinality}, and returns its reward. The rows of
   * an input that is one relation need not be given.
   */
  final double join(int left, double leftRows, int right, double rightRows) {
    double rows =
        graph.isConnected(left | right)
            ? connectedRows[graph.indexOf(left | right)]
            : productRows(left, leftRows, right, rightRows);
    joinInputs[2 * joinCount] = left;
    joinInputs[2 * joinCount + 1] = right;
    joinCount++;
    lastCardinality = rows;
    cumulativeCardinality += Math.rint(rows);
    if (options.logCosts()) {
      return -Math.log1p(rows / referenceCost);
    }
    double cap = COST_CAP * referenceCost;
    return (costPerJoin - Math.min(rows, cap)) / cap;
  }

  private double productRows(int left, double leftRows, int right, double rightRows) {
    Cardinalities sizes = query().sizes();
    return componentCosts
        ? sizes.of(left | right)
        : sizes.upstreamRows(
            left | right,
            Integer.bitCount(left) == 1 ? sizes.of(left) : leftRows,
            Integer.bitCount(right) == 1 ? sizes.of(right) : rightRows);
  }

  /** 1 if the sets share a relation, else 0, with no branch for the processor to mispredict. */
  static int overlap(int set, int otherSet) {
    return -(set & otherSet) >>> 31;
  }

  /** The live observation: read or copy it, but do not write to it. */
  public final float[] observation() {
    return observation;
  }

  /** The live mask, true at each legal action: read or copy it, but do not write to it. */
  public final boolean[] mask() {
    return mask;
  }

  public final int legalCount() {
    return legalCount;
  }

  /** One of the {@link #legalCount} legal actions, in an order that equal episodes share. */
  public final int legalAction(int index) {
    return legal[index];
  }

  /** The legal actions in ascending order, in a new list. */
  public final List<Integer> legalActions() {
    return Arrays.stream(legal, 0, legalCount).sorted().boxed().toList();
  }

  /** Whether the plan is complete. It also holds before the first reset. */
  public final boolean terminated() {
    return legalCount == 0;
  }

  /** The query being played. */
  public final JoinQuery query() {
    return table.queries.get(queryIndex);
  }

  /** The rows of the last join; 0 before the first. */
  public final double lastCardinality() {
    return lastCardinality;
  }

  /** JoinGym's {@code log_cardinality}: negative infinity for no join or an empty one. */
  public final double logCardinality() {
    return Math.log(lastCardinality);
  }

  /** The rows of all joins so far. */
  public final double cumulativeCardinality() {
    return cumulativeCardinality;
  }

  /** The M that scales this episode's rewards: JoinGym's {@code min_plan_cost}. */
  public final double referenceCost() {
    return referenceCost;
  }

  /** The finished plan. */
  public final JoinPlan plan() {
    if (!started || !terminated()) {
      throw new InputException("the actions end before all relations are joined");
    }
    JoinPlan[] treeByFirst = new JoinPlan[graph.size()];
    Arrays.setAll(treeByFirst, JoinPlan::leaf);
    for (int i = 0; i < joinCount; i++) {
      int left = JoinGraph.first(joinInputs[2 * i]);
      int right = JoinGraph.first(joinInputs[2 * i + 1]);
      treeByFirst[Math.min(left, right)] = treeByFirst[left].join(treeByFirst[right]);
    }
    return treeByFirst[0];
  }

  /** The place of a query in the game's list, for {@link #reset(int)}. */
  public final int indexOf(String queryId) {
    return table.indexOf(queryId);
  }

  public final List<JoinQuery> queries() {
    return table.queries;
  }

  public final JoinMode mode() {
    return mode;
  }

  public final int actionCount() {
    return mask.length;
  }

  /** No value of any observation is lower. */
  public final float observationLow() {
    return -1;
  }

  /** No value of any observation is higher. A bushy plan labels up to one tree for each pair. */
  public final float observationHigh() {
    int mostTrees = table.mostRelations / 2;
    return mode.bushy() ? mostTrees : 1;
  }
}
