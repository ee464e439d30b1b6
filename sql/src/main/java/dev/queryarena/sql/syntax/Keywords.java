package dev.queryarena.sql.syntax;

import java.util.Set;

/** Where a word cannot be a name, by PostgreSQL's {@code pg_get_keywords()}. */
final class Keywords {
  static final Set<String> RESERVED =
      words(
          """
          all analyse analyze and any array as asc asymmetric both case cast check collate column
          constraint create current_catalog current_date current_role current_time current_timestamp
          current_user default deferrable desc distinct do else end except false fetch for foreign
          from grant group having in initially intersect into lateral leading limit localtime
          localtimestamp not null offset on only or order placing primary references returning
          select session_user some symmetric system_user table then to trailing true union unique
          user using variadic when where window with""");

  /** They can name a function or a type, and no table or column. */
  static final Set<String> NO_COLUMN =
      words(
          """
          authorization binary collation concurrently cross current_schema freeze full ilike inner
          is isnull join left like natural notnull outer overlaps right similar tablesample
          verbose""");

  /** They can name a table or a column; as a function or a type, each has a syntax of its own. */
  static final Set<String> NO_FUNCTION =
      words(
          """
          between bigint bit boolean char character coalesce dec decimal exists extract float
          greatest grouping inout int integer interval json json_array json_arrayagg json_exists
          json_object json_objectagg json_query json_scalar json_serialize json_table json_value
          least merge_action national nchar none normalize nullif numeric out overlay position
          precision real row setof smallint substring time timestamp treat trim values varchar
          xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi
          xmlroot xmlserialize xmltable""");

  /** They name an output only after AS. */
  static final Set<String> NO_BARE_LABEL =
      words(
          """
          array as char character create day except fetch filter for from grant group having hour
          intersect into isnull limit minute month notnull offset on order over overlaps precision
          returning second to union varying where window with within without year""");

  /** The first words of the statements that are no query. */
  static final Set<String> COMMANDS =
      words(
          """
          abort alter analyse analyze begin call checkpoint close cluster comment commit copy create
          deallocate declare delete discard do drop end execute explain fetch grant import insert
          listen load lock merge move notify prepare reassign refresh reindex release reset revoke
          rollback savepoint security set show start truncate unlisten update vacuum""");

  private Keywords() {}

  static boolean canNameColumn(Token token) {
    return token.isName() && !RESERVED.contains(token.word()) && !NO_COLUMN.contains(token.word());
  }

  static boolean canNameFunction(Token token) {
    return token.isName()
        && !RESERVED.contains(token.word())
        && !NO_FUNCTION.contains(token.word());
  }

  static Set<String> words(String list) {
    return Set.of(list.split("\\s"));
  }
}
