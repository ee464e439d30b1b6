package dev.queryarena.env.join;

import com.google.common.base.CharMatcher;
import dev.queryarena.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A connected join graph, with its connected sets of relations numbered. A set of relations is a
 * bitmask over their positions. Immutable, and shared by the queries of a template.
 */
public final class JoinGraph {
  /** Exact optima, and the list of cardinalities itself, grow exponentially with the relations. */
  public static final int MAX_RELATIONS = 20;

  private static final int HALF = MAX_RELATIONS / 2;

  /** These would make an alias ambiguous in a plan or in {@code alias.column}. */
  private static final CharMatcher NOT_IN_ALIAS =
      CharMatcher.whitespace().or(CharMatcher.anyOf("().,"));

  private final JoinSchema schema;
  private final JoinShape shape;
  private final int[] slots;
  private final int[] relationBySlot;
  private final int[] adjacent;

  // Planners ask for neighbours in their innermost loops, so each half of a set has a table.
  private final int[] reachedByLow;
  private final int[] reachedByHigh;

  private final JoinColumns columns;
  private final int[] connectedSets;

  // A bit for every set, with running counts, finds a set's number in a sixteenth of the memory of
  // a plain table, so that it stays in the processor's cache.
  private final long[] connectedBits;
  private final int[] connectedBefore;

  /**
   * Checks the shape against the schema.
   *
   * @throws InputException if it names what the schema lacks, or is not connected
   */
  public JoinGraph(JoinSchema schema, JoinShape shape) {
    checkRelations(shape.relations());
    this.schema = schema;
    this.shape = shape;
    slots = shape.relations().stream().mapToInt(each -> schema.slotNumber(each.slot())).toArray();
    relationBySlot = new int[schema.slots().size()];
    IntStream.range(0, slots.length)
        .forEach(relation -> relationBySlot[slots[relation]] = relation);
    adjacent = new int[slots.length];
    for (int edge : shape.edges()) {
      adjacent[first(edge)] |= Integer.highestOneBit(edge);
      adjacent[last(edge)] |= Integer.lowestOneBit(edge);
    }
    reachedByLow = reachedBySubsets(0, Math.min(size(), HALF));
    reachedByHigh = reachedBySubsets(HALF, Math.max(size() - HALF, 0));
    if (component(all()) != all()) {
      throw new InputException(
          "no join connects " + aliases(component(all())) + " with the other relations");
    }
    columns = new JoinColumns(schema, shape);
    BitSet connected = findConnectedSets();
    connectedSets = connected.stream().toArray();
    connectedBits = connected.toLongArray();
    connectedBefore = new int[connectedBits.length];
    for (int word = 1; word < connectedBits.length; word++) {
      connectedBefore[word] = connectedBefore[word - 1] + Long.bitCount(connectedBits[word - 1]);
    }
  }

  /** Refuses a query with too few or too many relations. */
  public static void checkSize(int relations) {
    if (relations < 2 || relations > MAX_RELATIONS) {
      throw new InputException(
          "a query must join 2 to " + MAX_RELATIONS + " relations, not " + relations);
    }
  }

  private static void checkRelations(List<JoinShape.Relation> relations) {
    checkSize(relations.size());
    Set<String> aliases = new HashSet<>();
    Set<String> slots = new HashSet<>();
    for (JoinShape.Relation relation : relations) {
      String alias = relation.alias();
      if (alias.isEmpty() || NOT_IN_ALIAS.matchesAnyOf(alias) || alias.equalsIgnoreCase("join")) {
        throw new InputException("'" + alias + "' cannot name a relation; give it a plain alias");
      }
      if (!aliases.add(alias)) {
        throw new InputException("two relations are named " + alias);
      }
      if (!slots.add(relation.slot())) {
        throw new InputException("two relations use the schema's table " + relation.slot());
      }
    }
  }

  private int[] reachedBySubsets(int from, int count) {
    int[] reached = new int[1 << count];
    for (int subset = 1; subset < reached.length; subset++) {
      reached[subset] = reached[subset & (subset - 1)] | adjacent[from + first(subset)];
    }
    return reached;
  }

  private BitSet findConnectedSets() {
    BitSet connected = new BitSet(1 << size());
    for (int relation = 0; relation < size(); relation++) {
      connected.set(1 << relation);
    }
    for (int set = 1; set >= 0; set = connected.nextSetBit(set + 1)) {
      for (int next = neighbours(set); next != 0; next &= next - 1) {
        connected.set(set | Integer.lowestOneBit(next));
      }
    }
    return connected;
  }

  /** The lowest position in a set. */
  public static int first(int set) {
    return Integer.numberOfTrailingZeros(set);
  }

  /** The highest position in a set. */
  public static int last(int set) {
    return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(set);
  }

  public JoinSchema schema() {
    return schema;
  }

  public JoinShape shape() {
    return shape;
  }

  /** The number of relations. */
  public int size() {
    return slots.length;
  }

  /** The set of all relations. */
  public int all() {
    return (1 << slots.length) - 1;
  }

  public int slot(int relation) {
    return slots[relation];
  }

  /** The relation in a slot that the query uses. */
  int relationIn(int slot) {
    return relationBySlot[slot];
  }

  public String alias(int relation) {
    return shape.relations().get(relation).alias();
  }

  public List<String> aliases(int set) {
    List<String> aliases = new ArrayList<>();
    for (int rest = set; rest != 0; rest &= rest - 1) {
      aliases.add(alias(first(rest)));
    }
    return aliases;
  }

  /** The position of the relation with this alias; letter case matters only to tell two apart. */
  public int position(String alias) {
    List<String> aliases = aliases(all());
    int exact = aliases.indexOf(alias);
    if (exact >= 0) {
      return exact;
    }
    return aliases.stream()
        .filter(alias::equalsIgnoreCase)
        .findFirst()
        .map(aliases::indexOf)
        .orElseThrow(
            () -> new InputException("no relation is named '" + alias + "'; there are " + aliases));
  }

  /** The relations that share an edge with this one. */
  public int adjacent(int relation) {
    return adjacent[relation];
  }

  /** The relations outside the set that share an edge with one inside. */
  public int neighbours(int set) {
    return (reachedByLow[set & ((1 << HALF) - 1)] | reachedByHigh[set >>> HALF]) & ~set;
  }

  /** The part of the set that is connected to its first relation. */
  public int component(int set) {
    int component = Integer.lowestOneBit(set);
    for (int frontier = component; frontier != 0; component |= frontier) {
      frontier = neighbours(frontier) & set & ~component;
    }
    return component;
  }

  public boolean isConnected(int set) {
    return (connectedBits[set >>> 6] & (1L << set)) != 0;
  }

  /** How many connected sets there are, single relations included. */
  public int connectedCount() {
    return connectedSets.length;
  }

  /** Connected sets are numbered in ascending order, so each comes after its subsets. */
  public int connectedSet(int index) {
    return connectedSets[index];
  }

  /** The connected sets of two or more relations, in ascending order. */
  public IntStream joinedSets() {
    return Arrays.stream(connectedSets).filter(set -> Integer.bitCount(set) > 1);
  }

  /** The number of a set, which must be connected. */
  public int indexOf(int connectedSet) {
    int word = connectedSet >>> 6;
    return connectedBefore[word] + Long.bitCount(connectedBits[word] & ((1L << connectedSet) - 1));
  }

  JoinColumns columns() {
    return columns;
  }
}
