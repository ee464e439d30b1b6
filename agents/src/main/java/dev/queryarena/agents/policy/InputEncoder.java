package dev.queryarena.agents.policy;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.math.Quantiles;
import dev.queryarena.env.join.JoinGame;
import dev.queryarena.env.join.JoinGraph;
import dev.queryarena.env.join.JoinSchema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Turns a game's observation into a network's input. Immutable.
 *
 * <p>A fitted encoder drops the columns that no training query joins on, which are most of them. It
 * spreads each slot's selectivity over ramps between its quantiles, so that every filter's range is
 * resolved equally well, and an unfiltered relation reads as zeros.
 */
public final class InputEncoder {
  /** An input that is 1 up to the low selectivity, and falls evenly to 0 at the high one. */
  record Ramp(int slot, float low, float high) {}

  @JsonProperty private final int[] copied;
  @JsonProperty private final List<Ramp> ramps;

  @JsonCreator
  InputEncoder(@JsonProperty("copied") int[] copied, @JsonProperty("ramps") List<Ramp> ramps) {
    this.copied = copied.clone();
    this.ramps = List.copyOf(ramps);
  }

  /** Passes the observation on as it is. */
  public static InputEncoder identity(JoinSchema schema) {
    return new InputEncoder(IntStream.range(0, schema.observationSize()).toArray(), List.of());
  }

  /** Fits an encoder to the game's queries, which must be the training queries alone. */
  public static InputEncoder fit(JoinGame game, int rampsPerSlot) {
    int columns = game.query().graph().schema().columnCount();
    BitSet used = new BitSet();
    ListMultimap<Integer, Float> filters = MultimapBuilder.treeKeys().arrayListValues().build();
    for (int index = 0, count = game.queries().size(); index < count; index++) {
      game.reset(index);
      float[] observation = game.observation();
      for (int column = 0; column < columns; column++) {
        if (observation[column] != 0) {
          used.set(column);
          used.set(columns + column);
        }
      }
      JoinGraph graph = game.query().graph();
      for (int relation = 0; relation < graph.size(); relation++) {
        float selectivity = observation[2 * columns + graph.slot(relation)];
        if (selectivity < 1) {
          filters.put(graph.slot(relation), selectivity);
        }
      }
    }
    List<Ramp> ramps = new ArrayList<>();
    filters.asMap().forEach((slot, seen) -> ramps.addAll(ramps(slot, seen, rampsPerSlot)));
    return new InputEncoder(used.stream().toArray(), ramps);
  }

  private static List<Ramp> ramps(int slot, Collection<Float> selectivities, int count) {
    TreeSet<Float> knots = new TreeSet<>(List.of(1f));
    for (int i = 0; i < count; i++) {
      knots.add((float) Quantiles.scale(count).index(i).compute(selectivities));
    }
    List<Float> sorted = List.copyOf(knots);
    return IntStream.range(1, sorted.size())
        .mapToObj(i -> new Ramp(slot, sorted.get(i - 1), sorted.get(i)))
        .toList();
  }

  public int width() {
    return copied.length + ramps.size();
  }

  /** Writes {@link #width} inputs for the game's present state, from the offset on. */
  public void encode(JoinGame game, float[] inputs, int offset) {
    float[] observation = game.observation();
    int next = offset;
    for (int index : copied) {
      inputs[next++] = observation[index];
    }
    JoinGraph graph = game.query().graph();
    int selectivities = 2 * graph.schema().columnCount();
    for (Ramp ramp : ramps) {
      float selectivity = observation[selectivities + ramp.slot()];
      // An empty relation and an absent one are both observed as 0.
      boolean absent = selectivity == 0 && !uses(graph, ramp.slot());
      float height = (ramp.high() - selectivity) / (ramp.high() - ramp.low());
      inputs[next++] = absent || height < 0 ? 0 : height > 1 ? 1 : height;
    }
  }

  /** Leaves only the set's own joins and filters in left-deep inputs that it has just written. */
  void hideOutside(JoinGraph graph, int set, float[] inputs, int offset) {
    int columns = graph.schema().columnCount();
    for (int i = 0; i < copied.length; i++) {
      if (copied[i] < columns || inputs[offset + i] < 0) {
        inputs[offset + i] = 0;
      }
    }
    BitSet shown = new BitSet();
    for (int rest = set; rest != 0; rest &= rest - 1) {
      shown.set(graph.slot(JoinGraph.first(rest)));
    }
    for (int i = 0; i < ramps.size(); i++) {
      if (!shown.get(ramps.get(i).slot())) {
        inputs[offset + copied.length + i] = 0;
      }
    }
  }

  private static boolean uses(JoinGraph graph, int slot) {
    for (int relation = 0; relation < graph.size(); relation++) {
      if (graph.slot(relation) == slot) {
        return true;
      }
    }
    return false;
  }

  boolean fits(JoinSchema schema) {
    return IntStream.of(copied).allMatch(index -> index >= 0 && index < schema.observationSize())
        && ramps.stream().allMatch(ramp -> ramp.slot() >= 0 && ramp.slot() < schema.slots().size());
  }
}
