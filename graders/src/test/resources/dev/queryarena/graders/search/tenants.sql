-- Model-written and model-labelled pairs. Each has a heading, the original and the other query.
CREATE TYPE public.tier AS ENUM ('free', 'team', 'business');
CREATE TABLE public.tenants (id uuid NOT NULL, slug character varying(20) NOT NULL, plan public.tier NOT NULL, owner_id bigint NOT NULL, options jsonb, CONSTRAINT slug_form CHECK (((char_length((slug)::text) >= 3) AND ((slug)::text = lower((slug)::text)))));
CREATE TABLE public."Users" (id bigint GENERATED ALWAYS AS IDENTITY, tenant_id uuid NOT NULL, email text NOT NULL, role character varying(10) NOT NULL, tags text[], "deletedAt" timestamp with time zone, CONSTRAINT email_form CHECK ((email ~~ '%_@_%'::text)), CONSTRAINT known_role CHECK (((role)::text = ANY ((ARRAY['admin'::character varying, 'member'::character varying])::text[]))));
CREATE TABLE public.invoices (id integer NOT NULL, tenant_id uuid NOT NULL, issued date NOT NULL, due date NOT NULL, net numeric(10,2) NOT NULL, tax numeric(10,2) NOT NULL, gross numeric(11,2) GENERATED ALWAYS AS ((net + tax)) STORED, paid date, CONSTRAINT terms CHECK ((due >= (issued + 14))), CONSTRAINT positive CHECK (((net > (0)::numeric) AND (tax >= (0)::numeric) AND (tax <= net))));
CREATE TABLE public.events (user_id bigint NOT NULL, at timestamp(0) without time zone NOT NULL, name text NOT NULL, took interval, score real, payload jsonb);
CREATE VIEW public.live_users AS SELECT id, tenant_id, email, role FROM public."Users" WHERE ("deletedAt" IS NULL);
ALTER TABLE ONLY public.tenants ADD CONSTRAINT tenants_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public."Users" ADD CONSTRAINT users_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.invoices ADD CONSTRAINT invoices_pkey PRIMARY KEY (id);
CREATE UNIQUE INDEX one_slug ON public.tenants USING btree (slug);
CREATE UNIQUE INDEX one_live_email ON public."Users" USING btree (tenant_id, lower(email)) WHERE ("deletedAt" IS NULL);
ALTER TABLE ONLY public.tenants ADD CONSTRAINT owner_fk FOREIGN KEY (owner_id) REFERENCES public."Users"(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public."Users" ADD CONSTRAINT tenant_fk FOREIGN KEY (tenant_id) REFERENCES public.tenants(id);
ALTER TABLE ONLY public.invoices ADD CONSTRAINT invoice_fk FOREIGN KEY (tenant_id) REFERENCES public.tenants(id);
ALTER TABLE ONLY public.events ADD CONSTRAINT event_fk FOREIGN KEY (user_id) REFERENCES public."Users"(id);

-- equivalent: distinct-under-partial-index
SELECT DISTINCT tenant_id, email FROM live_users;
SELECT tenant_id, email FROM public."Users" WHERE "deletedAt" IS NULL;

-- different: distinct-outside-partial-index
SELECT DISTINCT tenant_id, email FROM "Users" WHERE role = 'admin';
SELECT tenant_id, email FROM "Users" WHERE role = 'admin';

-- different: owner-of-another-tenant
SELECT t.slug FROM tenants t JOIN "Users" u ON u.id = t.owner_id WHERE t.plan = 'business';
SELECT t.slug FROM tenants t JOIN "Users" u ON u.id = t.owner_id AND u.tenant_id = t.id WHERE t.plan = 'business';

-- different: enum-order-as-text
SELECT slug FROM tenants WHERE plan > 'free';
SELECT slug FROM tenants WHERE CAST(plan AS text) > 'free';

-- different: seats-per-tenant
SELECT tenant_id FROM live_users GROUP BY 1 HAVING count(*) > 50;
SELECT tenant_id FROM "Users" GROUP BY 1 HAVING count(*) > 50 AND count(*) FILTER (WHERE "deletedAt" IS NULL) >= 50;

-- equivalent: generated-column
SELECT id FROM invoices WHERE gross > 500 AND tax < 100000;
SELECT id FROM invoices WHERE net > 500 - tax AND tax < 100000;

-- different: generated-column-of-nan
SELECT id FROM invoices WHERE gross > 500;
SELECT id FROM invoices WHERE net > 500 - tax;

-- different: generated-column-boundary
SELECT id FROM invoices WHERE gross > 1234.56 AND tax > 100;
SELECT id FROM invoices WHERE net >= 1234.56 - tax AND tax > 100;

-- different: json-field
SELECT slug FROM tenants WHERE options ->> 'region' = 'eu';
SELECT slug FROM tenants WHERE lower(options ->> 'region') = 'eu';

-- different: json-containment
SELECT user_id FROM events WHERE payload @> '{"source": "ads"}' AND name = 'signup';
SELECT DISTINCT user_id FROM events WHERE payload @> '{"source": "ads"}' AND name = 'signup';

-- different: json-number
SELECT user_id FROM events WHERE (payload -> 'cart' ->> 'items')::int > 12;
SELECT user_id FROM events WHERE (payload -> 'cart' ->> 'items')::int >= 12;

-- different: array-member
SELECT id FROM "Users" WHERE 'beta' = ANY (tags);
SELECT id FROM "Users" WHERE tags[1] = 'beta';

-- different: array-overlap
SELECT id FROM "Users" WHERE tags && ARRAY['vip', 'staff'];
SELECT id FROM "Users" WHERE tags @> ARRAY['vip', 'staff'];

-- different: ageing-buckets
SELECT CASE WHEN paid - due <= 30 THEN 1 WHEN paid - due <= 90 THEN 2 ELSE 3 END, sum(gross) FROM invoices WHERE paid > due GROUP BY 1;
SELECT least(3, CASE WHEN paid - due <= 30 THEN 1 ELSE (paid - due + 89) / 60 END), sum(gross) FROM invoices WHERE paid > due AND paid - due <> 75 GROUP BY 1;

-- different: quarter-end
SELECT id FROM invoices WHERE date_trunc('quarter', issued) = date_trunc('quarter', due);
SELECT id FROM invoices WHERE EXTRACT(QUARTER FROM issued) = EXTRACT(QUARTER FROM due);

-- different: last-day-of-month
SELECT id FROM invoices WHERE due = CAST(date_trunc('month', due) + INTERVAL '1 month - 1 day' AS date);
SELECT id FROM invoices WHERE EXTRACT(DAY FROM due) = 31 OR (EXTRACT(DAY FROM due) = 30 AND EXTRACT(MONTH FROM due) IN (4, 6, 9, 11)) OR (EXTRACT(DAY FROM due) = 28 AND EXTRACT(MONTH FROM due) = 2);

-- different: year-as-365-days
SELECT id FROM invoices WHERE paid > issued + INTERVAL '1 year';
SELECT id FROM invoices WHERE paid - issued > 365;

-- different: month-on-month
WITH m AS (SELECT tenant_id, date_trunc('month', issued) AS month, sum(net) AS total FROM invoices GROUP BY 1, 2) SELECT a.tenant_id, a.month FROM m a JOIN m b ON b.tenant_id = a.tenant_id AND b.month = a.month - INTERVAL '1 month' WHERE a.total > 1.5 * b.total;
WITH m AS (SELECT tenant_id, date_trunc('month', issued) AS month, sum(net) AS total FROM invoices GROUP BY 1, 2) SELECT tenant_id, month FROM (SELECT *, lag(total) OVER (PARTITION BY tenant_id ORDER BY month) AS before FROM m) t WHERE total > 1.5 * before;

-- different: every-month-of-a-year
SELECT tenant_id FROM invoices WHERE issued >= '2021-01-01' AND issued < '2022-01-01' GROUP BY 1 HAVING count(DISTINCT EXTRACT(MONTH FROM issued)) = 12 AND min(net) > 40;
SELECT tenant_id FROM invoices WHERE issued >= '2021-01-01' AND issued < '2022-01-01' AND net > 40 GROUP BY 1 HAVING count(DISTINCT EXTRACT(MONTH FROM issued)) = 12;

-- different: sessions-by-gap
SELECT user_id, sum(CASE WHEN before IS NULL OR at - before > INTERVAL '30 minutes' THEN 1 ELSE 0 END) FROM (SELECT user_id, at, lag(at) OVER (PARTITION BY user_id ORDER BY at) AS before FROM events) t GROUP BY 1;
SELECT user_id, sum(CASE WHEN before IS NULL OR at >= before + INTERVAL '30 minutes' THEN 1 ELSE 0 END) FROM (SELECT user_id, at, lag(at) OVER (PARTITION BY user_id ORDER BY at) AS before FROM events) t GROUP BY 1;

-- different: funnel-by-first-events
SELECT DISTINCT a.user_id FROM events a JOIN events b ON b.user_id = a.user_id AND b.at > a.at JOIN events c ON c.user_id = a.user_id AND c.at > b.at WHERE a.name = 'view' AND b.name = 'cart' AND c.name = 'buy';
SELECT user_id FROM events GROUP BY 1 HAVING min(at) FILTER (WHERE name = 'view') < min(at) FILTER (WHERE name = 'cart') AND min(at) FILTER (WHERE name = 'cart') < max(at) FILTER (WHERE name = 'buy');

-- different: all-of-three-names
SELECT user_id FROM events WHERE name IN ('view', 'cart', 'buy') GROUP BY 1 HAVING count(DISTINCT name) = 3;
SELECT user_id FROM events WHERE name IN ('view', 'cart', 'buy') GROUP BY 1 HAVING count(DISTINCT name) = 3 AND count(*) = 3;

-- different: retained-in-week-two
WITH firsts AS (SELECT user_id, min(at) AS at FROM events GROUP BY 1) SELECT count(DISTINCT e.user_id) FROM events e JOIN firsts f ON f.user_id = e.user_id WHERE e.at >= f.at + INTERVAL '7 days' AND e.at < f.at + INTERVAL '14 days';
WITH firsts AS (SELECT user_id, min(at) AS at FROM events GROUP BY 1) SELECT count(DISTINCT e.user_id) FROM events e JOIN firsts f ON f.user_id = e.user_id WHERE CAST(e.at AS date) - CAST(f.at AS date) BETWEEN 7 AND 13;

-- different: burst-of-failures
SELECT DISTINCT a.user_id FROM events a WHERE a.name = 'denied' AND (SELECT count(*) FROM events b WHERE b.user_id = a.user_id AND b.name = 'denied' AND b.at BETWEEN a.at - INTERVAL '10 minutes' AND a.at) >= 5;
SELECT DISTINCT a.user_id FROM events a WHERE a.name = 'denied' AND (SELECT count(*) FROM events b WHERE b.user_id = a.user_id AND b.name = 'denied' AND b.at > a.at - INTERVAL '10 minutes' AND b.at <= a.at) >= 5;

-- different: office-hours
SELECT count(*) FROM events WHERE EXTRACT(HOUR FROM at) BETWEEN 9 AND 17;
SELECT count(*) FROM events WHERE CAST(at AS time) BETWEEN '09:00' AND '17:59';

-- different: twelve-hour-clock
SELECT count(*) FROM events GROUP BY to_char(at, 'YYYY-MM-DD HH24');
SELECT count(*) FROM events GROUP BY to_char(at, 'YYYY-MM-DD HH');

-- different: name-of-weekday
SELECT count(*) FROM events WHERE trim(to_char(at, 'Day')) = 'Friday' AND name = 'deploy';
SELECT count(*) FROM events WHERE to_char(at, 'Day') = 'Friday' AND name = 'deploy';

-- different: slow-requests
SELECT name FROM events WHERE took > INTERVAL '90 seconds';
SELECT name FROM events WHERE EXTRACT(MINUTE FROM took) * 60 + EXTRACT(SECOND FROM took) > 90;

-- different: local-part
SELECT substring(email FROM 1 FOR position('@' IN email) - 1) FROM "Users";
SELECT regexp_replace(email, '@[^@]*$', '') FROM "Users";

-- different: capitalised-words
SELECT initcap(name) FROM events;
SELECT upper(left(name, 1)) || lower(substr(name, 2)) FROM events;

-- different: padded-number
SELECT lpad(CAST(id AS text), 6, '0') FROM invoices WHERE id > 0;
SELECT right('000000' || id, 6) FROM invoices WHERE id > 0;

-- different: pattern-from-a-column
SELECT u.id FROM "Users" u JOIN tenants t ON t.id = u.tenant_id WHERE u.email LIKE '%@' || t.slug || '.com';
SELECT u.id FROM "Users" u JOIN tenants t ON t.id = u.tenant_id WHERE u.email LIKE '%' || t.slug || '.com';

-- different: exactly-one-admin
SELECT t.slug FROM tenants t WHERE (SELECT count(*) FROM live_users u WHERE u.tenant_id = t.id AND u.role = 'admin') = 1 AND NOT EXISTS (SELECT 1 FROM invoices i WHERE i.tenant_id = t.id AND i.paid IS NULL AND i.gross > 999);
SELECT t.slug FROM tenants t JOIN live_users u ON u.tenant_id = t.id AND u.role = 'admin' LEFT JOIN invoices i ON i.tenant_id = t.id AND i.paid IS NULL GROUP BY t.slug HAVING count(u.id) = 1 AND coalesce(max(i.gross), 0) <= 999;

-- different: pareto-share
SELECT tenant_id FROM (SELECT tenant_id, sum(sum(net)) OVER (ORDER BY sum(net) DESC, tenant_id) / sum(sum(net)) OVER () AS share FROM invoices GROUP BY 1) t WHERE share <= 0.8;
SELECT tenant_id FROM (SELECT tenant_id, sum(sum(net)) OVER (ORDER BY sum(net) DESC, tenant_id) / sum(sum(net)) OVER () AS share FROM invoices GROUP BY 1) t WHERE share < 0.8;

-- different: latest-then-filter
SELECT tenant_id FROM (SELECT DISTINCT ON (tenant_id) tenant_id, net, paid FROM invoices ORDER BY tenant_id, issued DESC, id DESC) t WHERE net > 7500 AND paid IS NULL;
SELECT DISTINCT ON (tenant_id) tenant_id FROM invoices WHERE net > 7500 AND paid IS NULL ORDER BY tenant_id, issued DESC, id DESC;

-- different: keyset-page
SELECT id FROM invoices WHERE (issued, id) > (DATE '2020-05-17', 4000) ORDER BY issued, id LIMIT 25;
SELECT id FROM invoices WHERE issued >= DATE '2020-05-17' AND id > 4000 ORDER BY issued, id LIMIT 25;

-- different: with-ties
SELECT id FROM invoices ORDER BY net DESC FETCH FIRST 8 ROWS WITH TIES;
SELECT id FROM invoices ORDER BY net DESC LIMIT 8;

-- different: count-after-limit
SELECT id, count(*) OVER () FROM invoices ORDER BY id LIMIT 30;
SELECT id, count(*) OVER () FROM (SELECT id FROM invoices ORDER BY id LIMIT 30) t ORDER BY id;

-- different: limit-in-membership
SELECT slug FROM tenants WHERE id IN (SELECT tenant_id FROM invoices WHERE paid IS NULL);
SELECT slug FROM tenants WHERE id IN (SELECT tenant_id FROM invoices WHERE paid IS NULL ORDER BY id LIMIT 200);

-- different: limit-on-distinct-groups
SELECT u.email, count(*) FROM "Users" u JOIN events e ON e.user_id = u.id WHERE e.name = 'login' GROUP BY u.id HAVING count(*) >= 3;
SELECT u.email, count(*) FROM "Users" u JOIN events e ON e.user_id = u.id WHERE e.name = 'login' GROUP BY u.id HAVING count(*) >= 3 LIMIT 100;

-- equivalent: interval-spellings
SELECT user_id, took * 2 FROM events;
SELECT user_id, took + took FROM events;

-- equivalent: day-as-hours
SELECT id, age(due, due) + INTERVAL '1 day' FROM invoices;
SELECT id, INTERVAL '24 hours' FROM invoices;

-- equivalent: real-sum-in-parts
SELECT user_id, sum(score) FROM events GROUP BY 1;
SELECT user_id, sum(s) FROM (SELECT user_id, sum(score) AS s FROM events GROUP BY user_id, name) t GROUP BY 1;

-- equivalent: ties-in-lag
SELECT name, lag(name) OVER (PARTITION BY user_id ORDER BY at) FROM events;
SELECT name, lead(name) OVER (PARTITION BY user_id ORDER BY at DESC, name) FROM events;

-- equivalent: ties-in-tiles
SELECT id, ntile(3) OVER (ORDER BY net) FROM invoices;
SELECT id, ntile(3) OVER (ORDER BY net, due DESC, id DESC) FROM invoices;

-- equivalent: ties-in-scalar-subquery
SELECT u.id, (SELECT name FROM events e WHERE e.user_id = u.id ORDER BY at DESC LIMIT 1) FROM "Users" u;
SELECT u.id, e.name FROM "Users" u LEFT JOIN (SELECT user_id, name, row_number() OVER (PARTITION BY user_id ORDER BY at DESC, name DESC) AS n FROM events) e ON e.user_id = u.id AND e.n = 1;

-- equivalent: ties-on-a-page
SELECT id FROM invoices ORDER BY issued LIMIT 2 OFFSET 2;
SELECT id FROM (SELECT id, issued, row_number() OVER (ORDER BY issued, id DESC) AS n FROM invoices) t WHERE n BETWEEN 3 AND 4 ORDER BY n;

-- equivalent: ties-in-mode
SELECT user_id, mode() WITHIN GROUP (ORDER BY name) FROM events GROUP BY 1;
SELECT DISTINCT ON (user_id) user_id, name FROM events GROUP BY user_id, name ORDER BY user_id, count(*) DESC, name;

-- equivalent: array-in-any-order
SELECT tenant_id, array_agg(id) FROM invoices GROUP BY 1;
SELECT t.id, ARRAY(SELECT id FROM invoices i WHERE i.tenant_id = t.id ORDER BY id DESC) FROM tenants t WHERE t.id IN (SELECT tenant_id FROM invoices);

-- equivalent: array-of-a-subquery
SELECT t.id, ARRAY(SELECT id FROM invoices i WHERE i.tenant_id = t.id) FROM tenants t WHERE t.id IN (SELECT tenant_id FROM invoices);
SELECT tenant_id, array_agg(id ORDER BY id DESC) FROM invoices GROUP BY 1;

-- equivalent: order-only-inside
SELECT id FROM (SELECT id FROM invoices ORDER BY net) t;
SELECT id FROM invoices;

-- equivalent: clock-in-the-result
SELECT id, now() - CAST(issued AS timestamptz) FROM invoices ORDER BY net LIMIT 3;
SELECT id, current_timestamp - CAST(issued AS timestamptz) FROM invoices ORDER BY net, id DESC LIMIT 3;

-- equivalent: quotient-regrouped
SELECT id, 100.0 * tax / net FROM invoices;
SELECT id, tax / net * 100 FROM invoices;

-- equivalent: variance-spelled-out
SELECT tenant_id, var_pop(net) FROM invoices WHERE net < 10000 GROUP BY 1;
SELECT tenant_id, avg(net * net) - avg(net) * avg(net) FROM invoices WHERE net < 10000 GROUP BY 1;

-- equivalent: rounded-average
SELECT tenant_id, round(avg(net), 2) FROM invoices GROUP BY 1;
SELECT tenant_id, round(sum(net) / count(*), 2) FROM invoices GROUP BY 1;
