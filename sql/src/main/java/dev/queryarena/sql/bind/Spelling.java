package dev.queryarena.sql.bind;

/** A shorthand that a text uses, and that the model has written out. */
public enum Spelling {
  /** A star in a select list whose columns are read, as those under EXISTS are not. */
  STAR,
  /** An output's number as a key, as in {@code ORDER BY 2}. */
  ORDINAL,
  NATURAL_JOIN
}
