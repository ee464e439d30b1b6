package dev.queryarena.datasets.records;

import java.io.IOException;
import java.io.Reader;
import org.apache.commons.io.input.ProxyReader;

/** Stops a reader within one endless record, such as a quote never closed, before memory does. */
final class RecordLimit extends ProxyReader {
  private static final int MAX_CHARACTERS = 16_000_000;

  private long characters;

  public RecordLimit(Reader reader) {
    super(reader);
  }

  /** Call it before each record. */
  public void startRecord() {
    characters = 0;
  }

  @Override
  protected void afterRead(int count) throws IOException {
    characters += Math.max(count, 0);
    if (characters > MAX_CHARACTERS) {
      throw new IOException("a record is longer than 16 million characters");
    }
  }
}
