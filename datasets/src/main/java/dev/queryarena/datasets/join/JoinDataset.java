package dev.queryarena.datasets.join;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import dev.queryarena.InputException;
import dev.queryarena.env.join.JoinQuery;
import dev.queryarena.env.join.JoinSchema;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Named queries over one schema, in the order of their ids, with their templates and splits. */
public final class JoinDataset {
  /** The first query of each JOB template. JoinGym tests on these, and validates on the next. */
  private static final int[] JOB_TEMPLATE_STARTS = {
    1, 5, 9, 12, 15, 18, 24, 27, 31, 35, 38, 42, 45, 49, 52, 56, 60, 66, 69, 73, 76, 79, 83, 86, 88,
    91, 94, 97, 100, 103, 106, 109, 111
  };

  /** Puts 2_9 before 2_10, and both before 10_0. */
  private static final Comparator<Iterable<String>> BY_PARTS =
      Comparators.lexicographical(
          Comparator.comparing(
                  (String part) -> Objects.requireNonNullElse(Longs.tryParse(part), Long.MAX_VALUE))
              .thenComparing(Comparator.naturalOrder()));

  private record Place(JoinQuery query, String template, JoinSplit split) {}

  private final String name;
  private final List<JoinQuery> queries;
  private final Map<String, Place> placeById = new HashMap<>();

  /** An id such as {@code 17_3} names instance 3 of template 17. */
  public JoinDataset(String name, List<JoinQuery> queries) {
    if (queries.isEmpty()) {
      throw new InputException(name + " has no queries");
    }
    this.name = name;
    this.queries =
        queries.stream()
            .map(query -> Map.entry(Splitter.on('_').splitToList(query.id()), query))
            .sorted(Comparator.comparing(Map.Entry::getKey, BY_PARTS))
            .map(Map.Entry::getValue)
            .toList();
    if (name.equals(JoinDatasets.JOB)) {
      queries.forEach(query -> add(placeInJob(query)));
    } else {
      this.queries.stream().collect(groupingBy(JoinDataset::idPrefix)).forEach(this::placeGroup);
    }
  }

  private static String idPrefix(JoinQuery query) {
    return query.id().substring(0, Math.max(query.id().lastIndexOf('_'), 0));
  }

  private static Place placeInJob(JoinQuery query) {
    int number = Integer.parseInt(query.id());
    int template = (int) Arrays.stream(JOB_TEMPLATE_STARTS).filter(n -> n <= number).count();
    JoinSplit split =
        switch (number - JOB_TEMPLATE_STARTS[template - 1]) {
          case 0 -> JoinSplit.TEST;
          case 1 -> JoinSplit.VAL;
          default -> JoinSplit.TRAIN;
        };
    return new Place(query, Integer.toString(template), split);
  }

  /** JoinGym's rule for any number of instances: the last fifth tests, the one before validates. */
  private void placeGroup(String template, List<JoinQuery> instances) {
    int count = instances.size();
    int fifth = Math.max(count / 5, 1);
    int testFrom = count - fifth;
    int validateFrom = count < 3 ? testFrom : testFrom - fifth;
    for (int i = 0; i < count; i++) {
      JoinQuery query = instances.get(i);
      JoinSplit split =
          i >= testFrom ? JoinSplit.TEST : i >= validateFrom ? JoinSplit.VAL : JoinSplit.TRAIN;
      add(new Place(query, template.isEmpty() ? query.id() : template, split));
    }
  }

  private void add(Place place) {
    if (placeById.put(place.query().id(), place) != null) {
      throw new InputException(name + " has two queries with the id " + place.query().id());
    }
  }

  public String name() {
    return name;
  }

  /** Whether this is the small stand-in that needs no download. */
  public boolean builtIn() {
    return name.equals(JoinDatasets.SHOP);
  }

  /** Where the cardinalities come from, for a reader of results. */
  public String description() {
    return switch (name) {
      case JoinDatasets.JOB -> "Join Order Benchmark (Leis et al.), with JoinGym's cardinalities";
      case JoinDatasets.JOINGYM -> "JoinGym (Wang et al.): 33 templates over IMDb";
      case JoinDatasets.SHOP -> "Built-in set, counted on generated shop data; not JOB or JoinGym";
      default -> "Query files in " + name;
    };
  }

  public JoinSchema schema() {
    return queries.get(0).graph().schema();
  }

  public List<JoinQuery> queries() {
    return queries;
  }

  public List<JoinQuery> queries(JoinSplit split) {
    return queries.stream().filter(query -> split(query) == split).toList();
  }

  /**
   * The queries that a reset draws from when it names none: the train split, or all of a dataset
   * that is too small to have one.
   */
  public List<JoinQuery> drawnQueries() {
    List<JoinQuery> train = queries(JoinSplit.TRAIN);
    return train.isEmpty() ? queries : train;
  }

  /** Also takes the id as its file spells it, with a leading {@code q}. */
  public JoinQuery query(String id) {
    boolean spelledAsFile = !placeById.containsKey(id) && id.startsWith("q");
    return place(spelledAsFile && placeById.containsKey(id.substring(1)) ? id.substring(1) : id)
        .query();
  }

  public String template(JoinQuery query) {
    return place(query.id()).template();
  }

  public JoinSplit split(JoinQuery query) {
    return place(query.id()).split();
  }

  private Place place(String id) {
    Place place = placeById.get(id);
    if (place == null) {
      throw new InputException(
          "%s has no query '%s'; its ids run from %s to %s"
              .formatted(name, id, queries.get(0), queries.get(queries.size() - 1)));
    }
    return place;
  }
}
