--
-- PostgreSQL database dump
--

\restrict OWk5CwHlKaIU67eQAubHdQDZXa647KUH04Jo2Q2jfehUuiGCOYtn9mGQMLPE5TM

-- Dumped from database version 18.7
-- Dumped by pg_dump version 18.6

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: btree_gist; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS btree_gist WITH SCHEMA public;


--
-- Name: EXTENSION btree_gist; Type: COMMENT; Schema: -; Owner: 
--

COMMENT ON EXTENSION btree_gist IS 'support for indexing common datatypes in GiST';


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: vehicles; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.vehicles (
    id integer NOT NULL,
    wheels integer,
    plate text,
    paint text CONSTRAINT vehicles_colour_not_null NOT NULL,
    CONSTRAINT few CHECK ((wheels < 20)),
    CONSTRAINT vehicles_plate_check CHECK ((plate <> ''::text)) NO INHERIT,
    CONSTRAINT vehicles_wheels_check CHECK ((wheels > 0))
);
ALTER TABLE ONLY public.vehicles ALTER COLUMN id SET (pg_attver=82905616);
ALTER TABLE ONLY public.vehicles ALTER COLUMN wheels SET (pg_attver=82905616);
ALTER TABLE ONLY public.vehicles ALTER COLUMN plate SET (pg_attver=82905616);
ALTER TABLE ONLY public.vehicles ALTER COLUMN paint SET (pg_attver=82968960);


ALTER TABLE public.vehicles OWNER TO postgres;

--
-- Name: all_vehicles; Type: VIEW; Schema: public; Owner: postgres
--

CREATE VIEW public.all_vehicles AS
 SELECT id
   FROM public.vehicles;


ALTER VIEW public.all_vehicles OWNER TO postgres;

--
-- Name: insured; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.insured (
    policy integer NOT NULL,
    wheels integer
);
ALTER TABLE ONLY public.insured ALTER COLUMN policy SET (pg_attver=82926856);
ALTER TABLE ONLY public.insured ALTER COLUMN wheels SET (pg_attver=82926856);


ALTER TABLE public.insured OWNER TO postgres;

--
-- Name: trips; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.trips (
    id integer NOT NULL,
    day date NOT NULL,
    kind text NOT NULL,
    km integer,
    CONSTRAINT trips_km_check CHECK ((km >= 0))
)
PARTITION BY RANGE (day);
ALTER TABLE ONLY public.trips ALTER COLUMN id SET (pg_attver=83041704);
ALTER TABLE ONLY public.trips ALTER COLUMN day SET (pg_attver=83041704);
ALTER TABLE ONLY public.trips ALTER COLUMN kind SET (pg_attver=83041704);
ALTER TABLE ONLY public.trips ALTER COLUMN km SET (pg_attver=83041704);


ALTER TABLE public.trips OWNER TO postgres;

--
-- Name: new_trips; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.new_trips (
    id integer CONSTRAINT trips_id_not_null NOT NULL,
    day date CONSTRAINT trips_day_not_null NOT NULL,
    kind text CONSTRAINT trips_kind_not_null NOT NULL,
    km integer,
    CONSTRAINT trips_km_check CHECK ((km >= 0))
)
PARTITION BY LIST (kind);
ALTER TABLE ONLY public.new_trips ALTER COLUMN id SET (pg_attver=83080152);
ALTER TABLE ONLY public.new_trips ALTER COLUMN day SET (pg_attver=83080152);
ALTER TABLE ONLY public.new_trips ALTER COLUMN kind SET (pg_attver=83080152);
ALTER TABLE ONLY public.new_trips ALTER COLUMN km SET (pg_attver=83080152);


ALTER TABLE public.new_trips OWNER TO postgres;

--
-- Name: old_trips; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.old_trips (
    id integer CONSTRAINT trips_id_not_null NOT NULL,
    day date CONSTRAINT trips_day_not_null NOT NULL,
    kind text CONSTRAINT trips_kind_not_null NOT NULL,
    km integer,
    CONSTRAINT old_trips_km_check CHECK ((km < 100)),
    CONSTRAINT trips_km_check CHECK ((km >= 0))
);
ALTER TABLE ONLY public.old_trips ALTER COLUMN id SET (pg_attver=83055136);
ALTER TABLE ONLY public.old_trips ALTER COLUMN day SET (pg_attver=83055136);
ALTER TABLE ONLY public.old_trips ALTER COLUMN kind SET (pg_attver=83055136);
ALTER TABLE ONLY public.old_trips ALTER COLUMN km SET (pg_attver=83055136);


ALTER TABLE public.old_trips OWNER TO postgres;

--
-- Name: permits; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.permits (
    id integer,
    zone integer,
    valid daterange,
    truck integer
);
ALTER TABLE ONLY public.permits ALTER COLUMN id SET (pg_attver=83019936);
ALTER TABLE ONLY public.permits ALTER COLUMN zone SET (pg_attver=83019936);
ALTER TABLE ONLY public.permits ALTER COLUMN valid SET (pg_attver=83019936);
ALTER TABLE ONLY public.permits ALTER COLUMN truck SET (pg_attver=83019936);


ALTER TABLE public.permits OWNER TO postgres;

--
-- Name: plain_vehicles; Type: VIEW; Schema: public; Owner: postgres
--

CREATE VIEW public.plain_vehicles AS
 SELECT id
   FROM ONLY public.vehicles;


ALTER VIEW public.plain_vehicles OWNER TO postgres;

--
-- Name: trucks; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.trucks (
    NOT NULL wheels,
    load numeric(6,1)
)
INHERITS (public.vehicles, public.insured);
ALTER TABLE ONLY public.trucks ALTER COLUMN id SET (pg_attver=82932304);
ALTER TABLE ONLY public.trucks ALTER COLUMN wheels SET (pg_attver=82932304);
ALTER TABLE ONLY public.trucks ALTER COLUMN plate SET (pg_attver=82932304);
ALTER TABLE ONLY public.trucks ALTER COLUMN policy SET (pg_attver=82932304);
ALTER TABLE ONLY public.trucks ALTER COLUMN load SET (pg_attver=82932304);
ALTER TABLE ONLY public.trucks ALTER COLUMN paint SET (pg_attver=82969392);


ALTER TABLE public.trucks OWNER TO postgres;

--
-- Name: tankers; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.tankers (
    plate text NOT NULL
)
INHERITS (public.trucks);
ALTER TABLE ONLY public.tankers ALTER COLUMN id SET (pg_attver=82949832);
ALTER TABLE ONLY public.tankers ALTER COLUMN wheels SET (pg_attver=82949832);
ALTER TABLE ONLY public.tankers ALTER COLUMN plate SET (pg_attver=82949832);
ALTER TABLE ONLY public.tankers ALTER COLUMN policy SET (pg_attver=82949832);
ALTER TABLE ONLY public.tankers ALTER COLUMN load SET (pg_attver=82949832);
ALTER TABLE ONLY public.tankers ALTER COLUMN paint SET (pg_attver=82969824);


ALTER TABLE public.tankers OWNER TO postgres;

--
-- Name: tariffs; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.tariffs (
    zone integer NOT NULL,
    period daterange NOT NULL,
    cents integer,
    euros numeric GENERATED ALWAYS AS (((cents)::numeric / 100.0))
);
ALTER TABLE ONLY public.tariffs ALTER COLUMN zone SET (pg_attver=83000728);
ALTER TABLE ONLY public.tariffs ALTER COLUMN period SET (pg_attver=83000728);
ALTER TABLE ONLY public.tariffs ALTER COLUMN cents SET (pg_attver=83000728);
ALTER TABLE ONLY public.tariffs ALTER COLUMN euros SET (pg_attver=83000728);


ALTER TABLE public.tariffs OWNER TO postgres;

--
-- Name: tours; Type: TABLE; Schema: public; Owner: postgres
--

CREATE TABLE public.tours (
    id integer CONSTRAINT trips_id_not_null NOT NULL,
    day date CONSTRAINT trips_day_not_null NOT NULL,
    kind text CONSTRAINT trips_kind_not_null NOT NULL,
    km integer NOT NULL,
    CONSTRAINT trips_km_check CHECK ((km >= 0))
);
ALTER TABLE ONLY public.tours ALTER COLUMN id SET (pg_attver=83095680);
ALTER TABLE ONLY public.tours ALTER COLUMN day SET (pg_attver=83095680);
ALTER TABLE ONLY public.tours ALTER COLUMN kind SET (pg_attver=83095680);
ALTER TABLE ONLY public.tours ALTER COLUMN km SET (pg_attver=83095680);


ALTER TABLE public.tours OWNER TO postgres;

--
-- Name: new_trips; Type: TABLE ATTACH; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.trips ATTACH PARTITION public.new_trips DEFAULT;


--
-- Name: old_trips; Type: TABLE ATTACH; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.trips ATTACH PARTITION public.old_trips FOR VALUES FROM (MINVALUE) TO ('2024-01-01');


--
-- Name: tours; Type: TABLE ATTACH; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.new_trips ATTACH PARTITION public.tours FOR VALUES IN ('tour', 'round');


--
-- Name: insured insured_policy_check; Type: CHECK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE public.insured
    ADD CONSTRAINT insured_policy_check CHECK ((policy > 100)) NOT ENFORCED;


--
-- Name: trips trips_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.trips
    ADD CONSTRAINT trips_pkey PRIMARY KEY (id, day, kind);


--
-- Name: new_trips new_trips_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.new_trips
    ADD CONSTRAINT new_trips_pkey PRIMARY KEY (id, day, kind);


--
-- Name: old_trips old_trips_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.old_trips
    ADD CONSTRAINT old_trips_pkey PRIMARY KEY (id, day, kind);


--
-- Name: permits permits_id_valid_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.permits
    ADD CONSTRAINT permits_id_valid_key UNIQUE (id, valid WITHOUT OVERLAPS);


--
-- Name: tankers tankers_id_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.tankers
    ADD CONSTRAINT tankers_id_key UNIQUE (id);


--
-- Name: tariffs tariffs_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.tariffs
    ADD CONSTRAINT tariffs_pkey PRIMARY KEY (zone, period WITHOUT OVERLAPS);


--
-- Name: tours tours_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.tours
    ADD CONSTRAINT tours_pkey PRIMARY KEY (id, day, kind);


--
-- Name: vehicles vehicles_pkey; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.vehicles
    ADD CONSTRAINT vehicles_pkey PRIMARY KEY (id);


--
-- Name: vehicles vehicles_plate_key; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.vehicles
    ADD CONSTRAINT vehicles_plate_key UNIQUE (plate);


--
-- Name: trucks weighed; Type: CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE public.trucks
    ADD CONSTRAINT weighed NOT NULL load NOT VALID;


--
-- Name: trips_km_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX trips_km_idx ON ONLY public.trips USING btree (km);


--
-- Name: new_trips_km_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX new_trips_km_idx ON ONLY public.new_trips USING btree (km);


--
-- Name: old_trips_km_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX old_trips_km_idx ON public.old_trips USING btree (km);


--
-- Name: tours_km_idx; Type: INDEX; Schema: public; Owner: postgres
--

CREATE UNIQUE INDEX tours_km_idx ON public.tours USING btree (km);


--
-- Name: tours_km_idx1; Type: INDEX; Schema: public; Owner: postgres
--

CREATE INDEX tours_km_idx1 ON public.tours USING btree (km);


--
-- Name: new_trips_km_idx; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.trips_km_idx ATTACH PARTITION public.new_trips_km_idx;


--
-- Name: new_trips_pkey; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.trips_pkey ATTACH PARTITION public.new_trips_pkey;


--
-- Name: old_trips_km_idx; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.trips_km_idx ATTACH PARTITION public.old_trips_km_idx;


--
-- Name: old_trips_pkey; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.trips_pkey ATTACH PARTITION public.old_trips_pkey;


--
-- Name: tours_km_idx1; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.new_trips_km_idx ATTACH PARTITION public.tours_km_idx1;


--
-- Name: tours_pkey; Type: INDEX ATTACH; Schema: public; Owner: postgres
--

ALTER INDEX public.new_trips_pkey ATTACH PARTITION public.tours_pkey;


--
-- Name: permits permits_truck_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.permits
    ADD CONSTRAINT permits_truck_fkey FOREIGN KEY (truck) REFERENCES public.vehicles(id) NOT ENFORCED;


--
-- Name: permits permits_zone_valid_fkey; Type: FK CONSTRAINT; Schema: public; Owner: postgres
--

ALTER TABLE ONLY public.permits
    ADD CONSTRAINT permits_zone_valid_fkey FOREIGN KEY (zone, PERIOD valid) REFERENCES public.tariffs(zone, PERIOD period);


--
-- PostgreSQL database dump complete
--

\unrestrict OWk5CwHlKaIU67eQAubHdQDZXa647KUH04Jo2Q2jfehUuiGCOYtn9mGQMLPE5TM

