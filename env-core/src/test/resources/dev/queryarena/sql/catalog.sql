-- The lines of sql/.../function/catalog.tsv, from a server with citext and pg_trgm.
WITH functions(name) AS (SELECT regexp_split_to_table('
    any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop covar_samp every json_agg
    json_agg_strict json_object_agg jsonb_agg jsonb_agg_strict jsonb_object_agg max min mode percentile_cont
    percentile_disc range_agg range_intersect_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope
    regr_sxx regr_sxy regr_syy stddev stddev_pop stddev_samp string_agg sum var_pop var_samp variance
    cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
    num_nonnulls num_nulls
    abs acos acosd acosh asin asind asinh atan atan2 atan2d atand atanh cbrt ceil ceiling cos cosd cosh cot cotd degrees
    div erf erfc exp factorial floor gcd lcm ln log log10 min_scale mod pi pow power radians round scale sign sin sind
    sinh sqrt tan tand tanh trim_scale trunc width_bucket
    ascii bit_count bit_length btrim casefold char_length character_length chr concat concat_ws convert_from convert_to
    crc32 decode encode format get_bit get_byte initcap is_normalized left length like_escape lower lpad ltrim md5
    normalize octet_length overlay parse_ident position quote_ident quote_literal quote_nullable regexp_count
    regexp_instr regexp_like regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table
    regexp_substr repeat replace reverse right rpad rtrim set_bit set_byte sha224 sha256 sha384 sha512
    similar_to_escape split_part starts_with string_to_array string_to_table strpos substr substring to_bin to_char
    to_hex to_number to_oct translate unistr upper
    age date_add date_bin date_part date_subtract date_trunc extract isfinite justify_days justify_hours
    justify_interval make_date make_interval make_time make_timestamp make_timestamptz now overlaps timezone to_date
    to_timestamp transaction_timestamp
    enum_first enum_last enum_range uuid_extract_timestamp uuid_extract_version
    datemultirange daterange int4multirange int4range int8multirange int8range isempty lower_inc lower_inf multirange
    nummultirange numrange range_merge tsmultirange tsrange tstzmultirange tstzrange upper_inc upper_inf
    array_append array_cat array_dims array_fill array_length array_lower array_ndims array_position array_positions
    array_prepend array_remove array_replace array_reverse array_sort array_to_string array_upper cardinality
    generate_series generate_subscripts trim_array unnest
    array_to_json json_array_elements json_array_elements_text json_array_length json_build_array json_build_object
    json_each json_each_text json_extract_path json_extract_path_text json_object json_object_keys json_strip_nulls
    json_to_record json_to_recordset json_typeof jsonb_array_elements jsonb_array_elements_text jsonb_array_length
    jsonb_build_array jsonb_build_object jsonb_contains jsonb_each jsonb_each_text jsonb_exists jsonb_exists_all
    jsonb_exists_any jsonb_extract_path jsonb_extract_path_text jsonb_insert jsonb_object jsonb_object_keys
    jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array jsonb_path_query_first jsonb_pretty
    jsonb_set jsonb_set_lax jsonb_strip_nulls jsonb_to_record jsonb_to_recordset jsonb_typeof row_to_json to_json
    to_jsonb
    array_to_tsvector json_to_tsvector jsonb_to_tsvector numnode phraseto_tsquery plainto_tsquery querytree strip
    to_tsquery to_tsvector setweight ts_delete ts_headline ts_rank ts_rank_cd tsquery_phrase tsvector_to_array
    websearch_to_tsquery
    abbrev broadcast family host hostmask inet_merge inet_same_family masklen netmask network set_masklen
    area box center circle diameter height line lseg npoints point polygon radius width
    similarity strict_word_similarity word_similarity', '\s+')),
-- Besides comparisons and what PostgreSQL marks leakproof, these raise no error whatever the values.
total(name) AS (SELECT regexp_split_to_table('
    any_value avg bit_and bit_or bit_xor bool_and bool_or count every max min mode string_agg sum cume_dist dense_rank
    first_value lag last_value lead percent_rank rank row_number num_nonnulls num_nulls ceil ceiling floor pi sign
    ascii btrim char_length character_length concat concat_ws initcap left length lower ltrim md5 octet_length
    position replace reverse right rtrim starts_with strpos translate upper isfinite now transaction_timestamp isempty
    array_length array_lower array_upper cardinality unnest jsonb_typeof jsonb_extract_path jsonb_extract_path_text
    to_jsonb', '\s+')),
-- These depend on the order in which rows arrive.
ordered(name) AS (SELECT regexp_split_to_table('
    any_value array_agg json_agg json_agg_strict json_object_agg jsonb_agg jsonb_agg_strict jsonb_object_agg
    string_agg first_value lag last_value lead nth_value ntile row_number', '\s+')),
-- Besides comparisons and the operators of plain types, these give no NULL unless they are given one.
defined(name) AS (SELECT regexp_split_to_table('
    abs ascii btrim ceil ceiling char_length character_length date_trunc div exp floor initcap left length ln log lower
    lpad ltrim md5 mod now position power repeat replace reverse right round rpad rtrim sign split_part sqrt
    starts_with strpos substr translate trunc upper array_agg avg bool_and bool_or every max min string_agg sum', '\s+')),
-- PostgreSQL gives nearly all its functions the cost of one operator. These take about 20 times as long, or more.
costly(name) AS (SELECT regexp_split_to_table('
    md5 sha224 sha256 sha384 sha512 crc32 encode decode convert_from convert_to format normalize is_normalized translate
    to_char to_date to_number to_timestamp timezone age regexp_count regexp_instr regexp_like regexp_match regexp_matches
    regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr ~ ~* !~ !~* @? @@ array_sort array_to_json
    row_to_json to_json to_jsonb json_build_array json_build_object jsonb_build_array jsonb_build_object jsonb_set
    jsonb_pretty jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array jsonb_path_query_first
    similarity strict_word_similarity word_similarity', '\s+')),
costly_on_numeric(name) AS (SELECT regexp_split_to_table('^ exp factorial gcd lcm ln log log10 pow power sqrt', '\s+')),
-- The result of these is about as large as their arguments together, at most.
bounded(name) AS (SELECT regexp_split_to_table('
    + - * / % || -> ->> #> #>> abs ceil ceiling div floor mod round sign trunc extract btrim concat initcap left lower ltrim
    md5 reverse right rtrim split_part substr substring to_char upper any_value avg max min sum stddev stddev_pop
    stddev_samp var_pop var_samp variance first_value lag last_value lead nth_value', '\s+')),
types(oid, name) AS (
  SELECT v.oid, v.name FROM pg_type t, LATERAL (VALUES (t.oid, t.typname::text), (t.typarray, t.typname || '[]')) v(oid, name)
  WHERE v.oid <> 0 AND (typtype IN ('r', 'm') OR typname ~ '^any' OR typname = ANY ('{bool,int2,int4,int8,numeric,
    float4,float8,text,varchar,bpchar,citext,name,date,time,timetz,timestamp,timestamptz,interval,uuid,json,jsonb,bytea,
    bit,varbit,record,money,oid,regclass,regconfig,inet,cidr,point,line,lseg,box,path,polygon,circle,jsonpath,xml,
    macaddr,macaddr8,tsvector,tsquery,pg_lsn}'::name[]))),
routines(name, is_operator, oid) AS (
  SELECT proname, false, oid FROM pg_proc WHERE proname IN (TABLE functions)
  UNION ALL SELECT oprname, true, oprcode FROM pg_operator),
lines(name, line) AS (
  SELECT r.name::text, concat_ws(E'\t', r.name,
    (SELECT coalesce(string_agg(CASE WHEN p.pronargdefaults > 0 AND p.proargnames[i] <> '' THEN p.proargnames[i] || ':' ELSE '' END
         || t.name || coalesce('=' || btrim(split_part(pg_get_function_arg_default(p.oid, i::int), '::', 1), ''''), ''), ' ' ORDER BY i), '')
     FROM unnest(p.proargtypes::oid[]) WITH ORDINALITY a(oid, i) JOIN types t USING (oid)),
    concat_ws(' ', result.name,
      (SELECT string_agg(a.name || ':' || t.name, ' ' ORDER BY i)
       FROM unnest(p.proallargtypes, p.proargmodes, p.proargnames) WITH ORDINALITY a(oid, mode, name, i)
       JOIN types t USING (oid) WHERE mode = 'o')),
    concat_ws(' ',
      CASE WHEN g.aggkind = 'n' THEN 'aggregate' WHEN g.aggkind IN ('o', 'h') THEN 'within_group'
           WHEN p.prokind = 'w' THEN 'window' END,
      CASE WHEN p.proretset THEN 'set' END,
      CASE WHEN p.provariadic <> 0 AND NOT r.is_operator THEN 'variadic' END,
      CASE WHEN p.proisstrict AND p.prokind = 'f' THEN 'strict' END,
      CASE WHEN p.provolatile = 's' THEN 'stable' END,
      CASE WHEN r.name IN ('now', 'transaction_timestamp') OR r.name = 'age' AND p.pronargs = 1 THEN 'clock' END,
      CASE WHEN p.proleakproof OR r.name IN (TABLE total)
             OR r.name IN ('=', '<>', '<', '<=', '>', '>=') AND p.proargtypes[0] <> 'record'::regtype
             OR r.name IN ('||', '->', '->>', '#>', '#>>', '@>', '<@', '?', '?|', '?&', '^@')
                AND p.proargtypes[0] IN ('text'::regtype, 'jsonb'::regtype) THEN 'total' END,
      CASE WHEN r.name IN ('count', 'row_number', 'rank', 'dense_rank', 'percent_rank', 'cume_dist', 'concat') THEN 'never_null'
           WHEN (r.is_operator OR r.name IN (TABLE defined))
             AND NOT EXISTS (SELECT FROM pg_type t WHERE t.oid = ANY (p.proargtypes::oid[])
                             AND t.typcategory NOT IN ('B', 'D', 'N', 'S', 'T') AND t.typname NOT IN ('uuid', 'anyenum', 'anynonarray'))
             THEN 'null_only_from_null' END,
      CASE WHEN r.name IN ('bit_and', 'bit_or', 'bool_and', 'bool_or', 'every', 'max', 'min') THEN 'ignores_duplicates' END,
      CASE WHEN r.name IN (TABLE ordered) THEN 'order_sensitive' END,
      CASE WHEN p.procost > 1 OR r.name IN (TABLE costly) OR 'json'::regtype = ANY (p.proargtypes::oid[])
             OR r.name IN (TABLE costly_on_numeric) AND result.name = 'numeric' THEN 'costly' END,
      CASE WHEN r.name IN (TABLE bounded) AND (result.name ~ '^any' OR (SELECT typlen < 0 FROM pg_type WHERE oid = p.prorettype))
           THEN 'bounded' END),
    (SELECT extname FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid WHERE d.objid = p.oid AND deptype = 'e'))
  FROM routines r JOIN pg_proc p USING (oid) JOIN types result ON result.oid = p.prorettype
  LEFT JOIN pg_aggregate g ON g.aggfnoid = p.oid
  WHERE p.provolatile <> 'v' AND (p.pronargs = 0 OR p.proargtypes::oid[] <@ ARRAY(SELECT oid FROM types))
  UNION ALL
  SELECT '::', concat_ws(E'\t', '::', s.name, t.name, CASE castcontext WHEN 'i' THEN 'implicit' ELSE 'explicit' END)
  FROM pg_cast JOIN types s ON s.oid = castsource JOIN types t ON t.oid = casttarget WHERE castsource <> casttarget)
SELECT line FROM lines ORDER BY name COLLATE "C", line COLLATE "C"
