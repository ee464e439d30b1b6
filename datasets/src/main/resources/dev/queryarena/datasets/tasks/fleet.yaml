# Model-written tasks over a fleet of sensors: time series, many NULLs, and a few very busy devices.
version: 1
schema_file: fleet.sql

data:
  sites:
    rows: 12
    columns:
      name: {pattern: "{Depot|Plant|Wharf} {row}"}
      region: {values: [north, south, east, west], nulls: 0.2}
  technicians:
    rows: 40
    columns:
      name: {pattern: "{Amal|Birk|Cleo|Dev|Esi|Femi} {Kaya|Lund|Mora|Nair|Oduya}"}
      site_id: {nulls: 0.2}
      hired_on: {min: 2018-01-01, max: 2023-12-31, sequence: true}
  devices:
    rows: 80
    columns:
      serial_no: {pattern: "SN-{row}"}
      model: {values: [alder, birch, cedar, elm], skew: 0.7}
      firmware: {min: 1, max: 6, nulls: 0.2}
      site_id: {skew: 0.8, nulls: 0.15}
      installed_on: {min: 2022-01-01, max: 2023-12-31, sequence: true}
  readings:
    rows: 2500
    columns:
      device_id: {skew: 0.7, coverage: 0.9}
      taken_at: {min: "2024-01-01 00:00:00", max: "2024-03-31 23:00:00", step: 1800, sequence: true}
      temperature: {min: -10, max: 45, step: 0.5, nulls: 0.1}
      battery: {min: 0, max: 100, nulls: 0.15}
  heartbeats:
    rows: 1600
    columns:
      device_id: {skew: 0.5, coverage: 0.55}
      day_no: {min: 1, max: 60}
      signal_dbm: {min: -110, max: -50, nulls: 0.1}
  alerts:
    rows: 900
    columns:
      device_id: {skew: 1, coverage: 0.8}
      severity: {min: 1, max: 5, skew: 0.5}
      code: {values: [overheat, low_battery, offline, tamper, drift], skew: 0.5, nulls: 0.15}
      raised_at: {min: "2024-01-01 00:00:00", max: "2024-03-31 23:00:00", step: 3600, sequence: true}
      cleared_at: {after: raised_at, min: 1800, max: 259200, step: 1800, nulls: 0.04}
      technician_id: {skew: 0.7, coverage: 0.7, nulls: 0.25}

tasks:
  - task_id: fleet_readings_on_day
    name: One day's readings
    difficulty: easy
    task_description: For each device, count its readings on ${day} and give the ${measure.words}.
    hints:
      - There is an index on taken_at, but a cast hides the column from it.
      - Think about the readings in the last second of the day, and at the midnight after it.
    slow_query: |
      SELECT device_id, COUNT(*) AS reading_count, ${measure.sql} AS ${measure.name}
      FROM readings
      WHERE CAST(taken_at AS DATE) = DATE '${day}'
      GROUP BY device_id
    reference_query: |
      SELECT device_id, COUNT(*) AS reading_count, ${measure.sql} AS ${measure.name}
      FROM readings
      WHERE taken_at >= DATE '${day}' AND taken_at < DATE '${day}' + 1
      GROUP BY device_id
    traps:
      - |
        SELECT device_id, COUNT(*) AS reading_count, ${measure.sql} AS ${measure.name} FROM readings
        WHERE taken_at BETWEEN TIMESTAMP '${day} 00:00:00' AND TIMESTAMP '${day} 23:59:59'
        GROUP BY device_id
    parameters:
      day: {from: 2024-01-02, to: 2024-03-30}
      measure:
        - {words: highest temperature, sql: MAX(temperature), name: warmest}
        - {words: lowest temperature, sql: MIN(temperature), name: coldest}
        - {words: lowest battery level, sql: MIN(battery), name: lowest_battery}

  - task_id: fleet_latest_reading
    name: Each device's last known value
    difficulty: medium
    split: test
    task_description: >-
      For each device, give its ${end.words} reading since ${since} that has a ${column}.
    slow_query: |
      SELECT r.device_id, r.taken_at, r.${column}
      FROM readings r
      WHERE r.taken_at >= TIMESTAMP '${since} 00:00:00'
        AND r.${column} IS NOT NULL
        AND r.taken_at IN (
          SELECT ${end.function}(same.taken_at)
          FROM readings same
          WHERE same.device_id = r.device_id
            AND same.taken_at >= TIMESTAMP '${since} 00:00:00'
            AND same.${column} IS NOT NULL
          GROUP BY same.device_id
        )
    reference_query: |
      WITH numbered AS (
        SELECT device_id, taken_at, ${column},
          ROW_NUMBER() OVER (PARTITION BY device_id ORDER BY taken_at ${end.direction}) AS place
        FROM readings
        WHERE taken_at >= TIMESTAMP '${since} 00:00:00' AND ${column} IS NOT NULL
      )
      SELECT device_id, taken_at, ${column}
      FROM numbered
      WHERE place = 1
    parameters:
      since: {from: 2024-02-25, to: 2024-03-25}
      column: [temperature, battery]
      end:
        - {words: latest, function: MAX, direction: DESC}
        - {words: first, function: MIN, direction: ASC}

  - task_id: fleet_sudden_changes
    name: Jumps between consecutive readings
    difficulty: hard
    task_description: >-
      For the devices with ids from ${first} to ${last}, list the readings whose ${column} is more
      than ${jump} above that of the reading just before.
    slow_query: |
      SELECT r.device_id, r.taken_at, r.${column} - prev.${column} AS rise
      FROM readings r
      JOIN readings prev ON prev.device_id = r.device_id AND prev.taken_at < r.taken_at
      WHERE r.device_id BETWEEN ${first} AND ${last}
        AND r.${column} - prev.${column} > ${jump}
        AND NOT EXISTS (
          SELECT 1
          FROM readings mid
          WHERE mid.device_id = r.device_id
            AND mid.taken_at > prev.taken_at
            AND mid.taken_at < r.taken_at
        )
    reference_query: |
      WITH changes AS (
        SELECT device_id, taken_at,
          ${column} - LAG(${column}) OVER (PARTITION BY device_id ORDER BY taken_at) AS rise
        FROM readings
        WHERE device_id BETWEEN ${first} AND ${last}
      )
      SELECT device_id, taken_at, rise
      FROM changes
      WHERE rise > ${jump}
    traps:
      - |
        SELECT * FROM (
          SELECT device_id, taken_at,
            ${column} - LAG(${column}) OVER (PARTITION BY device_id ORDER BY taken_at) AS rise
          FROM readings WHERE device_id BETWEEN ${first} AND ${last} AND ${column} IS NOT NULL) AS changes
        WHERE rise > ${jump}
    parameters:
      first: {from: 5, to: 10}
      last: {from: 16, to: 21}
      column: [temperature, battery]
      jump: [20, 15, 25]

  - task_id: fleet_streaks
    name: Unbroken runs of daily heartbeats
    difficulty: hard
    task_description: >-
      For the devices with ids from ${first} to ${last}, list the runs of at least ${length}
      consecutive days with a heartbeat, each with its first and last day.
    slow_query: |
      SELECT device_id, first_day, last_day
      FROM (
        SELECT s.device_id, s.day_no AS first_day,
          (SELECT MIN(e.day_no)
           FROM heartbeats e
           WHERE e.device_id = s.device_id
             AND e.day_no >= s.day_no
             AND NOT EXISTS (SELECT 1 FROM heartbeats n
                             WHERE n.device_id = e.device_id AND n.day_no = e.day_no + 1)) AS last_day
        FROM heartbeats s
        WHERE s.device_id BETWEEN ${first} AND ${last}
          AND NOT EXISTS (SELECT 1 FROM heartbeats p
                          WHERE p.device_id = s.device_id AND p.day_no = s.day_no - 1)
      ) AS runs
      WHERE last_day - first_day + 1 >= ${length}
    reference_query: |
      WITH days AS (
        SELECT device_id, day_no,
          day_no - ROW_NUMBER() OVER (PARTITION BY device_id ORDER BY day_no) AS run
        FROM heartbeats
        WHERE device_id BETWEEN ${first} AND ${last}
      )
      SELECT device_id, MIN(day_no) AS first_day, MAX(day_no) AS last_day
      FROM days
      GROUP BY device_id, run
      HAVING COUNT(*) >= ${length}
    parameters:
      first: {from: 3, to: 11}
      last: {from: 14, to: 23}
      length: [2, 3]

  - task_id: fleet_outages
    name: Gaps between heartbeats
    difficulty: hard
    split: test
    task_description: >-
      For the devices with ids from ${first} to ${last}, list the gaps in which more than ${days}
      days passed from one heartbeat to the next.
    slow_query: |
      SELECT h.device_id, h.day_no AS last_seen, MIN(later.day_no) AS seen_again
      FROM heartbeats h
      JOIN heartbeats later ON later.device_id = h.device_id AND later.day_no > h.day_no
      WHERE h.device_id BETWEEN ${first} AND ${last}
      GROUP BY h.device_id, h.day_no
      HAVING MIN(later.day_no) - h.day_no > ${days}
    reference_query: |
      WITH steps AS (
        SELECT device_id, day_no AS last_seen,
          LEAD(day_no) OVER (PARTITION BY device_id ORDER BY day_no) AS seen_again
        FROM heartbeats
        WHERE device_id BETWEEN ${first} AND ${last}
      )
      SELECT device_id, last_seen, seen_again
      FROM steps
      WHERE seen_again - last_seen > ${days}
    parameters:
      first: {from: 8, to: 16}
      last: {from: 22, to: 30}
      days: [2, 1, 3]

  - task_id: fleet_moving_window
    name: Signal strength over a moving window
    difficulty: hard
    split: validation
    task_description: >-
      For each heartbeat of the devices with ids from ${first} to ${last}, give the ${measure.words}
      over that day and the ${days} days before it.
    slow_query: |
      SELECT h.device_id, h.day_no,
        (SELECT ${measure.function}(w.signal_dbm)
         FROM heartbeats w
         WHERE w.device_id = h.device_id
           AND h.day_no - w.day_no BETWEEN 0 AND ${days}) AS ${measure.name}
      FROM heartbeats h
      WHERE h.device_id BETWEEN ${first} AND ${last}
    reference_query: |
      SELECT device_id, day_no,
        ${measure.function}(signal_dbm) OVER (
          PARTITION BY device_id ORDER BY day_no
          RANGE BETWEEN ${days} PRECEDING AND CURRENT ROW) AS ${measure.name}
      FROM heartbeats
      WHERE device_id BETWEEN ${first} AND ${last}
    traps:
      - |
        SELECT device_id, day_no, ${measure.function}(signal_dbm) OVER (
          PARTITION BY device_id ORDER BY day_no ROWS ${days} PRECEDING) AS ${measure.name}
        FROM heartbeats WHERE device_id BETWEEN ${first} AND ${last}
    parameters:
      first: {from: 10, to: 13}
      last: {from: 15, to: 18}
      days: [2, 1, 3, 6]
      measure:
        - {words: weakest signal, function: MIN, name: weakest}
        - {words: strongest signal, function: MAX, name: strongest}
        - {words: number of signal values, function: COUNT, name: samples}

  - task_id: fleet_idle_technicians
    name: Technicians without a serious alert
    difficulty: medium
    split: test
    task_description: >-
      List the technicians hired since ${hired} who have not been given an alert of severity
      ${severity} or more. Alerts that nobody has been given do not matter.
    slow_query: |
      SELECT t.id, t.${shown}
      FROM technicians t
      WHERE t.hired_on >= DATE '${hired}'
        AND t.id NOT IN (
          SELECT a.technician_id
          FROM alerts a
          JOIN devices d ON d.id = a.device_id
          WHERE a.severity >= ${severity} AND a.technician_id IS NOT NULL
        )
    reference_query: |
      SELECT t.id, t.${shown}
      FROM technicians t
      WHERE t.hired_on >= DATE '${hired}'
        AND NOT EXISTS (
          SELECT 1 FROM alerts a WHERE a.technician_id = t.id AND a.severity >= ${severity})
    traps:
      - |
        SELECT id, ${shown} FROM technicians WHERE hired_on >= DATE '${hired}'
          AND id NOT IN (SELECT technician_id FROM alerts WHERE severity >= ${severity})
    parameters:
      hired: {from: 2019-01-01, to: 2021-06-01, step: 30}
      severity: [2, 3]
      shown: [name, site_id, hired_on]

  - task_id: fleet_open_alerts
    name: Alerts not yet cleared at a given time
    difficulty: easy
    task_description: >-
      By ${group}, count the alerts that were cleared after ${day} ${time} or have not been cleared.
    hints:
      - There is an index on cleared_at, which COALESCE hides.
      - An alert that is still open has no cleared_at.
    slow_query: |
      SELECT ${group}, COUNT(*) AS alert_count
      FROM alerts
      WHERE COALESCE(cleared_at, TIMESTAMP '9999-01-01 00:00:00') > TIMESTAMP '${day} ${time}:00'
      GROUP BY ${group}
    reference_query: |
      WITH uncleared AS (
        SELECT ${group} FROM alerts WHERE cleared_at > TIMESTAMP '${day} ${time}:00'
        UNION ALL
        SELECT ${group} FROM alerts WHERE cleared_at IS NULL
      )
      SELECT ${group}, COUNT(*) AS alert_count
      FROM uncleared
      GROUP BY ${group}
    traps:
      - |
        SELECT ${group}, COUNT(*) AS alert_count FROM alerts
        WHERE cleared_at > TIMESTAMP '${day} ${time}:00' GROUP BY ${group}
    parameters:
      day: {from: 2024-03-28, to: 2024-04-01}
      time: ["12:00", "00:00", "03:00", "06:00", "08:30", "10:45", "15:20", "18:00", "20:00", "22:15"]
      group: [severity, code, technician_id]

  - task_id: fleet_peer_groups
    name: Devices beside their peers
    difficulty: medium
    task_description: >-
      For each device installed since ${since}, count such devices with the same ${group}, and give
      the ${end.words} installation among them. Devices with no ${group} form one group.
    slow_query: |
      SELECT d.id, d.${group},
        (SELECT COUNT(*) FROM devices p
         WHERE p.${group} IS NOT DISTINCT FROM d.${group}
           AND p.installed_on >= DATE '${since}') AS peers,
        (SELECT ${end.function}(p.installed_on) FROM devices p
         WHERE p.${group} IS NOT DISTINCT FROM d.${group}
           AND p.installed_on >= DATE '${since}') AS ${end.words}_installed
      FROM devices d
      WHERE d.installed_on >= DATE '${since}'
    reference_query: |
      SELECT id, ${group},
        COUNT(*) OVER (PARTITION BY ${group}) AS peers,
        ${end.function}(installed_on) OVER (PARTITION BY ${group}) AS ${end.words}_installed
      FROM devices
      WHERE installed_on >= DATE '${since}'
    traps:
      - |
        SELECT d.id, d.${group}, g.peers, g.${end.words}_installed
        FROM devices d JOIN (
          SELECT ${group}, COUNT(*) AS peers, ${end.function}(installed_on) AS ${end.words}_installed
          FROM devices WHERE installed_on >= DATE '${since}' GROUP BY ${group}
        ) AS g ON g.${group} = d.${group}
        WHERE d.installed_on >= DATE '${since}'
    parameters:
      group: [firmware, site_id]
      since: {from: 2022-02-01, to: 2023-02-01, step: 7}
      end:
        - {words: first, function: MIN}
        - {words: latest, function: MAX}

  - task_id: fleet_alert_counts
    name: Alert counts of every device
    difficulty: medium
    split: test
    task_description: >-
      For every device not of the model ${model}, count its alerts, those still open, those of
      severity ${severity} or more, and those with the code ${code}. A device with none gets zeros.
    slow_query: |
      SELECT d.id, d.${shown},
        (SELECT COUNT(*) FROM alerts a WHERE a.device_id = d.id) AS alert_count,
        (SELECT COUNT(*) FROM alerts a WHERE a.device_id = d.id AND a.cleared_at IS NULL) AS open_count,
        (SELECT COUNT(*) FROM alerts a WHERE a.device_id = d.id AND a.severity >= ${severity}) AS serious_count,
        (SELECT COUNT(*) FROM alerts a WHERE a.device_id = d.id AND a.code = '${code}') AS ${code}_count
      FROM devices d
      WHERE d.model <> '${model}'
    reference_query: |
      WITH counts AS (
        SELECT device_id, COUNT(*) AS alerts,
          COUNT(*) FILTER (WHERE cleared_at IS NULL) AS uncleared,
          COUNT(*) FILTER (WHERE severity >= ${severity}) AS serious,
          COUNT(*) FILTER (WHERE code = '${code}') AS coded
        FROM alerts
        GROUP BY device_id
      )
      SELECT d.id, d.${shown},
        COALESCE(c.alerts, 0) AS alert_count, COALESCE(c.uncleared, 0) AS open_count,
        COALESCE(c.serious, 0) AS serious_count, COALESCE(c.coded, 0) AS ${code}_count
      FROM devices d
      LEFT JOIN counts c ON c.device_id = d.id
      WHERE d.model <> '${model}'
    traps:
      - |
        SELECT d.id, d.${shown}, COUNT(a.id) AS alert_count,
          SUM(CASE WHEN a.cleared_at IS NULL THEN 1 ELSE 0 END) AS open_count,
          SUM(CASE WHEN a.severity >= ${severity} THEN 1 ELSE 0 END) AS serious_count,
          SUM(CASE WHEN a.code = '${code}' THEN 1 ELSE 0 END) AS ${code}_count
        FROM devices d LEFT JOIN alerts a ON a.device_id = d.id
        WHERE d.model <> '${model}' GROUP BY d.id, d.${shown}
    parameters:
      model: [elm, birch, cedar]
      severity: [4, 3, 5]
      code: [overheat, low_battery, offline, tamper, drift]
      shown: [serial_no, model, firmware, site_id]

  - task_id: fleet_worst_alerts
    name: The worst alerts of each device
    difficulty: hard
    split: test
    task_description: >-
      Among the alerts raised since ${since}, list the ${n} ${order.words} of each device. The lower id
      wins a tie.
    slow_query: |
      SELECT a.device_id, a.id, a.${order.column}
      FROM alerts a
      WHERE a.id IN (
        SELECT worst.id
        FROM alerts worst
        WHERE worst.device_id = a.device_id AND worst.raised_at >= TIMESTAMP '${since} 00:00:00'
        ORDER BY worst.${order.column} ${order.direction}, worst.id
        LIMIT ${n}
      )
    reference_query: |
      WITH numbered AS (
        SELECT device_id, id, ${order.column},
          ROW_NUMBER() OVER (
            PARTITION BY device_id ORDER BY ${order.column} ${order.direction}, id) AS place
        FROM alerts
        WHERE raised_at >= TIMESTAMP '${since} 00:00:00'
      )
      SELECT device_id, id, ${order.column}
      FROM numbered
      WHERE place <= ${n}
    parameters:
      n: [2, 1, 3]
      since: {from: 2024-02-10, to: 2024-03-15, step: 2}
      order:
        - {words: most severe, column: severity, direction: DESC}
        - {words: least severe, column: severity, direction: ASC}
        - {words: newest, column: raised_at, direction: DESC}
        - {words: oldest, column: raised_at, direction: ASC}

  - task_id: fleet_unused_firmware
    name: Devices on firmware that one model never runs
    difficulty: hard
    already_good: true
    task_description: >-
      List the devices installed since ${since} whose firmware is known to differ from that of every
      ${model} device installed before ${before}.
    slow_query: |
      SELECT id, ${shown}
      FROM devices
      WHERE installed_on >= DATE '${since}'
        AND firmware NOT IN (
          SELECT firmware FROM devices WHERE model = '${model}' AND installed_on < DATE '${before}')
    traps:
      - |
        SELECT d.id, d.${shown} FROM devices d WHERE d.installed_on >= DATE '${since}'
          AND NOT EXISTS (SELECT 1 FROM devices o WHERE o.firmware = d.firmware
            AND o.model = '${model}' AND o.installed_on < DATE '${before}')
    parameters:
      model: [cedar, elm]
      before: [2022-03-01, 2022-04-01]
      since: {from: 2022-06-01, to: 2023-06-01, step: 21}
      shown: [serial_no, model, firmware]

  - task_id: fleet_daily_summary
    name: Readings of one week, by day
    difficulty: easy
    split: validation
    task_description: For each of the ${days} days from ${day}, give the ${measure.words}.
    hints:
      - Every day is summarised, and most are then thrown away.
      - There is an index on taken_at, for conditions on the bare column.
    slow_query: |
      SELECT DATE_TRUNC('day', taken_at) AS day_start, ${measure.sql} AS ${measure.name}
      FROM readings
      GROUP BY DATE_TRUNC('day', taken_at)
      HAVING MIN(taken_at) >= DATE '${day}' AND MAX(taken_at) < DATE '${day}' + ${days}
      ORDER BY day_start
    reference_query: |
      SELECT DATE_TRUNC('day', taken_at) AS day_start, ${measure.sql} AS ${measure.name}
      FROM readings
      WHERE taken_at >= DATE '${day}' AND taken_at < DATE '${day}' + ${days}
      GROUP BY DATE_TRUNC('day', taken_at)
      ORDER BY day_start
    parameters:
      day: {from: 2024-01-03, to: 2024-03-20, step: 3}
      days: [7, 3, 5]
      measure:
        - {words: highest temperature, sql: MAX(temperature), name: warmest}
        - {words: number of battery values, sql: COUNT(battery), name: battery_values}
        - {words: number of devices that reported, sql: COUNT(DISTINCT device_id), name: device_count}
