package dev.queryarena.sql.value;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A unit of an interval, of EXTRACT or of date_trunc, with PostgreSQL's spellings. */
public enum TimeField {
  MICROSECOND("us usec usecs usecond useconds microsecon"),
  MILLISECOND("ms msec msecs msecond mseconds millisecon"),
  SECOND("s sec secs second seconds"),
  MINUTE("m min mins minute minutes"),
  HOUR("h hr hrs hour hours"),
  DAY("d day days"),
  WEEK("w week weeks"),
  MONTH("mon mons month months"),
  QUARTER("qtr quarter"),
  YEAR("y yr yrs year years"),
  DECADE("dec decs decade decades"),
  CENTURY("c cent century centuries"),
  MILLENNIUM("mil mils millennia millennium"),
  DOW("dow"),
  DOY("doy"),
  ISODOW("isodow"),
  ISOYEAR("isoyear"),
  EPOCH("epoch");

  /** PostgreSQL reads no further. */
  private static final int LETTERS = 10;

  private static final Map<String, TimeField> BY_SPELLING = new HashMap<>();

  static {
    for (TimeField field : values()) {
      Splitter.on(' ').split(field.spellings).forEach(word -> BY_SPELLING.put(word, field));
    }
  }

  private final String spellings;

  TimeField(String spellings) {
    this.spellings = spellings;
  }

  public static Optional<TimeField> named(String word) {
    return Optional.ofNullable(
        BY_SPELLING.get(Ascii.toLowerCase(Ascii.truncate(word, LETTERS, ""))));
  }
}
