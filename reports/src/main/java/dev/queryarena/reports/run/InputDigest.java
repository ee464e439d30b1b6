package dev.queryarena.reports.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.queryarena.io.Json;

/** Sums up what decides a run's results, so that a run resumes only with the same. */
public final class InputDigest {
  private static final ObjectWriter SORTED =
      Json.MAPPER.writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

  private final Hasher hasher = Hashing.sha256().newHasher();

  /** Takes anything that can be written as JSON. The order of a map's entries does not matter. */
  public InputDigest add(Object value) {
    try {
      hasher.putBytes(SORTED.writeValueAsBytes(value)).putByte((byte) '\n');
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
    return this;
  }

  public String finish() {
    return hasher.hash().toString();
  }
}
