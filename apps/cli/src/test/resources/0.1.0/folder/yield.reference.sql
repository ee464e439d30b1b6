SELECT h.site, SUM(v.kilos) FROM hives h LEFT JOIN harvests v ON v.hive_id = h.id GROUP BY h.id, h.site;
