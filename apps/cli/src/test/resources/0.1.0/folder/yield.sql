SELECT site, (SELECT SUM(kilos) FROM harvests WHERE hive_id = hives.id) FROM hives;
