-- In the style of Rails' structure.sql, which pg_dump 13 to 17 write.
SET statement_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET row_security = off;

CREATE EXTENSION IF NOT EXISTS hstore WITH SCHEMA public;
COMMENT ON EXTENSION hstore IS 'data type for storing sets of (key, value) pairs';
CREATE EXTENSION IF NOT EXISTS citext WITH SCHEMA public;
CREATE TYPE public.mood AS ENUM (
    'draft',
    'live'
);

CREATE FUNCTION public.is_slug(s character varying) RETURNS boolean
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $_$ SELECT public.tidy($1) = s; $_$;
CREATE FUNCTION public.tidy(character varying) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN lower(btrim(($1)::text));
CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN NEW.updated_at := now(); RETURN NEW; END; $$;

SET default_tablespace = '';
SET default_table_access_method = heap;

CREATE TABLE public.articles (
    id bigint NOT NULL,
    slug character varying(40) DEFAULT ''::character varying NOT NULL COLLATE pg_catalog."C",
    author public.citext,
    state public.mood DEFAULT 'draft'::public.mood NOT NULL,
    kind character varying,
    extras public.hstore DEFAULT ''::public.hstore NOT NULL,
    words tsvector GENERATED ALWAYS AS (to_tsvector('english'::regconfig, (slug)::text)) STORED,
    updated_at timestamp(6) without time zone NOT NULL,
    CONSTRAINT chk_rails_1 CHECK (public.is_slug(slug)),
    CONSTRAINT chk_rails_2 CHECK (((kind)::text = ANY (ARRAY[('news'::character varying)::text, ('essay'::character varying)::text])))
);
CREATE SEQUENCE public.articles_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    CACHE 1;
ALTER TABLE public.articles_id_seq OWNER TO CURRENT_USER;
ALTER SEQUENCE public.articles_id_seq OWNED BY public.articles.id;
CREATE TABLE public.pg_search_documents (
    id bigint NOT NULL,
    content text,
    article_id bigint
);
CREATE TABLE public.schema_migrations (
    version character varying NOT NULL
);
CREATE VIEW public.counted AS
SELECT
    NULL::bigint AS id,
    NULL::character varying(40) COLLATE "C" AS slug,
    NULL::bigint AS documents;

ALTER TABLE ONLY public.articles ALTER COLUMN id SET DEFAULT nextval('public.articles_id_seq'::regclass);
ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schema_migrations
    ADD CONSTRAINT schema_migrations_pkey PRIMARY KEY (version);
CREATE UNIQUE INDEX index_live ON public.articles USING btree (public.tidy(kind), author) WHERE (state = 'live'::public.mood);
CREATE INDEX index_extras ON public.articles USING gist (extras);
CREATE OR REPLACE VIEW public.counted AS
 SELECT a.id,
    a.slug,
    count(d.id) AS documents
   FROM (public.articles a
     LEFT JOIN public.pg_search_documents d ON ((d.article_id = a.id)))
  GROUP BY a.id;
CREATE TRIGGER touch BEFORE INSERT OR UPDATE ON public.articles FOR EACH ROW EXECUTE FUNCTION public.touch();
ALTER TABLE ONLY public.pg_search_documents
    ADD CONSTRAINT fk_rails_3 FOREIGN KEY (article_id) REFERENCES public.articles(id) ON DELETE CASCADE NOT VALID;

SET search_path TO "$user", public;

INSERT INTO "schema_migrations" (version) VALUES
('20240101000000');
