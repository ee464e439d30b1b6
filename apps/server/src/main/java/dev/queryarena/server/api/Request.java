package dev.queryarena.server.api;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.primitives.Ints;
import dev.queryarena.io.Json;
import dev.queryarena.server.api.ApiError.Reason;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a client asks, or a part of that, and when the answer is due. Its fields are declared in the
 * {@link Api} alone: {@link #as} checks them, and the accessors trust that it has.
 */
public final class Request {
  private static final ObjectReader READER =
      Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final JsonNode json;
  private final List<Object> place;
  private final long dueNanos;

  Request(JsonNode json, List<Object> place, long dueNanos) {
    this.json = json.isMissingNode() ? Json.MAPPER.createObjectNode() : json;
    this.place = place;
    this.dueNanos = dueNanos;
  }

  /**
   * Reads JSON. Empty input is an empty object.
   *
   * @param root what errors call it
   * @param dueNanos on the clock of {@link System#nanoTime}
   */
  public static Request parse(byte[] json, String root, long dueNanos) {
    try {
      return new Request(READER.readTree(json), List.of(root), dueNanos);
    } catch (IOException e) {
      JsonLocation at = e instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
      String where =
          at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
      throw ApiError.at(Reason.INVALID_JSON, List.of(root), "json_invalid", "Invalid JSON" + where);
    }
  }

  /**
   * The fields that the schema declares, with its defaults, and no others.
   *
   * @throws ApiError with the place of the first that does not fit
   */
  public Request as(JsonNode schema) {
    return new Request(SchemaCheck.fitted(json, schema, place), place, dueNanos);
  }

  /** A field's value as a request of its own; an empty object if it is absent. */
  public Request part(String name) {
    JsonNode value = has(name) ? json.get(name) : MissingNode.getInstance();
    return new Request(value, SchemaCheck.below(place, name), dueNanos);
  }

  public List<Request> items(String name) {
    Request list = part(name);
    return IntStream.range(0, list.json.size())
        .mapToObj(i -> new Request(list.json.get(i), SchemaCheck.below(list.place, i), dueNanos))
        .toList();
  }

  /** A missing node if it is absent. */
  public JsonNode raw(String name) {
    return json.path(name);
  }

  public boolean has(String name) {
    return json.hasNonNull(name);
  }

  public String text(String name) {
    return optionalText(name).orElseThrow(() -> missing(name));
  }

  public Optional<String> optionalText(String name) {
    return Optional.ofNullable(raw(name).textValue());
  }

  /** One beyond the range of an int is beyond every list and game too, and is cut to that range. */
  public int integer(String name) {
    return Ints.saturatedCast(optionalInteger(name).orElseThrow(() -> missing(name)));
  }

  public Optional<Long> optionalInteger(String name) {
    return has(name) ? Optional.of(raw(name).longValue()) : Optional.empty();
  }

  public boolean flag(String name) {
    return raw(name).booleanValue();
  }

  /** For a field that is required only where nothing else stands in for it. */
  public ApiError missing(String name) {
    return SchemaCheck.missing(SchemaCheck.below(place, name));
  }

  /** The same, but due within so many seconds if that is sooner. */
  public Request within(double seconds) {
    return dueIn(Math.min(nanosLeft(), (long) (seconds * 1e9)));
  }

  /** The same, due so long from now. */
  public Request dueIn(long nanos) {
    return new Request(json, place, System.nanoTime() + nanos);
  }

  public long nanosLeft() {
    return dueNanos - System.nanoTime();
  }
}
