package dev.queryarena.sql.value;

/** An error that PostgreSQL raises on some values. It is common, so it has no stack trace. */
public final class SqlFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** PostgreSQL's conditions. */
  public enum State {
    CARDINALITY_VIOLATION("21000"),
    NUMERIC_VALUE_OUT_OF_RANGE("22003"),
    INVALID_DATETIME_FORMAT("22007"),
    DATETIME_FIELD_OVERFLOW("22008"),
    SUBSTRING_ERROR("22011"),
    DIVISION_BY_ZERO("22012"),
    INVALID_PARAMETER_VALUE("22023"),
    INVALID_TEXT_REPRESENTATION("22P02");

    private final String code;

    State(String code) {
      this.code = code;
    }

    /** The SQLSTATE. */
    public String code() {
      return code;
    }

    public void raiseIf(boolean failed) {
      if (failed) {
        throw new SqlFailure(this);
      }
    }
  }

  private final State state;

  public SqlFailure(State state) {
    super(state.name(), null, false, false);
    this.state = state;
  }

  public State state() {
    return state;
  }
}
